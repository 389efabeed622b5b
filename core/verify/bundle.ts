import { type Check, PROOF_CHECKS, type Verification } from "../../schemas/bundle.ts";
import { commonJob } from "../../schemas/keyless.ts";
import { messageOf } from "../errors.ts";
import { disclosures } from "../kinds/disclosures.ts";
import { isPartial } from "../runs/decisions.ts";
import { summarize } from "../runs/judge.ts";
import { LAPSES, standingFrom } from "../runs/standing.ts";
import { type Demands, demandsOf, type Proven } from "./demands.ts";
import { hasMoved } from "./keyring.ts";
import * as log from "./log-checks.ts";
import * as runs from "./run-checks.ts";

export interface VerifyOptions extends Demands {
  /** The log's key, from somewhere other than the bundle or its server. Without it nothing passes. */
  logKey?: string;
  /** The run that was asked for, so that a server cannot answer with a better one. */
  run?: string;
}

/** What a check established, in words, and the value that later checks build on. It fails by throwing. */
export type Found<Value = void> = [detail: string, value?: Value];

type Work<Value> = () => Found<Value> | Promise<Found<Value>>;
type RunCheck = <Value>(name: (typeof PROOF_CHECKS)[number], work: Work<Value>) => Promise<Value>;

/** The whole proof. The first check to fail ends it. */
async function prove(input: unknown, options: VerifyOptions, check: RunCheck): Promise<Proven> {
  const bundle = await check("format", () => log.format(input, options.run));
  const pinned = await check("pinned-key", () => log.pinnedKey(bundle, options.logKey));
  const entries = await check("signatures", () => log.signatures(bundle));
  await check("erased", () => log.nothingErased(entries));
  await check("bodies", () => log.bodies(entries));
  const head = await check("checkpoint", () => log.checkpoint(bundle, pinned, entries));
  await check("inclusion", () => log.inclusion(entries, head));
  const signers = await check("key-history", () => log.keyHistory(entries));
  const family = await check("receipts", () => runs.receipts(bundle.run, entries));
  await check("order", () => runs.order(family, signers));
  await check("plan", () => runs.plan(family, bundle.openings));
  const judged = await check("verdict", () => runs.verdict(family));
  await check("precedents", () => runs.precedents(family, judged));
  const { run, cited } = family;
  await check("disclosures", () => disclosures(run, judged));
  const whole = await check("contents", () => log.contents(bundle, head, run.verdictEntry));

  const standing = standingFrom({
    outcome: judged.outcome,
    withdrawn: run.withdrawn,
    erased: false,
    lostBaseline: cited.some(({ about }) => about.withdrawn),
    partial: isPartial(run.kind, judged.result),
    moved: await hasMoved(head, signers),
  });
  const jobs = [run.sealEntry.receipt.keyId, ...run.submitters].map((key) => signers.get(key)?.job);
  return { run, judged, standing, whole, job: commonJob(jobs) };
}

const caveatsOf = ({ run, standing, whole }: Proven): string[] =>
  [
    LAPSES[standing],
    run.submitters.includes(run.sealEntry.receipt.keyId) &&
      "One key both sealed the plan and submitted the evidence.",
    whole
      ? "A bundle shows the log as it was when the bundle was made. The run may have been withdrawn since."
      : "This bundle has no signed list of its entries, so it cannot show that no withdrawal was taken out of it. Verify the run's URL, or audit the log.",
    "Only an audit of the whole log shows that no receipt or revocation was left out, and that no other run was dropped.",
    "No proof shows that the runner reported honestly, or that the plan was a hard one.",
  ].filter((caveat) => typeof caveat === "string");

function verdictOf({ run, judged, standing, job }: Proven): Verification["verdict"] {
  const { receipts: _receipts, precedents: _precedents, ...signed } = run.verdict;
  const { origin, keyId: sealer } = run.sealEntry.receipt;
  const { submitters, withdrawn } = run;
  const summary = summarize(run.kind, judged);
  return { ...signed, standing, origin, summary, sealer, submitters, withdrawn, job };
}

/**
 * Checks a bundle with no network and recomputes its verdict. It never throws, and fails closed.
 * @example
 * ```js
 * import { verifyBundle } from "catchproof";
 * const logKey = process.env.CATCHPROOF_LOG_KEY;
 * const { valid, checks } = await verifyBundle({ format: "?" }, { logKey, require: "passed" });
 * console.log(valid, checks[0].detail);
 * ```
 */
export async function verifyBundle(
  bundle: unknown,
  options?: VerifyOptions,
): Promise<Verification> {
  const demands = demandsOf(options ?? {});
  const found = new Map<string, Check>();
  async function check<Value>(name: string, work: Work<Value>) {
    try {
      const [detail, value] = await work();
      found.set(name, { name, status: "passed", detail });
      return value as Value;
    } catch (error) {
      found.set(name, { name, status: "failed", detail: messageOf(error) });
      throw error;
    }
  }
  // Each failure is on record in `found`; a check that never ran is skipped, and no pass.
  const proven = await prove(bundle, options ?? {}, check).catch(() => undefined);
  if (proven)
    for (const [name, demand] of demands) await check(name, () => demand(proven)).catch(() => {});

  const checks = [...PROOF_CHECKS, ...demands.keys()].map(
    (name): Check =>
      found.get(name) ?? { name, status: "skipped", detail: "An earlier check failed." },
  );
  const valid = checks.every(({ status }) => status === "passed");
  if (!proven) return { valid, checks, verdict: null, caveats: [] };
  return { valid, checks, verdict: verdictOf(proven), caveats: caveatsOf(proven) };
}
