import { mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { ValidationError } from "../../core/errors.ts";
import { plural } from "../../core/text/format.ts";
import { readTextFile } from "../../runner/files/text.ts";
import type { ResultChoices } from "../../runner/formats/results.ts";
import { parseAnswers } from "../../runner/plants/answers.ts";
import { projectSettings, type Settings } from "../../runner/project/config.ts";
import { loadRunSecrets } from "../../runner/project/home.ts";
import { keptNames, outboxPath } from "../../runner/project/outbox.ts";
import type { Run } from "../../schemas/api.ts";
import type { PlantsBrief } from "../../schemas/plants.ts";
import type { Unsent } from "../../schemas/unsent.ts";
import { ApiError } from "../../sdk/errors.ts";
import { isFinal, parseUnsent } from "../../sdk/outbox.ts";
import { type RunsApi, runsApi } from "../../sdk/runs.ts";
import { partsOf } from "../../sdk/submit.ts";
import { explain } from "../output/explain.ts";
import { verdictOutput } from "../output/verdict.ts";
import { defineCommand, EXIT, type Output, type Ui } from "../parsing/command.ts";
import { resultChoices } from "../plants/options.ts";
import { sessionFor } from "../project/connect.ts";

const KEY_REFUSALS = ["key_revoked", "unknown_key", "wrong_scope"];
const WORST_FIRST = [EXIT.couldNotRun, EXIT.failed, EXIT.inconclusive];

/** By the log and not by the address, since a service may come back somewhere else. */
function isOwn(unsent: Unsent, own: Settings): boolean {
  const [kept, pinned] = [unsent, own].map(({ logKey }) => logKey?.split("+")[0]);
  return unsent.project === own.project && (!kept || !pinned || kept === pinned);
}

async function partsToSend(runs: RunsApi, unsent: Unsent, ui: Ui): Promise<Unsent["parts"]> {
  if (!unsent.scores) return unsent.parts;
  const { name, text, choices: kept } = unsent.scores;
  // Version 0.1 kept the choices under the names of their flags.
  const choices: ResultChoices = { ...resultChoices(kept), ...kept };
  const { brief } = await runs.brief<PlantsBrief>(unsent.run);
  const read = parseAnswers(text, name, brief, choices);
  for (const warning of read.warnings) ui.warn(warning);
  if (read.incomplete.length > 0)
    throw new ValidationError(`${name} is of an unfinished run: ${read.incomplete.join(" ")}`);
  if (read.results.length === 0) throw new ValidationError(`${name} holds no scores.`);
  return partsOf({ results: read.results }).map((body) => ({ body }));
}

async function deliver(unsent: Unsent, to: Settings, signAgain: boolean, ui: Ui): Promise<Run> {
  const { url, project, logKey = unsent.logKey } = to;
  const runs = runsApi(sessionFor({ url, project, logKey }, ui));
  const parts = await partsToSend(runs, unsent, ui);
  return runs.resume({
    ...unsent,
    parts: signAgain ? parts.map(({ body }) => ({ body })) : parts,
    opening: unsent.opening ?? (await loadRunSecrets(unsent.run))?.opening,
  });
}

/** Evidence that can never go is set aside, so that it does not fail every later send. */
async function failure(file: string, thrown: unknown): Promise<Output> {
  const error = await explain(thrown, ["send"]);
  const place =
    (isFinal(thrown) || error.code === "bad_file") && dirname(file) === outboxPath()
      ? outboxPath("refused", basename(file))
      : file;
  if (place !== file) {
    await mkdir(dirname(place), { recursive: true, mode: 0o700 });
    await rename(file, place);
  }
  const lines = [
    `Not sent: ${error.message}`,
    `It is ${place === file ? "still" : "now"} in ${place}`,
  ];
  if (thrown instanceof ApiError && KEY_REFUSALS.includes(thrown.code))
    lines.push("To sign it with the key that you have now, add --sign-again.");
  return { json: { file: place, error }, text: lines.join("\n"), exitCode: EXIT.couldNotRun };
}

export default defineCommand({
  usage: "[FILE]",
  description:
    "Sends the evidence that was kept when the service could not be reached, finishes its runs and gives their verdicts. It sends this project's, or every project's if none is set up here. The exit code is the worst among them. CATCHPROOF_OUTBOX names the folder, which is otherwise beside your keys.",
  args: ["[FILE]"],
  options: {
    "sign-again": { type: "boolean", help: "Sign with your present key, as after a revocation" },
  },
  async run({ args: [given], options, ui }) {
    const own = await projectSettings();
    if (given) parseUnsent(await readTextFile(given), given);
    const files = given ? [resolve(given)] : (await keptNames()).map((name) => outboxPath(name));
    const [sent, unsent]: [Output[], Output[]] = [[], []];
    let others = 0;
    for (const file of files) {
      try {
        const kept = parseUnsent(await readTextFile(file), file);
        const to = own && isOwn(kept, own) ? own : kept;
        if (own && to !== own && !given) {
          others++;
          continue;
        }
        sent.push(verdictOutput(await deliver(kept, to, options["sign-again"], ui)));
        if (dirname(file) === outboxPath()) await rm(file, { force: true });
      } catch (error) {
        unsent.push(await failure(file, error));
      }
    }
    if (others > 0)
      ui.note(
        `${plural(others, "file is", "files are")} waiting for other projects in ${outboxPath()}`,
      );
    const all = [...sent, ...unsent];
    return {
      json: { sent: sent.map(({ json }) => json), unsent: unsent.map(({ json }) => json) },
      text: all.map(({ text }) => text).join("\n\n") || "Nothing is waiting to be sent.",
      markdown: sent.map(({ markdown }) => markdown).join("\n"),
      exitCode: WORST_FIRST.find((code) => all.some(({ exitCode }) => exitCode === code)),
    };
  },
});
