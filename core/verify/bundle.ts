import { BUNDLE_FORMAT, Bundle, type Check, type Verification } from "../../schemas/bundle.ts";
import { messageOf, ValidationError } from "../errors.ts";
import { validate } from "../json/validate.ts";
import { summarize } from "../runs/judge.ts";
import { quote } from "../text/format.ts";
import { type Checker, type CheckName, PROOF_CHECKS } from "./checks.ts";
import { type Demands, demandsOf } from "./demands.ts";
import { proveLog } from "./prove-log.ts";
import { type ProvenRun, proveRun } from "./prove-run.ts";
import type { LoggedRun } from "./run.ts";

export type { ProvenRun };

export interface VerifyOptions extends Demands {
  /** The log's key, from somewhere other than the bundle or its server. Without it nothing passes. */
  logKey?: string;
  /** The run that was asked for, so that a server cannot answer with a better one. */
  run?: string;
}

function readBundle(input: unknown): Bundle {
  const format = (input as { format?: unknown } | null)?.format;
  if (typeof format !== "string") throw new ValidationError("This is not a Catchproof bundle.");
  if (format !== BUNDLE_FORMAT)
    throw new ValidationError(
      `This release cannot read the format ${quote(format)}. Upgrade Catchproof.`,
    );
  const bundle = validate(Bundle, input, "bundle");
  if (bundle.entries.some(({ index }, at) => index <= (bundle.entries[at - 1]?.index ?? -1))) {
    throw new ValidationError("The entries are not in the log's order.");
  }
  return bundle;
}

async function prove(
  input: unknown,
  { logKey, run: wanted }: VerifyOptions,
  check: Checker,
): Promise<ProvenRun> {
  let bundle!: Bundle;
  await check("format", () => {
    bundle = readBundle(input);
    if (wanted !== undefined && wanted !== bundle.run)
      throw new ValidationError(`This is the bundle of ${bundle.run}, not of ${wanted}.`);
    return BUNDLE_FORMAT;
  });
  return proveRun(bundle, await proveLog(bundle, logKey, check), check);
}

function caveatsOf({ sealEntry, submitters, withdrawn }: LoggedRun): string[] {
  return [
    ...(withdrawn ? ["This run has been withdrawn."] : []),
    ...(submitters.includes(sealEntry.receipt.keyId)
      ? ["One key both sealed the plan and submitted the evidence."]
      : []),
    "Only an audit of the whole log shows that no receipt or revocation was left out, and that no other run was dropped.",
    "No proof shows that the runner reported honestly, or that the plan was a hard one.",
  ];
}

/** `verifyBundle`, with the run's parts for an audit to go on with. */
export async function examineBundle(
  input: unknown,
  options: VerifyOptions,
): Promise<{ verification: Verification; proven?: ProvenRun }> {
  const demands = demandsOf(options);
  const found = new Map<CheckName, Check>();
  const check: Checker = async (name, work) => {
    try {
      found.set(name, { name, status: "passed", detail: await work() });
    } catch (error) {
      found.set(name, { name, status: "failed", detail: messageOf(error) });
      throw error;
    }
  };
  // Each failure is on record in `found`; a check that never ran is skipped, and no pass.
  const proven = await prove(input, options, check).catch(() => undefined);
  for (const [name, demand] of proven ? demands : [])
    await check(name, () => demand(proven as ProvenRun)).catch(() => {});

  const checks = [...PROOF_CHECKS, ...demands.map(([name]) => name)].map(
    (name): Check =>
      found.get(name) ?? { name, status: "skipped", detail: "An earlier check failed." },
  );
  const valid = checks.every(({ status }) => status === "passed");
  if (!proven) return { verification: { valid, checks, verdict: null, caveats: [] } };

  const { run, judged } = proven;
  const { receipts: _receipts, precedents: _precedents, ...signed } = run.verdict;
  const {
    submitters,
    withdrawn,
    sealEntry: { receipt },
  } = run;
  const verdict = {
    ...signed,
    origin: receipt.origin,
    summary: summarize(run.kind, judged),
    sealer: receipt.keyId,
    submitters,
    withdrawn,
  };
  return { verification: { valid, checks, verdict, caveats: caveatsOf(run) }, proven };
}

/** Checks a bundle with no network and recomputes its verdict. It never throws, and fails closed. */
export async function verifyBundle(
  bundle: unknown,
  options?: VerifyOptions,
): Promise<Verification> {
  return (await examineBundle(bundle, options ?? {})).verification;
}
