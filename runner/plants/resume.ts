import { rm } from "node:fs/promises";
import { CatchproofError } from "../../core/errors.ts";
import { nameSome, plural } from "../../core/text/format.ts";
import type { Run } from "../../schemas/api.ts";
import type { ItemScore, PlantsEvidence } from "../../schemas/plants.ts";
import type { Client } from "../../sdk/client.ts";
import { checkedRun } from "../../sdk/session.ts";
import { homePath, readIfPresent, writePrivate } from "../project/home.ts";
import { differingIds } from "./answers.ts";

// A verdict must not be taken for that of a file whose scores the run never got. The service shows
// no scores while a run is open, so until then this machine remembers those that it has sent.

const sentPath = (run: string): string => homePath("sent", `${checkedRun(run)}.json`);

const sentTo = async (run: string): Promise<ItemScore[]> =>
  JSON.parse((await readIfPresent(sentPath(run))) ?? "[]");

export async function rememberSent(
  { run, state }: Run,
  results: readonly ItemScore[],
): Promise<void> {
  if (state !== "open") return rm(sentPath(run), { force: true });
  await writePrivate(sentPath(run), JSON.stringify([...(await sentTo(run)), ...results]));
}

function refuseDiffering(run: string, differing: readonly string[], next: string): void {
  if (differing.length === 0) return;
  throw new CatchproofError(
    "already_answered",
    `${plural(differing.length, "score here is", "scores here are")} not what ${run} holds, so its verdict is not this file's: ${nameSome(differing)}. ${next}`,
  );
}

const SEAL_AGAIN = "An answer cannot be changed. Seal a new run.";

/** Refuses, before anything is sent, a file that contradicts what this machine sent earlier. */
export async function checkAgainstSent(run: string, skipped: readonly ItemScore[]): Promise<void> {
  const sent = await sentTo(run);
  const known = new Set(sent.map(({ itemId }) => itemId));
  const again = skipped.filter(({ itemId }) => known.has(itemId));
  refuseDiffering(run, differingIds(again, sent), `Nothing was sent. ${SEAL_AGAIN}`);
}

/** Refuses a file that contradicts a judged run, whichever machine sent its scores. */
export async function checkAgainstLog(
  client: Client,
  { run, state }: Run,
  { skipped, sent }: Record<"skipped" | "sent", readonly ItemScore[]>,
): Promise<void> {
  if (state !== "judged" || skipped.length === 0) return;
  const { entries } = await client.bundle(run);
  const logged = entries.flatMap(
    ({ body }) => (body as Partial<PlantsEvidence> | undefined)?.results ?? [],
  );
  const mixed = "The run now mixes two files' scores, so withdraw it and seal a new one.";
  refuseDiffering(run, differingIds(skipped, logged), sent.length > 0 ? mixed : SEAL_AGAIN);
}
