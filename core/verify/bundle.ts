import { BUNDLE_FORMAT, Bundle, type Check, type Verification } from "../../schemas/bundle.ts";
import type { Outcome } from "../../schemas/common.ts";
import { sha256Hex } from "../crypto/hash.ts";
import type { PublicKey } from "../crypto/keys.ts";
import { messageOf, ValidationError } from "../errors.ts";
import { checkerName, type Judged, summarize } from "../judge.ts";
import { openCheckpoint, parseHash } from "../log/checkpoint.ts";
import { entryHash } from "../log/entry.ts";
import { verifyInclusion } from "../log/merkle.ts";
import { parseNoteKey } from "../log/note.ts";
import {
  checkBody,
  checkOrigin,
  checkSignature,
  type KeyHolder,
  readReceipt,
} from "../receipts.ts";
import { formatCount, percent, plural, quote } from "../text.ts";
import { validate } from "../validate.ts";
import { Keyring, keyAddedBy, type ReadEntry, trustedLogKeys } from "./keyring.ts";
import { LoggedRun } from "./run.ts";

export interface VerifyOptions {
  /** The log's key, from somewhere other than the bundle or its server. Without it nothing passes. */
  logKey?: string;
  /** The run that was asked for, so that a server cannot answer with a better one. */
  run?: string;
  /** The bytes of a disclosed handout, to hold against the seal. */
  handout?: Uint8Array | string;
  require?: Outcome;
  /** The reader's own bar, from 0 to 1, whatever rule the sealer chose. */
  minRate?: number;
}

const PROOF_CHECKS = [
  "format",
  "pinned-key",
  "signatures",
  "erased",
  "bodies",
  "checkpoint",
  "inclusion",
  "key-history",
  "receipts",
  "order",
  "plan",
  "verdict",
  "precedents",
] as const;

type CheckName = (typeof PROOF_CHECKS)[number] | "handout" | "require" | "min-rate";

/** Runs `work` as the named check. A check passes only by returning, and says what it found. */
type Checker = (name: CheckName, work: () => string | Promise<string>) => Promise<void>;

async function eachEntry<Entry extends { index: number }>(
  entries: readonly Entry[],
  work: (entry: Entry) => unknown,
): Promise<void> {
  for (const entry of entries) {
    try {
      await work(entry);
    } catch (error) {
      throw new ValidationError(`Entry ${entry.index}: ${messageOf(error)}`);
    }
  }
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

/** Who signed what, and that the log holds it, in this order. */
async function checkLog(bundle: Bundle, logKey: string | undefined, check: Checker) {
  let pinned!: Awaited<ReturnType<typeof parseNoteKey>>;
  await check("pinned-key", async () => {
    if (!logKey)
      throw new ValidationError(
        "No log key was given. A key that comes with the bundle proves nothing: get it from the project's owner.",
      );
    pinned = await parseNoteKey(logKey);
    if (pinned.name !== bundle.origin)
      throw new ValidationError(
        `The key is for the log ${quote(pinned.name, 200)}, and the bundle is from ${bundle.origin}.`,
      );
    return `The key that you gave is for ${bundle.origin}.`;
  });

  const entries: (ReadEntry & { proof: string[] })[] = [];
  await check("signatures", async () => {
    const keys = new Map<string, PublicKey>();
    await eachEntry(bundle.entries, async ({ index, envelope, body, proof }) => {
      const entry = { index, receipt: await readReceipt(envelope), body, proof };
      const added = await keyAddedBy(entry);
      if (added) keys.set(added.publicKey.id, added.publicKey);
      const key = keys.get(entry.receipt.keyId);
      if (!key)
        throw new ValidationError(`No earlier entry has the key ${quote(entry.receipt.keyId)}.`);
      await checkSignature(entry.receipt, key);
      checkOrigin(entry.receipt, bundle.origin);
      entries.push(entry);
    });
    return `${plural(entries.length, "statement")} carry valid signatures for this log.`;
  });
  await check("erased", () => {
    const erasure = entries.find(({ receipt }) => receipt.action === "erase");
    if (!erasure) return "Nothing that the verdict needs has been erased.";
    throw new ValidationError(
      `The contents of ${erasure.receipt.run} were erased at entry ${erasure.index}, so this verdict can no longer be recomputed.`,
    );
  });
  await check("bodies", async () => {
    await eachEntry(entries, ({ receipt, body }) => checkBody(receipt, body));
    return "Each body has the digest that was signed.";
  });

  let head!: Awaited<ReturnType<typeof openCheckpoint>>;
  await check("checkpoint", async () => {
    head = await openCheckpoint(bundle.checkpoint, await trustedLogKeys(pinned, entries));
    return `The log signed a tree of ${formatCount(head.size)} entries.`;
  });
  await check("inclusion", async () => {
    await eachEntry(entries, async ({ index, receipt, proof }) => {
      if (!(await verifyInclusion(await entryHash(receipt), index, proof.map(parseHash), head))) {
        throw new ValidationError("Its proof does not lead to the checkpoint.");
      }
    });
    return "Each statement is in that tree, at its stated place.";
  });

  const signers = new Map<ReadEntry, KeyHolder>();
  await check("key-history", async () => {
    const keyring = new Keyring();
    await eachEntry(entries, async (entry) => signers.set(entry, await keyring.admit(entry)));
    return "Each signer held the right scope at its place in the log.";
  });
  return { entries, signers };
}

export interface ProvenRun {
  run: LoggedRun;
  judged: Judged;
  /** All of the bundle's entries, its keys' and its precedents' included. */
  entries: readonly ReadEntry[];
  /** The place of the decision that the plan rests on, by topic. */
  citedAt: ReadonlyMap<string, number>;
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
  const { entries, signers } = await checkLog(bundle, logKey, check);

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

/** What the reader asks beyond the proof. */
function demandsOf({
  handout,
  require,
  minRate,
}: VerifyOptions): [CheckName, (proven: ProvenRun) => Promise<string>][] {
  const demands: ReturnType<typeof demandsOf> = [];
  if (handout !== undefined) {
    demands.push([
      "handout",
      async ({ run, judged }) => {
        const sealed = judged.inputs && run.kind.handoutDigest?.(judged.inputs.plan);
        if (!sealed) throw new ValidationError("This run's plan holds no digest of a handout.");
        if (
          (await sha256Hex(typeof handout === "string" ? handout : new Uint8Array(handout))) !==
          sealed
        ) {
          throw new ValidationError(
            `The file is not the sealed handout, whose SHA-256 is ${sealed}. Saving it again, even with other line endings, changes it.`,
          );
        }
        return "The file is the handout that was sealed, byte for byte.";
      },
    ]);
  }
  if (require !== undefined) {
    demands.push([
      "require",
      async ({ run, judged }) => {
        if (judged.outcome !== require)
          throw new ValidationError(`The outcome is ${judged.outcome}, not ${require}.`);
        if (run.withdrawn) throw new ValidationError("The run has been withdrawn.");
        return `The outcome is ${require}.`;
      },
    ]);
  }
  if (minRate !== undefined) {
    demands.push([
      "min-rate",
      async ({ run, judged }) => {
        const rate = judged.result === null ? null : (run.kind.provenRate?.(judged.result) ?? null);
        if (rate === null)
          throw new ValidationError("This run has no measured rate to hold against your bar.");
        const found = `With every doubt counted as a miss, the rate is ${percent(rate)}`;
        if (!(rate >= minRate))
          throw new ValidationError(`${found}, under your bar of ${percent(minRate)}.`);
        if (run.withdrawn) throw new ValidationError("The run has been withdrawn.");
        return `${found}; your bar is ${percent(minRate)}.`;
      },
    ]);
  }
  return demands;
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
