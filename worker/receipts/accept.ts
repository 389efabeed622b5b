import { CatchproofError } from "../../core/errors.ts";
import {
  checkBody,
  checkOrigin,
  checkScope,
  checkSealer,
  checkSignature,
  type ReadReceipt,
  readReceipt,
} from "../../core/receipts/receipts.ts";
import { normalEnvelope } from "../../core/receipts/sign.ts";
import type { OpenBrief } from "../../core/runs/brief.ts";
import { quote } from "../../core/text/format.ts";
import type { Action, Submission } from "../../schemas/receipts.ts";
import { checkUnexpired, grantOf } from "../ci-sign-in/grant.ts";
import { distrust, trust } from "../ci-sign-in/trust.ts";
import type { Project } from "../deployment.ts";
import { append, entryOf } from "../log/append.ts";
import { signerFor } from "../log/signer.ts";
import { storedPublicKey } from "../public-keys.ts";
import { cacheBrief, cachedBrief, forgetBrief } from "../runs/briefs.ts";
import { SMALL_RUN } from "../runs/cost.ts";
import { noSuchRun } from "../runs/records.ts";
import { chunksOf, joinChunks, selectBody, selectSealBody } from "../store/bodies.ts";
import { batch, query } from "../store/database.ts";
import { type Assumptions, selectEntryByIdentity } from "../store/entries.ts";
import { AlreadyLogged } from "../store/failures.ts";
import { selectSigner } from "../store/projects.ts";
import { checkTriggers } from "../store/rules.ts";
import { selectRun } from "../store/runs.ts";
import type { EntryRow, KeyRow, RunRow } from "../store/schema.ts";
import { configure } from "./configure.ts";
import { decide } from "./decide.ts";
import { erase } from "./erase.ts";
import { close, evidence, explainOverlap } from "./evidence.ts";
import { freeze } from "./freeze.ts";
import type { Admitted, Handler } from "./handler.ts";
import { addKey, revokeKey } from "./keys.ts";
import { reveal, seal } from "./seal.ts";
import { share, unshare } from "./share.ts";

const HANDLERS: Partial<Record<Action, Handler>> = {
  "add-key": addKey,
  "revoke-key": revokeKey,
  trust,
  distrust,
  seal,
  evidence,
  close,
  reveal,
  decide,
  erase,
  share,
  unshare,
  configure,
  freeze,
};

export interface Accepted {
  entry: EntryRow;
  repeated: boolean;
  run: RunRow | undefined;
}

/** Checks a signed receipt and logs it with its effects, or finds that it is logged already. */
export async function acceptReceipt(
  project: Project,
  submission: Submission,
  seen = 0,
): Promise<Accepted> {
  const receipt = await readReceipt(submission.envelope);
  checkOrigin(receipt, project.origin);
  const handler = HANDLERS[receipt.action];
  if (!handler)
    throw new CatchproofError(
      "invalid_request",
      `A "${receipt.action}" receipt cannot be sent here.`,
    );

  const id = receipt.run ?? "";
  // A runner's later parts skip the read. Their one batch checks what is remembered here.
  const cached = receipt.action === "evidence" ? cachedBrief(project.origin, id) : undefined;
  const submitter = cached?.submitters.get(receipt.keyId);
  let signed = submitter && (await authenticate(project, submission, receipt, submitter));
  if (signed && cached && submitter) {
    const assumed = { scopes: submitter.scopes, sealDigest: cached.sealDigest, seen };
    const admitted = { ...signed, run: undefined, brief: cached.brief };
    const accepted = await write(admitted, handler, assumed).catch(unlessTransient);
    if (accepted) return accepted;
  }

  const { key, earlier, run, sealText } = await lookUp(project, receipt, handler.identity(receipt));
  signed ??= await authenticate(project, submission, receipt, key);
  if (seen > key.logSize) {
    throw new CatchproofError(
      "log_behind",
      `The log has ${key.logSize} entries, and the caller has seen ${seen}. Writing now would fork it.`,
    );
  }
  // The retry of a logged request succeeds even if its key has been revoked since.
  if (earlier?.digest === receipt.digest) return { entry: earlier, repeated: true, run };
  authorise(project, receipt, key, run);
  if (earlier) return repeatOf(earlier, receipt, handler, run);

  const brief =
    receipt.action === "evidence" ? await briefOf(project, run as RunRow, sealText) : undefined;
  // A grant ends by the clock, which a remembered key would outlast.
  if (brief && !key.grant) cachedBrief(project.origin, id)?.submitters.set(key.id, key);
  const admitted = { ...signed, run, brief };
  return write(admitted, handler).catch((error) => explain(error, admitted, handler));
}

/** The path that reads first then finds the cause, or finds that the write is a repeat. */
function unlessTransient(error: unknown): undefined {
  if (error instanceof CatchproofError && error.code === "unavailable") throw error;
}

async function authenticate(
  project: Project,
  submission: Submission,
  receipt: ReadReceipt,
  key: KeyRow,
): Promise<Omit<Admitted, "run" | "brief">> {
  const publicKey = await storedPublicKey(key.publicKey);
  await checkSignature(receipt, publicKey);
  // Charged only once the signature holds, so that a stranger cannot use up a key's share.
  await project.deployment.rateLimits.charge("key", `${project.name} ${key.id}`);
  const chunks = chunksOf(await checkBody(receipt, submission.body));
  const envelope = normalEnvelope(receipt, publicKey);
  return { project, submission, receipt, chunks, envelope, job: grantOf(key)?.job };
}

async function lookUp(
  { database, name: project, origin }: Project,
  { keyId, action, run: id = "" }: ReadReceipt,
  identity: string,
): Promise<{
  key: KeyRow & { logSize: number };
  earlier?: EntryRow;
  run?: RunRow;
  /** Of a small run, which saves a round trip. */
  sealText: string;
}> {
  const place = { project, run: id };
  const cached = cachedBrief(origin, id);
  const [[key], [earlier], [run], chunks] = await batch(database, [
    selectSigner({ project, id: keyId }),
    selectEntryByIdentity({ project, identity }),
    selectRun(place),
    ...(action === "evidence" && !cached
      ? [selectSealBody({ ...place, most: SMALL_RUN.total })]
      : []),
  ]);
  if (!key)
    throw new CatchproofError(
      "unknown_key",
      `The project ${project} has no key ${quote(keyId)}. An admin can add it with "catchproof keys add".`,
    );
  checkTriggers(key.triggers);
  return { key, earlier, run, sealText: joinChunks(chunks ?? []) };
}

/** A large seal is read only for a receipt that has been authorised. */
async function briefOf(
  { database, name, origin }: Project,
  run: RunRow,
  sealText: string,
): Promise<OpenBrief> {
  const cached = cachedBrief(origin, run.id);
  if (cached?.sealDigest === run.sealDigest) return cached.brief;
  const place = { project: name, run: run.id, digest: run.sealDigest };
  return cacheBrief(
    origin,
    run.id,
    run.sealDigest,
    sealText || joinChunks(await query(database, selectBody(place))),
  );
}

function authorise(
  project: Project,
  { action, run: id, provenance }: ReadReceipt,
  key: KeyRow,
  run?: RunRow,
): void {
  if (key.revokedAt !== null) {
    throw new CatchproofError(
      "key_revoked",
      `Key ${key.id} was revoked at log position ${key.revokedAt}.`,
    );
  }
  checkUnexpired(key, provenance);
  const holder = { id: key.id, scopes: JSON.parse(key.scopes) };
  checkScope(holder, action);
  if (id === undefined || action === "seal") return;
  if (!run) throw noSuchRun(project, id);
  if (action === "close" || action === "reveal") checkSealer(holder, run.sealer, id);
}

function repeatOf(
  earlier: EntryRow,
  receipt: ReadReceipt,
  handler: Handler,
  run?: RunRow,
): Accepted {
  if (handler.conflict && earlier.bodyDigest !== receipt.bodyDigest)
    throw handler.conflict(receipt);
  return { entry: earlier, repeated: true, run };
}

async function write(
  admitted: Admitted,
  handler: Handler,
  assumed?: Assumptions,
): Promise<Accepted> {
  const { project } = admitted;
  await signerFor(project);
  const { before = [], after = [], topic } = await handler.effects(admitted);
  const entry = entryOf(project.name, admitted, handler.identity(admitted.receipt), topic);
  const results = await batch(project.database, [
    ...before,
    ...append(entry, admitted.chunks, assumed),
    ...after,
    selectRun({ project: project.name, run: entry.run }),
  ]);
  const [{ position }] = results[before.length] as [{ position: number }];
  const [run] = results.at(-1) as RunRow[];
  if (run?.state === "closed") forgetBrief(project.origin, run.id);
  return { entry: { ...entry, position }, repeated: false, run };
}

/** A refused write may have lost a race with its own repeat. */
async function explain(error: unknown, admitted: Admitted, handler: Handler): Promise<Accepted> {
  const { project, receipt } = admitted;
  const code = error instanceof CatchproofError ? error.code : undefined;
  if (code === "already_answered") throw await explainOverlap(admitted);
  if (!(error instanceof AlreadyLogged) && code !== "key_exists") throw error;
  const [[earlier], [run]] = await batch(project.database, [
    selectEntryByIdentity({ project: project.name, identity: handler.identity(receipt) }),
    selectRun({ project: project.name, run: receipt.run ?? "" }),
  ]);
  if (!earlier) throw error;
  return repeatOf(earlier, receipt, handler, run);
}
