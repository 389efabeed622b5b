import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { messageOf } from "../../core/errors.ts";
import { checkerName } from "../../core/runs/judge.ts";
import { markdownDocument, markdownText, TONE_MARKS } from "../../report/markdown.ts";
import { currentPullRequest, keepComment, type PullRequest } from "../../runner/ci/github.ts";
import { projectSettings, variable } from "../../runner/project/config.ts";
import type { MutationResult } from "../../schemas/mutation-result.ts";
import compare from "../commands/compare.ts";
import { addToJobSummary, main } from "../main.ts";
import { createUi } from "../output/ui.ts";
import { EXIT, type Output } from "../parsing/command.ts";
import { annotation, survivorAnnotations } from "./annotations.ts";
import { wordsOf } from "./words.ts";

// The GitHub Action: one command, and then its annotations, outputs, comparison and comment.

/** What the Action reads of a command's JSON. Only verdicts have all of it. */
interface Said {
  run?: string | null;
  url?: string | null;
  kind?: string;
  checker?: string;
  standing?: string;
  outcome?: string | null;
  result?: unknown;
  conclusion?: string;
  error?: { message: string };
}

const WORKS_LOCALLY = ["check", "mutate", "repro", "campaign"];
const MOST_COMMENT_CHARACTERS = 65_000;

const ui = createUi();
const annotations: string[] = [];

/** The verdict decides the step, so trouble with what follows it is only a warning. */
const warnOnly = (error: unknown): undefined =>
  void annotations.push(annotation("warning", messageOf(error)));

async function compareWithTarget(
  run: string,
  { target }: PullRequest,
): Promise<Output | undefined> {
  const options = { branch: target, "max-new-misses": undefined, markdown: undefined };
  const signal = new AbortController().signal;
  const output = await compare.run({ args: [run, undefined], options, command: [], ui, signal });
  const { conclusion, headline } = output.json as { conclusion: string; headline: string };
  if (conclusion === "nothing-shared") return undefined;
  if (conclusion === "worse")
    annotations.push(annotation("warning", `Against ${target}: ${headline}`));
  addToJobSummary(output.markdown, ui);
  return output;
}

/** A step that failed to run replaces its old comment too, which may show a pass. */
async function comment(
  pullRequest: PullRequest,
  words: string[],
  output: Output,
  compared?: Output,
) {
  const token = variable("CATCHPROOF_GITHUB_TOKEN");
  const { error, checker: sealedAs } = output.json as Said;
  const verdict = error
    ? `### ${TONE_MARKS.unsure} Catchproof could not run\n\n${markdownText(error.message)}`
    : output.markdown;
  if (!token || !verdict) return;
  const named = words.includes("--checker") ? words[words.indexOf("--checker") + 1] : undefined;
  const checker = named ?? (words[0] === "submit" ? sealedAs : undefined);
  const step = [
    variable("GITHUB_WORKFLOW"),
    variable("GITHUB_JOB"),
    words[0],
    checker && checkerName(checker),
  ];
  const fits = verdict.length + (compared?.markdown?.length ?? 0) < MOST_COMMENT_CHARACTERS;
  const text = markdownDocument([
    verdict,
    fits && compared?.markdown,
    `For the commit ${markdownText(pullRequest.commit)}.`,
  ]);
  const marker = (await sha256Hex(JSON.stringify(step))).slice(0, 16);
  await keepComment(pullRequest, token, { marker, text, create: !error });
}

async function step(): Promise<number> {
  const words = wordsOf(variable("CATCHPROOF_COMMAND") ?? "");
  const pullRequest = await currentPullRequest();
  const hasProject = (await projectSettings()) !== null;
  if (hasProject && pullRequest?.restricted && WORKS_LOCALLY.includes(words[0] ?? "")) {
    words.splice(1, 0, "--local");
    annotations.push(
      annotation(
        "notice",
        "This pull request cannot sign in, so its verdict is unsealed and there is no comment.",
      ),
    );
  }
  let output: Output = { json: {}, text: "" };
  const exitCode = await main(words, (given) => {
    output = given;
  });

  const { run, url, kind, standing, outcome, result, error } = output.json as Said;
  if (error) annotations.push(annotation("error", error.message));
  if (kind === "mutation" && result) {
    annotations.push(...survivorAnnotations(result as MutationResult, exitCode === EXIT.ok));
  }
  let compared: Output | undefined;
  if (hasProject && pullRequest && !pullRequest.restricted) {
    if (run && outcome) compared = await compareWithTarget(run, pullRequest).catch(warnOnly);
    await comment(pullRequest, words, output, compared).catch(warnOnly);
  }
  const outputs = {
    run,
    url,
    standing,
    comparison: (compared?.json as Said | undefined)?.conclusion,
  };
  const lines = Object.entries(outputs).map(
    ([name, value]) => `${name}=${String(value ?? "").replace(/\s/g, "")}\n`,
  );
  const path = variable("GITHUB_OUTPUT");
  if (path) appendFileSync(path, lines.join(""));
  return exitCode;
}

// Until the second line, nothing that a test, a grader or a report prints is taken for a command.
const resume = randomUUID();
console.log(`::stop-commands::${resume}`);
process.exitCode = await step().catch((error) => {
  annotations.push(annotation("error", messageOf(error)));
  return EXIT.couldNotRun;
});
console.log(["", `::${resume}::`, ...annotations].join("\n"));
