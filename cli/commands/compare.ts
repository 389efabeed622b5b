import { compareRuns, contenderOf, coversTooLittle } from "../../core/compare/compare.ts";
import { CatchproofError } from "../../core/errors.ts";
import { checkerName } from "../../core/runs/judge.ts";
import { isSealed, type Reported } from "../../core/runs/reported.ts";
import { formatCount, plural, quote } from "../../core/text/format.ts";
import { visible } from "../../core/text/visible.ts";
import { comparisonBlocks, comparisonMarkdown, describeSide } from "../../report/comparison.ts";
import { markdownText } from "../../report/markdown.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import type { Run } from "../../schemas/api.ts";
import type { Comparison } from "../../schemas/comparison.ts";
import { listsApi } from "../../sdk/lists.ts";
import { runsApi } from "../../sdk/runs.ts";
import type { Session } from "../../sdk/session.ts";
import { renderBlocks } from "../output/terminal.ts";
import { defineCommand, EXIT, type Output, UsageError } from "../parsing/command.ts";
import { loadRun } from "../project/run-source.ts";

type Report = Output & { markdown: string };

/** The checker's verdict before this one, or its latest other verdict on a branch. */
async function baselineOf(
  session: Session,
  run: Run,
  branch: string | undefined,
): Promise<Run | undefined> {
  const lists = listsApi(session);
  const { verdict } = runsApi(session);
  if (branch === undefined) {
    const { previous } = await lists.history(run.run);
    return previous ? verdict(previous) : undefined;
  }
  const checker = checkerName(run.checker);
  const { runs } = await lists.listRuns({ checker, kind: run.kind, branch, limit: 200 });
  for (const { run: other, standing, outcome, answered } of runs) {
    if (other === run.run || standing !== outcome || outcome === "inconclusive" || !answered)
      continue;
    try {
      const older = await verdict(other);
      if (!coversTooLittle(contenderOf(older))) return older;
    } catch (error) {
      // An erased failure still stands, but has nothing left to compare.
      if (!(error instanceof CatchproofError && error.code === "erased")) throw error;
    }
  }
  return undefined;
}

/** A checker's first run is no error, but nothing shows that it is no worse. */
function noBaseline({ checker, kind }: Run, branch: string | undefined): Report {
  const where = branch === undefined ? "before this one" : `on the branch ${quote(branch)}`;
  const headline = `Nothing to compare: ${quote(checkerName(checker))} has no ${kind} verdict ${where}.`;
  return {
    json: { conclusion: "nothing-shared", headline, older: null },
    text: headline,
    markdown: `${markdownText(headline)}\n`,
    exitCode: EXIT.inconclusive,
  };
}

/** Only two runs of one project have a page. */
function urlOf({ older, newer }: Comparison): string | null {
  const [first, second] = [older, newer].map(({ url }) => url?.replace(/\/runs\/[^/]+$/, ""));
  return first && first === second ? `${first}/compare/${older.run}/${newer.run}` : null;
}

export default defineCommand({
  usage: "[OLDER] NEWER",
  description:
    "Shows what the newer run missed and caught that the older did not, and whether that exceeds chance. Each run is an id, a URL, or a file that --json printed. Without OLDER, it takes the same checker's verdict before NEWER. It exits 1 if the newer run is significantly worse or past --max-new-misses, and 2 if the runs share no plant, either does not stand, or the newer is inconclusive or decided too little.",
  args: ["RUN", "[RUN]"],
  options: {
    branch: {
      type: "string",
      value: "NAME",
      help: "Without OLDER: take the checker's latest verdict on this branch",
    },
    "max-new-misses": {
      type: "integer",
      value: "N",
      min: 0,
      help: "Fail past this many new misses, by chance or not",
    },
    markdown: {
      type: "string",
      value: "FILE",
      help: "Also save it as Markdown, for a pull request",
    },
  },
  examples: [
    "catchproof compare OLDER NEWER",
    "catchproof compare NEWER --branch main --max-new-misses 0",
  ],
  async run({ args: [first, second], options, ui }) {
    const { run: newer, session } = await loadRun(second ?? first, ui);
    const saved = async (output: Report): Promise<Report> => {
      if (options.markdown !== undefined) await writeTextFile(options.markdown, output.markdown);
      return output;
    };
    let older: Reported;
    if (second === undefined) {
      if (!session || !isSealed(newer))
        throw new UsageError("A saved verdict has no history. Give the older run too.");
      const baseline = await baselineOf(session, newer, options.branch);
      if (!baseline) return saved(noBaseline(newer, options.branch));
      older = baseline;
    } else {
      if (options.branch !== undefined)
        throw new UsageError("Give either the older run or --branch, not both.");
      older = (await loadRun(first, ui)).run;
    }

    const comparison = compareRuns(older, newer);
    const { conclusion, headline, newlyMissed, addedMisses, warnings } = comparison;
    const most = options["max-new-misses"] ?? Number.POSITIVE_INFINITY;
    const misses = newlyMissed.length + addedMisses.length;
    const pastLimit = misses > most;
    if (pastLimit)
      warnings.unshift(
        `The newer run fails, with ${plural(misses, "new miss", "new misses")} where --max-new-misses allows ${formatCount(most)}.`,
      );
    const url = urlOf(comparison);
    const opening = [
      headline,
      `  Older: ${describeSide(comparison.older)}`,
      `  Newer: ${describeSide(comparison.newer)}`,
    ];
    const otherwise = ["nothing-shared", "not-standing"].includes(conclusion)
      ? EXIT.inconclusive
      : EXIT.ok;
    return saved({
      json: { ...comparison, url },
      text: [
        opening.map(visible).join("\n"),
        ...renderBlocks(comparisonBlocks(comparison)),
        ...(url ? [`Report: ${url}`] : []),
      ].join("\n\n"),
      markdown: comparisonMarkdown(comparison),
      exitCode: conclusion === "worse" || pastLimit ? EXIT.failed : otherwise,
    });
  },
});
