import { CatchproofError, ValidationError } from "../../core/errors.ts";
import { type Results, readResultsText } from "../../runner/formats/results.ts";
import { answersTo } from "../../runner/plants/answers.ts";
import { describeCatches } from "../../runner/plants/catch-reasons.ts";
import { checkOutput } from "../../runner/plants/output-file.ts";
import { checkAgainstLog, checkAgainstSent, rememberSent } from "../../runner/plants/resume.ts";
import {
  classifyHere,
  keepFindings,
  loadPlantSecrets,
  termsOf,
  unfinishedLog,
} from "../../runner/plants/run.ts";
import { briefOrKeep } from "../../runner/project/outbox.ts";
import type { PlantsBrief, PlantsResult } from "../../schemas/plants.ts";
import { clientOf } from "../../sdk/client.ts";
import { ApiError } from "../../sdk/errors.ts";
import { defineCommand, EXIT } from "../parsing/command.ts";
import { HTML_OPTION, RESULT_OPTIONS, resultChoices } from "../plants/options.ts";
import { describeUnanswered, findingsOutput, showSending } from "../plants/output.ts";
import { openSession, runIdOf } from "../project/connect.ts";
import { collectProvenance, PROVENANCE_OPTIONS, warnOfDrift } from "../project/provenance.ts";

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
    ...HTML_OPTION,
    ...RESULT_OPTIONS,
    ...PROVENANCE_OPTIONS,
  },
  examples: ["catchproof submit run_0123456789abcdefghjk scores.csv"],

  async run({ args: [address, path], options, ui }) {
    const run = runIdOf(address);
    await checkOutput("html", options.html, [path]);
    const [text, secrets] = [await readResultsText(path), await loadPlantSecrets(run)];
    const choices = { ...resultChoices(options), threshold: secrets?.threshold };
    const plants = (secrets?.kept ?? []).flatMap(({ content, itemIds }) =>
      itemIds.map((id) => ({ ...content, id })),
    );
    function readFor(terms: PlantsBrief): Results {
      const read = answersTo(
        plants,
        text,
        path,
        { ...terms, rightSides: secrets?.rightSides },
        choices,
      );
      for (const warning of read.warnings) ui.warn(warning);
      if (read.incomplete.length + read.results.length > 0) return read;
      throw new ValidationError(`${path} has no scores.`);
    }
    if (secrets?.unsealed) {
      const read = readFor(secrets.unsealed.brief);
      if (read.incomplete.length > 0) ui.warn(unfinishedLog(path, read));
      const verdict = await classifyHere(
        secrets.unsealed.plan,
        read.incomplete.length > 0 ? [] : read.results,
      );
      return findingsOutput(
        verdict,
        await keepFindings(run, secrets, verdict.result, read),
        options.html,
        describeCatches(verdict, secrets.kept ?? [], read),
      );
    }

    const provenance = await collectProvenance(options);
    const session = await openSession(ui);
    const client = clientOf(session);
    const read = readFor(
      termsOf(run, await briefOrKeep(session, run, { name: path, text, choices, provenance })),
    );
    const refused = read.incomplete.length > 0;
    const open = options.resume ? new Set(await client.unanswered(run)) : undefined;
    const results = read.results.filter(({ itemId }) => open?.has(itemId) ?? true);
    const skipped = read.results.filter(({ itemId }) => open?.has(itemId) === false);
    if (!refused) await checkAgainstSent(run, skipped);
    const state =
      refused || results.length === 0
        ? await client.verdict<PlantsResult>(run).catch(unlessUnreadable)
        : await client.plants
            .submit(run, results, { provenance, onProgress: showSending(ui) })
            .catch(suggestResuming);
    if (state && !refused) await rememberSent(state, results);
    if (state && !refused && results.length > 0) warnOfDrift(state, provenance, ui);
    if (
      state &&
      !refused &&
      (await checkAgainstLog(client, state, { skipped, sent: results }).catch(unlessUnreadable)) ===
        null
    )
      ui.warn(
        "This key cannot read the scores that were sent before, so nothing shows that they are this file's.",
      );
    const unanswered = !state || state.state === "open" ? await client.unanswered(run) : [];
    const output = state
      ? await findingsOutput(
          state,
          await keepFindings(run, secrets, state.result, read),
          options.html,
          secrets?.kept && skipped.length === 0 && read.results.length >= plants.length
            ? describeCatches(state, secrets.kept, read)
            : [],
        )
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
