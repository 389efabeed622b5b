import { refuse } from "../errors.ts";
import { checkerName, type Judged } from "../runs/judge.ts";
import { plural } from "../text/format.ts";
import type { Found } from "./bundle.ts";
import type { ReadEntry, Signers } from "./keyring.ts";
import { LoggedRun, type Openings } from "./run.ts";

// That proven entries make one whole run, whose verdict follows from its evidence.

/** A run, and the decisions about earlier runs that its plan rests on. */
export interface Family {
  run: LoggedRun;
  cited: { decision: ReadEntry; about: LoggedRun }[];
  /** The run and those earlier runs, each once. */
  all: LoggedRun[];
}

export function receipts(id: string, entries: readonly ReadEntry[]): Found<Family> {
  const run = new LoggedRun(id, entries);
  const runs = new Map([[id, run]]);
  const cited = run.verdict.precedents.map((digest) => {
    const decision = entries.find(({ receipt }) => receipt.digest === digest);
    if (decision?.receipt.action !== "decide")
      refuse(`The verdict rests on the decision ${digest}, which is not here.`);
    const earlier = decision.receipt.run as string;
    const about = runs.get(earlier) ?? new LoggedRun(earlier, entries);
    runs.set(earlier, about);
    return { decision, about };
  });
  const other = entries.find(({ receipt }) => receipt.run && !runs.has(receipt.run));
  if (other) refuse(`Entry ${other.index} belongs to another run, ${other.receipt.run}.`);
  for (const each of runs.values()) each.checkReceipts();
  const listed = plural(run.verdict.receipts.length, "receipt");
  const family = { run, cited, all: [...runs.values()] };
  return [`The verdict lists ${listed}, and the bundle holds exactly those.`, family];
}

export function order({ run, all }: Family, signers: Signers): Found {
  for (const each of all) each.checkOrder(signers);
  return [
    `The seal (entry ${run.sealEntry.index}) precedes all evidence, and the verdict (entry ${run.verdictEntry.index}) follows it.`,
  ];
}

export async function plan({ all }: Family, openings: Openings): Promise<Found> {
  for (const each of all) await each.checkPlan(openings);
  return ["The plan is the one that was sealed."];
}

export async function verdict({ run }: Family): Promise<Found<Judged>> {
  const classifier = `Version ${run.verdict.classifierVersion} of the ${run.kind.name} classifier`;
  return [`${classifier} gives the signed verdict.`, await run.recompute()];
}

/** Gives the topics that the cited decisions settle, with each one's place in the log. */
export async function precedents(
  { run, cited }: Family,
  { inputs }: Judged,
): Promise<Found<Map<string, number>>> {
  const places = new Map<string, number>();
  const found = [];
  for (const { decision, about } of cited) {
    if (decision.index > run.sealEntry.index)
      refuse(`The decision at entry ${decision.index} came after the seal.`);
    const precedent = await about.precedentOf(decision);
    found.push(precedent);
    places.set(precedent.topic, decision.index);
  }
  if (places.size < found.length) refuse("Two decisions are cited on one topic.");
  if (inputs)
    await run.kind.decisions?.checkPlan(inputs.plan, checkerName(run.seal.checker), found);
  if (found.length === 0) return ["The plan rests on no earlier decision.", places];
  return [`The plan agrees with ${plural(found.length, "signed decision")}.`, places];
}
