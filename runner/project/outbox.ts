import { readdir, readFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { CatchproofError } from "../../core/errors.ts";
import type { ItemScore, PlantsBrief } from "../../schemas/plants.ts";
import { advised, isOutage, keep, nameOf, type Outbox } from "../../sdk/outbox.ts";
import { type RunBrief, runsApi } from "../../sdk/runs.ts";
import type { ProvenanceInput, Session } from "../../sdk/session.ts";
import { partsOf, prepare } from "../../sdk/submit.ts";
import type { ResultChoices } from "../formats/results.ts";
import { variable } from "./config.ts";
import { homePath, writePrivate } from "./home.ts";

/** CI points the variable at a folder that outlives the job. */
export const outboxPath = (...parts: string[]): string =>
  join(resolve(variable("CATCHPROOF_OUTBOX") ?? homePath("outbox")), ...parts);

export async function keptNames(): Promise<string[]> {
  const names = await readdir(outboxPath()).catch((error) => {
    if (error.code === "ENOENT") return [];
    throw error;
  });
  return names.filter((name) => /^run_.+\.json$/.test(name)).sort();
}

export const outboxFiles: Outbox = {
  set: (name, text) => writePrivate(outboxPath(name), text),
  delete: (name) => rm(outboxPath(name), { force: true }),
  async *entries() {
    for (const name of await keptNames()) yield [name, await readFile(outboxPath(name), "utf8")];
  },
  advice: (name) =>
    `Nothing is lost: the evidence is kept in ${outboxPath(name)}\nTo send it later, run: catchproof send`,
};

export interface ScoresFile {
  name: string;
  text: string;
  choices: ResultChoices;
  provenance?: ProvenanceInput;
}

/** Null unless the file reads the same on any scale. Words and percentages do not. */
async function scoresOnAnyScale({ text, name, choices }: ScoresFile): Promise<ItemScore[] | null> {
  const { parseAnswers } = await import("../plants/answers.ts");
  const readWithin = (max: number) =>
    parseAnswers(text, name, { scale: { min: -max, max, highRejects: false } }, choices);
  try {
    const [wide, wider] = [readWithin(1e100), readWithin(1e200)];
    const same = isDeepStrictEqual(wide.results, wider.results);
    const plain = wide.results.length > 0 && wide.incomplete.length + wide.warnings.length === 0;
    return same && plain ? wide.results : null;
  } catch (error) {
    if (error instanceof CatchproofError) return null;
    throw error;
  }
}

/** A run's brief. If the service is away, the scores go to the outbox before the error is thrown. */
export async function briefOrKeep(
  session: Session,
  run: string,
  file: ScoresFile,
): Promise<RunBrief<PlantsBrief>> {
  try {
    return await runsApi(session).brief<PlantsBrief>(run);
  } catch (error) {
    if (!isOutage(error)) throw error;
    const { provenance, ...scores } = file;
    const results = await scoresOnAnyScale(file);
    const unsent = await prepare(session, run, results ? partsOf({ results }) : [], { provenance });
    if (!results) unsent.scores = { ...scores, choices: { ...scores.choices } };
    throw advised(error, await keep(outboxFiles, await nameOf(unsent), unsent));
  }
}
