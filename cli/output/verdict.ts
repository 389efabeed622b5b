import { KINDS } from "../../core/kinds/index.ts";
import { summarize } from "../../core/runs/judge.ts";
import type { Reported } from "../../core/runs/reported.ts";
import { isSuccess } from "../../core/runs/standing.ts";
import { visible } from "../../core/text/visible.ts";
import { verdictMarkdown } from "../../report/markdown.ts";
import { describeRun } from "../../report/run.ts";
import type { Outcome, Standing } from "../../schemas/common.ts";
import { redact } from "../../sdk/secrets.ts";
import { EXIT, type Output } from "../parsing/command.ts";
import { pinnedKeyOf, verifiableLink } from "../project/pinned-keys.ts";
import { renderBlocks } from "./terminal.ts";

/** A pass that does not stand must not let a pipeline through, unless a part was what was asked for. */
function exitCodeOf(standing: Standing, outcome: Outcome | null, partAsked = false): number {
  if (isSuccess(standing) || (partAsked && standing === "partial")) return EXIT.ok;
  return outcome === "failed" ? EXIT.failed : EXIT.inconclusive;
}

function endingOf(run: Reported): string[] {
  if (!("url" in run)) return [];
  const next = {
    open: [`Submit the rest, or end it as it stands: catchproof close ${run.run}`],
    closed: [`To reveal the plan, run this where it was sealed: catchproof close ${run.run}`],
    judged: [],
  }[run.state];
  const { branch } = run.provenance;
  const filed = branch?.endsWith("-dirty")
    ? [`Branch: ${branch}, since there are uncommitted changes`]
    : [];
  return [...next, ...filed, `Run:    ${run.run}`, `Report: ${verifiableLink(run.url)}`];
}

/** How every command prints a run: the same words, the same JSON and the same exit code. */
export function verdictOutput(given: Reported, options?: { partAsked?: boolean }): Output {
  // The service's summary is not signed, so it is worked out again from what is.
  const told =
    given.outcome === null ? given : { ...given, summary: summarize(KINDS[given.kind], given) };
  // A sealed run lost its secrets before it was signed. An unsealed one goes into job summaries too.
  const run = "url" in told ? told : redact(told);
  const { standing, label, headline, reasons, rule, blocks, caveats, present } = describeRun(run);
  const opening = [
    `${label.toUpperCase()}  ${headline}`,
    ...reasons.map((reason) => `  - ${reason}`),
    ...(rule ? [`  ${rule}`] : []),
    ...present.notes,
    ...(present.next
      ? [`Waits for a person: ${present.next.text}`, `  ${present.next.command}`]
      : []),
  ];
  const lines = (texts: string[]): string => texts.map(visible).join("\n");
  return {
    json: { run: null, url: null, ...run, standing },
    text: [lines(opening), ...renderBlocks(blocks), lines([...caveats, ...endingOf(run)])]
      .filter(Boolean)
      .join("\n\n"),
    markdown: verdictMarkdown(run, { logKey: "url" in run ? pinnedKeyOf(run.url) : undefined }),
    exitCode: exitCodeOf(standing, run.outcome, options?.partAsked),
  };
}
