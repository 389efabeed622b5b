import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { isSetApart } from "../../core/kinds/mutation/change.ts";
import { classifyCase } from "../../core/kinds/mutation/classify-case.ts";
import { describeOutcome, exitedWith } from "../../core/kinds/process-outcome.ts";
import { nameSome, plural, quote } from "../../core/text/format.ts";
import { verdictLabel } from "../../report/kinds/mutation.ts";
import type { GatherOptions } from "../../runner/mutation/runner.ts";
import type { StageRun } from "../../runner/mutation/stages.ts";
import type { CaseVerdict } from "../../schemas/mutation-result.ts";
import type { MutateInvocation } from "./options.ts";
import type { Prepared } from "./prepare.ts";

const LOGS_SHOWN = 3;
const LINES_SHOWN = 40;

/** For these the reason is not enough: the cause is in the command's output. */
const NEEDS_LOG = new Set<CaseVerdict>(["infrastructure-error", "unexpected-build-failure"]);

const transcript = (runs: readonly StageRun[]): string =>
  runs
    .map(({ stage, log }) => `--- ${stage.stage} ${describeOutcome(stage.outcome)}\n${log}\n`)
    .join("");

/** Tells the person at this machine how a run is going. None of it is evidence. */
export function runOptionsFor(
  { plan, advice, root, jobs, testerFor }: Prepared,
  { ui, signal, options: { logs } }: MutateInvocation,
): GatherOptions {
  const total = plan.cases.length;
  ui.progress(`Running the baseline, then ${plural(total, "case")}`);
  const counts = { uncaught: 0, shown: 0, baselines: 0, failedBaselines: 0 };
  const done = new Set<string>();
  let skipped: string[] | undefined;
  if (logs) mkdirSync(logs, { recursive: true });

  const save = (name: string, runs: StageRun[]): void => {
    if (!logs || runs.length === 0) return;
    writeFileSync(join(logs, `${name.replace(/[^\w.-]/g, "_")}.log`), transcript(runs));
  };
  const show = (subject: string, runs: StageRun[]): void => {
    const culprit = runs.find(({ stage }) => !exitedWith(stage.outcome, 0) || stage.truncated);
    const tail = culprit?.log.trim().split("\n").slice(-LINES_SHOWN) ?? [];
    if (!tail.join("") || counts.shown++ >= LOGS_SHOWN) return;
    ui.note(`The ${culprit?.stage.stage} output of ${subject} ends:`);
    for (const line of tail) ui.note(`  | ${stripVTControlCharacters(line).slice(0, 300)}`);
  };

  return {
    root,
    testerFor,
    jobs,
    signal,

    onBaseline(definition, { baseline, infrastructureErrors }, runs) {
      save(`baseline-${++counts.baselines}`, runs);
      // A command that picks tests by name reports the others as skipped.
      if (definition.expect.kind === "any-test")
        skipped ??= runs.flatMap(({ stage }) => stage.selection?.skippedIds ?? []);
      if (baseline.kind !== "failed" && infrastructureErrors.length === 0) return;
      show(plan.change ? "the baseline" : `the baseline of ${quote(definition.id)}`, runs);
      if (counts.failedBaselines++ === 0) ui.note(advice);
    },

    onCase(definition, evidence, runs) {
      const result = classifyCase(definition, evidence);
      // A catch may be tried again, with no other copy at work.
      done.add(definition.id);
      save(`${done.size}-${definition.id}`, runs);
      if (result.verdict !== "caught") counts.uncaught++;
      if (result.verdict === "survived" && skipped?.[0]) {
        ui.note(
          `${plural(skipped.length, "test is", "tests are")} skipped, such as ${quote(skipped[0], 200)}. If one runs in your working copy, give the ignored files that it needs with --carry PATH.`,
        );
        skipped = [];
      }
      if (NEEDS_LOG.has(result.verdict) && !(plan.change && isSetApart(result)))
        show(quote(definition.id), runs);

      const named = definition.expect.kind === "named-tests" ? definition.expect.failures : [];
      const report = runs.find(({ stage }) => stage.stage === "test")?.report;
      const ambiguous = report?.ambiguousIds.filter((id) => named.includes(id)) ?? [];
      if (ambiguous.length > 0) {
        ui.warn(
          `${nameSome(ambiguous)}: another test has this name, so only their order tells them apart.`,
        );
      }
      if (result.verdict === "uncovered" && report?.tests.length && counts.shown++ < LOGS_SHOWN) {
        const ids = report.tests
          .map(({ id }) => quote(id, 200))
          .slice(0, 3)
          .join(", ");
        ui.note(`For ${quote(definition.id)}, the report has test ids such as ${ids}.`);
      }
      ui.progress(
        `${done.size}/${total} done, ${counts.uncaught} not caught; ${definition.id}: ${verdictLabel(result)}`,
      );
    },
  };
}
