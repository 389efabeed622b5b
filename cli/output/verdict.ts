import { KINDS } from "../../core/kinds/index.ts";
import { summarize } from "../../core/runs/judge.ts";
import type { Reported } from "../../core/runs/standing.ts";
import { visible } from "../../core/text/visible.ts";
import { verdictMarkdown } from "../../report/markdown.ts";
import { describeRun } from "../../report/run.ts";
import type { Outcome } from "../../schemas/common.ts";
import { EXIT, type Output } from "../parsing/command.ts";
import { renderBlocks } from "./terminal.ts";

const EXIT_CODES: Record<Outcome, number> = {
  passed: EXIT.ok,
  measured: EXIT.ok,
  failed: EXIT.failed,
  inconclusive: EXIT.inconclusive,
};

function endingOf(run: Reported): string[] {
  if (!("url" in run)) return [];
  const next = {
    open: [`Submit the rest, or end it as it stands: catchproof close ${run.run}`],
    closed: [`To reveal the plan, run this where it was sealed: catchproof close ${run.run}`],
    judged: [],
  }[run.state];
  return [...next, `Run:    ${run.run}`, `Report: ${run.url}`];
}

/** How every command prints a run: the same words, the same JSON and the same exit code. */
export function verdictOutput(given: Reported): Output {
  // The service's summary is not signed, so it is worked out again from what is.
  const run =
    given.outcome === null ? given : { ...given, summary: summarize(KINDS[given.kind], given) };
  const { standing, label, headline, reasons, rule, blocks, caveats } = describeRun(run);
  const opening = [
    `${label.toUpperCase()}  ${headline}`,
    ...reasons.map((reason) => `  - ${reason}`),
    ...(rule ? [`  ${rule}`] : []),
  ];
  const lines = (texts: string[]): string => texts.map(visible).join("\n");
  const exitCode = run.outcome === null ? EXIT.inconclusive : EXIT_CODES[run.outcome];
  return {
    json: "url" in run ? run : { run: null, url: null, ...run },
    text: [lines(opening), ...renderBlocks(blocks), lines([...caveats, ...endingOf(run)])]
      .filter(Boolean)
      .join("\n\n"),
    markdown: verdictMarkdown(run),
    // A withdrawn pass must not let a pipeline through.
    exitCode: standing === "withdrawn" && exitCode === EXIT.ok ? EXIT.inconclusive : exitCode,
  };
}
