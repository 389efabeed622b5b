import type { Bundle } from "../../schemas/bundle.ts";
import { ValidationError } from "../errors.ts";
import { checkerName, type Judged } from "../runs/judge.ts";
import { plural } from "../text/format.ts";
import type { Checker } from "./checks.ts";
import type { ReadEntry } from "./keyring.ts";
import type { ProvenLog } from "./prove-log.ts";
import { LoggedRun } from "./run.ts";

export interface ProvenRun {
  run: LoggedRun;
  judged: Judged;
  /** All of the bundle's entries, its keys' and its precedents' included. */
  entries: readonly ReadEntry[];
  /** The place of the decision that the plan rests on, by topic. */
  citedAt: ReadonlyMap<string, number>;
}

/** That the proven entries make one whole run, whose verdict follows from its evidence. */
export async function proveRun(
  bundle: Bundle,
  { entries, signers }: ProvenLog,
  check: Checker,
): Promise<ProvenRun> {
  let run!: LoggedRun;
  let cited: ReadEntry[] = [];
  const runs = new Map<string, LoggedRun>();
  await check("receipts", () => {
    run = new LoggedRun(bundle.run, entries);
    runs.set(run.id, run);
    cited = run.verdict.precedents.map((digest) => {
      const entry = entries.find(
        ({ receipt }) => receipt.digest === digest && receipt.action === "decide",
      );
      if (!entry)
        throw new ValidationError(
          `The verdict rests on the decision ${digest}, which is not here.`,
        );
      const id = entry.receipt.run as string;
      if (!runs.has(id)) runs.set(id, new LoggedRun(id, entries));
      return entry;
    });
    const stranger = entries.find(
      ({ receipt }) => receipt.run !== undefined && !runs.has(receipt.run),
    );
    if (stranger)
      throw new ValidationError(
        `Entry ${stranger.index} belongs to another run, ${stranger.receipt.run}.`,
      );
    for (const each of runs.values()) each.checkReceipts();
    return `The verdict lists ${plural(run.verdict.receipts.length, "receipt")}, and the bundle holds exactly those.`;
  });
  await check("order", () => {
    for (const each of runs.values()) each.checkOrder(signers);
    return `The seal (entry ${run.sealEntry.index}) precedes all evidence, and the verdict (entry ${run.verdictEntry.index}) follows it.`;
  });
  await check("plan", async () => {
    for (const each of runs.values()) await each.checkPlan(bundle.openings);
    return "The plan is the one that was sealed.";
  });
  let judged!: Judged;
  await check("verdict", async () => {
    judged = await run.recompute();
    return `Version ${run.verdict.classifierVersion} of the ${run.kind.name} classifier gives the signed verdict.`;
  });
  const citedAt = new Map<string, number>();
  await check("precedents", async () => {
    const precedents = [];
    for (const entry of cited) {
      if (entry.index > run.sealEntry.index)
        throw new ValidationError(`The decision at entry ${entry.index} came after the seal.`);
      const precedent = await (runs.get(entry.receipt.run as string) as LoggedRun).precedentOf(
        entry,
      );
      precedents.push(precedent);
      citedAt.set(precedent.topic, entry.index);
    }
    if (citedAt.size < precedents.length)
      throw new ValidationError("Two decisions are cited on one topic.");
    if (judged.inputs)
      await run.kind.decisions?.checkPlan(
        judged.inputs.plan,
        checkerName(run.seal.checker),
        precedents,
      );
    return cited.length === 0
      ? "The plan rests on no earlier decision."
      : `The plan agrees with ${plural(cited.length, "signed decision")}.`;
  });
  return { run, judged, entries, citedAt };
}
