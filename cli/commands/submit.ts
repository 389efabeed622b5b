import { CatchproofError, ValidationError } from "../../core/errors.ts";
import { parseResults, readResultsText } from "../../runner/formats/results.ts";
import { briefOrKeep } from "../../runner/project/outbox.ts";
import { clientOf } from "../../sdk/client.ts";
import { ApiError } from "../../sdk/errors.ts";
import { verdictOutput } from "../output/verdict.ts";
import { defineCommand, EXIT } from "../parsing/command.ts";
import { describeUnanswered, expectedOf, sendResults, unfinishedLog } from "../plants/answers.ts";
import { RESULT_OPTIONS, resultChoices } from "../plants/options.ts";
import { openSession, runIdOf } from "../project/connect.ts";
import { collectProvenance, PROVENANCE_OPTIONS } from "../project/provenance.ts";

function suggestResuming(error: unknown): never {
  if (!(error instanceof ApiError && error.code === "already_answered")) throw error;
  throw new CatchproofError(error.code, `${error.message}\n--resume sends only the other scores.`);
}

/** In a private project, a key that can only submit sees a run only in the answer to its scores. */
function unlessUnreadable(error: unknown): null {
  if (error instanceof ApiError && error.code === "not_found") return null;
  throw error;
}

export default defineCommand({
  usage: "RUN FILE",
  description:
    "Sends a grader's scores and gives the verdict. FILE is a table of the handout's ids and their scores, promptfoo results or an Inspect log. Scores may come in several files; while items are unanswered, this names them and exits 2. It needs only a key with the submit scope.",
  args: ["RUN", "FILE"],
  options: {
    resume: { type: "boolean", help: "Send only the scores of items that are still unanswered" },
    ...RESULT_OPTIONS,
    ...PROVENANCE_OPTIONS,
  },
  examples: ["catchproof submit run_0123456789abcdefghjk scores.csv"],

  async run({ args: [address, path], options, ui }) {
    const run = runIdOf(address);
    const text = await readResultsText(path);
    const choices = resultChoices(options);
    const provenance = await collectProvenance(options);
    const session = await openSession(ui);
    const client = clientOf(session);
    const brief = await briefOrKeep(session, run, {
      name: path,
      text,
      choices,
      provenance,
    });
    const read = parseResults(text, path, expectedOf(run, brief), choices);
    for (const warning of read.warnings) ui.warn(warning);
    const refused = read.incomplete.length > 0;
    if (!refused && read.results.length === 0) throw new ValidationError(`${path} has no scores.`);

    const open = options.resume ? new Set(await client.unanswered(run)) : undefined;
    const results = read.results.filter(({ itemId }) => open?.has(itemId) ?? true);
    const state =
      refused || results.length === 0
        ? await client.verdict(run).catch(unlessUnreadable)
        : await sendResults(client, run, results, { provenance }, ui).catch(suggestResuming);
    const unanswered = !state || state.state === "open" ? await client.unanswered(run) : [];
    const output = state
      ? verdictOutput(state)
      : {
          json: { run, outcome: null },
          text: "Nothing was sent, and this key lacks the scope read, which would show the run.",
          exitCode: EXIT.inconclusive,
        };
    const lead = [
      ...(refused ? [unfinishedLog(path, read)] : []),
      ...(unanswered.length > 0 ? [describeUnanswered(unanswered)] : []),
    ];
    return {
      ...output,
      json: { ...(output.json as object), unanswered, incomplete: read.incomplete },
      text: [...lead, output.text].join("\n\n"),
      exitCode: refused ? EXIT.inconclusive : output.exitCode,
    };
  },
});
