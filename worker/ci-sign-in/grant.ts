import { sha256Hex } from "../../core/crypto/hash.ts";
import { importPublicKey } from "../../core/crypto/public-key.ts";
import { CatchproofError } from "../../core/errors.ts";
import { canonicalBytes } from "../../core/json/canonical.ts";
import { quote } from "../../core/text/format.ts";
import { breachOf } from "../../core/verify/grants.ts";
import type { Grant, GrantRequest, Job, TrustedRepository } from "../../schemas/keyless.ts";
import type { Provenance } from "../../schemas/receipts.ts";
import type { Deployment, Project } from "../deployment.ts";
import { append, entryOf, signOwn } from "../log/append.ts";
import { signerFor } from "../log/signer.ts";
import { batch } from "../store/database.ts";
import { selectEntryByIdentity } from "../store/entries.ts";
import { insertKey, selectKey } from "../store/projects.ts";
import type { KeyRow } from "../store/schema.ts";
import { trustsOf } from "./store.ts";
import { readJobToken } from "./token.ts";

/** The newest trust that covers a job. If there is none, the error says what comes closest. */
function trustFor(job: Job, trusts: readonly TrustedRepository[]): TrustedRepository {
  const known = trusts.filter(({ issuer }) => issuer === job.issuer).toReversed();
  const own = known.filter(({ repositoryId }) => repositoryId === job.repositoryId);
  const live = own.filter(({ revoked }) => !revoked);
  const trust = live.find((each) => !breachOf(each, job));
  if (trust) return trust;
  const refuse = (detail: string) => new CatchproofError("not_trusted", detail);
  const name = quote(job.repository);
  if (live[0])
    throw refuse(`The trust in ${name} does not cover this job: ${breachOf(live[0], job)}.`);
  if (own[0]) throw refuse(`The trust in ${name} was revoked.`);
  const namesake = known.find(
    ({ repository }) => repository.toLowerCase() === job.repository.toLowerCase(),
  );
  if (namesake) {
    throw refuse(
      `The name ${name} has been reused: this repository's id is ${job.repositoryId}, and the trusted one's is ${namesake.repositoryId}.`,
    );
  }
  throw refuse(
    `The project does not trust the repository ${name}, whose id is ${job.repositoryId} and whose owner's is ${job.ownerId}. An admin can add it with "catchproof trust add".`,
  );
}

/** The grant that a token has earned already, if it was for this key. */
async function earlierGrant(
  { database, name: project }: Project,
  identity: string,
  id: string,
): Promise<Grant | undefined> {
  const [[entry], [key]] = await batch(database, [
    selectEntryByIdentity({ project, identity }),
    selectKey({ project, id }),
  ]);
  if (!entry) return undefined;
  if (key?.grant && key.addedAt === entry.position) return JSON.parse(key.grant);
  throw new CatchproofError("token_replayed", "The token has been used already, for another key.");
}

/** Exchanges a job's OIDC token for a logged grant to its key. Sending it again changes nothing. */
export async function grantKey(deployment: Deployment, request: GrantRequest): Promise<Grant> {
  const key = await importPublicKey(request.publicKey);
  const { job, id, audience } = await readJobToken(request.token, deployment.issuers);
  const project = await deployment.findProject(request.project);
  // Only a caller who knows its origin may learn that a private project exists.
  if (!project || (project.visibility === "private" && !audience.startsWith(project.origin))) {
    throw new CatchproofError(
      "not_found",
      "There is no such project here, or it is private and the token's audience is not its origin.",
    );
  }
  const { origin, name, database } = project;
  // GitLab makes a token before its job can make a key, so there the first use binds the two.
  const due = job.provider === "gitlab" ? origin : `${origin}#${key.id}`;
  if (audience !== due) {
    throw new CatchproofError(
      "wrong_audience",
      `The token's audience is ${quote(audience, 200)}, not ${quote(due, 200)}.`,
    );
  }
  const { id: trust, scopes, minutes } = trustFor(job, await trustsOf(project));
  const identity = `grant:${await sha256Hex(id)}`;
  const expires = new Date(Date.now() + minutes * 60_000).toISOString();
  const grant: Grant = { trust, publicKey: key.spki, scopes, expires, job };
  const signed = await signOwn(
    { origin, action: "grant" },
    canonicalBytes(grant),
    await signerFor(project),
  );
  const row = {
    id: key.id,
    publicKey: key.spki,
    scopes: JSON.stringify(scopes),
    label: `a job of ${job.repository} at ${job.commit.slice(0, 10)}`,
  };
  try {
    await batch(database, [
      insertKey({ project: name, ...row, grant: JSON.stringify(grant) }),
      ...append(entryOf(name, signed, identity), signed.chunks),
    ]);
    return grant;
  } catch (error) {
    const earlier = await earlierGrant(project, identity, key.id);
    if (earlier) return earlier;
    throw error;
  }
}

export const grantOf = ({ grant }: Pick<KeyRow, "grant">): Grant | null =>
  JSON.parse(grant ?? "null");

export const hasExpired = (key: KeyRow, now = Date.now()): boolean =>
  now > Date.parse(grantOf(key)?.expires ?? "");

/** By the service's clock, and by the receipt's own, which is all that an audit can check. */
export function checkUnexpired(key: KeyRow, provenance?: Provenance): void {
  if (!hasExpired(key) && !hasExpired(key, Date.parse(provenance?.createdAt ?? ""))) return;
  throw new CatchproofError(
    "grant_expired",
    `This job's grant ended at ${grantOf(key)?.expires}. For longer jobs, trust the repository again with more minutes.`,
  );
}
