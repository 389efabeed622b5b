import { checkerName } from "../../core/runs/judge.ts";
import { formatCount, plural } from "../../core/text/format.ts";
import { visible } from "../../core/text/visible.ts";
import { standingLabel } from "../../report/standing.ts";
import { keepConflict } from "../../runner/project/home.ts";
import type { Audit, AuditedRun } from "../../sdk/audit.ts";
import { EXIT, type Output } from "../parsing/command.ts";
import { renderBlocks } from "./terminal.ts";

function countsByChecker(runs: readonly AuditedRun[]): string[][] {
  const checkers = new Map<string, Map<string, number>>();
  for (const { checker, outcome, state, standing: now } of runs) {
    const name = checker === null ? "(unknown)" : checkerName(checker);
    const counts = checkers.get(name) ?? new Map<string, number>();
    const standing = outcome || now === "withdrawn" ? standingLabel(now, outcome) : state;
    checkers.set(name, counts.set(standing, (counts.get(standing) ?? 0) + 1));
  }
  return [...checkers].map(([name, counts]) => [
    name,
    [...counts].map(([standing, count]) => `${formatCount(count)} ${standing}`).join(", "),
  ]);
}

export async function auditOutput(audit: Audit): Promise<Output> {
  const { valid, origin, entries, faults, runs, conflict } = audit;
  const evidence = conflict && (await keepConflict(conflict));
  const inState = (state: AuditedRun["state"]): AuditedRun[] =>
    runs.filter((run) => run.state === state);
  const listOf = (state: AuditedRun["state"], title: string) =>
    ({
      type: "table",
      id: state,
      title,
      columns: ["Run", "Checker", "Sealed"],
      rows: inState(state).map(({ run, checker, sealedAt }) => [run, checker, sealedAt]),
    }) as const;
  const opening = valid
    ? [
        `VERIFIED  The log ${origin} holds.`,
        `  ${plural(entries ?? 0, "entry", "entries")} replayed; ${plural(inState("verified").length, "verdict")} recomputed.`,
        audit.extends === null
          ? "  This was a first look, which cannot show that the log was never rebuilt. The next audit will hold it to this checkpoint."
          : `  It extends the checkpoint of ${formatCount(audit.extends)} entries seen before.`,
      ]
    : [
        `REFUSED  The log ${origin} does not hold.`,
        ...faults.map((fault) => `  - ${visible(fault)}`),
      ];
  if (evidence) opening.push(`Both signed checkpoints are kept in ${evidence}`);
  const tables = renderBlocks([
    {
      type: "table",
      id: "checkers",
      title: "Runs by checker",
      columns: ["Checker", "Runs"],
      rows: countsByChecker(runs),
    },
    listOf(
      "erased",
      "Erased, or resting on an erased run: their outcomes are signed, and cannot be recomputed",
    ),
    listOf("abandoned", "Sealed, and never closed or never revealed"),
  ]);
  return {
    json: { ...audit, evidence },
    text: [opening.join("\n"), ...tables].join("\n\n"),
    exitCode: valid ? EXIT.ok : EXIT.failed,
  };
}
