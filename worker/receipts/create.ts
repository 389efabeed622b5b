import { importPublicKey } from "../../core/crypto/public-key.ts";
import { CatchproofError, ValidationError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { isOriginOf } from "../../core/log/origin.ts";
import {
  checkBody,
  checkScope,
  checkSignature,
  readReceipt,
} from "../../core/receipts/receipts.ts";
import { normalEnvelope } from "../../core/receipts/sign.ts";
import { BODIES, type Receipt } from "../../schemas/receipts.ts";
import type { Deployment, Project } from "../deployment.ts";
import { append, entryOf } from "../log/append.ts";
import { handOver } from "../log/signer.ts";
import { Tree } from "../log/tree.ts";
import { chunksOf } from "../store/bodies.ts";
import { batch, query } from "../store/database.ts";
import { selectEntryByIdentity } from "../store/entries.ts";
import { insertProject } from "../store/projects.ts";
import { requireTriggers } from "../store/rules.ts";
import { registerKey } from "./keys.ts";

/** Starts a log with two entries: the first key signs for itself, and so does the worker's. */
export async function createProject(
  deployment: Deployment,
  { envelope, body }: Receipt,
): Promise<Project> {
  const receipt = await readReceipt(envelope);
  if (receipt.action !== "create")
    throw new ValidationError('The statement\'s action must be "create".', "invalid_request");
  const chunks = chunksOf(await checkBody(receipt, body));
  const { project: name, visibility, key } = validate(BODIES.create, body, "body");
  const publicKey = await importPublicKey(key.publicKey);
  await checkSignature(receipt, publicKey);
  checkScope({ id: publicKey.id, scopes: key.scopes }, "create");
  const { origin } = receipt;
  if (!isOriginOf(origin, name))
    throw new ValidationError(`The origin must begin with catchproof/${name}/.`, "wrong_origin");

  const { signer } = deployment;
  const database = await deployment.databaseFor(name);
  await requireTriggers(database);
  const entry = entryOf(
    name,
    { receipt, envelope: normalEnvelope(receipt, publicKey), chunks },
    "create",
  );
  try {
    await batch(database, [
      insertProject({ name, origin, visibility, logKey: signer.publicKey.spki }),
      await registerKey(name, key),
      ...append(entry, chunks),
      ...(await handOver({ name, origin }, signer, signer.publicKey)),
    ]);
  } catch (error) {
    if (!(error instanceof CatchproofError && error.code === "project_exists")) throw error;
    const [earlier] = await query(
      database,
      selectEntryByIdentity({ project: name, identity: "create" }),
    );
    if (earlier?.digest !== receipt.digest) throw error;
  }
  const project = (await deployment.findProject(name, { fresh: true })) as Project;
  await Tree.publish(project);
  return project;
}
