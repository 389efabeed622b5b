import type { Grant, Job, Trust } from "../../schemas/keyless.ts";
import { BODIES } from "../../schemas/receipts.ts";
import { importPublicKey } from "../crypto/public-key.ts";
import { refuse } from "../errors.ts";
import { validate } from "../json/validate.ts";
import { quote } from "../text/format.ts";
import type { ReadEntry } from "./keyring.ts";

const CONDITIONS = ["issuer", "repositoryId", "ownerId", "workflow", "environment", "ref"] as const;

/** Why a trust does not cover a job. The service grants by this, and an audit checks by it. */
export function breachOf(trust: Trust, job: Job): string | undefined {
  const wanted = { ...trust, ref: trust.branch && `refs/heads/${trust.branch}` };
  const name = CONDITIONS.find((each) => wanted[each] !== undefined && wanted[each] !== job[each]);
  if (name) return `its ${name} is ${quote(job[name] ?? "")}, not ${quote(wanted[name] ?? "")}`;
  const fromOutside = job.event === "pull_request_target" && !trust.pullRequestTarget;
  return fromOutside ? "it runs on pull_request_target, which was not allowed" : undefined;
}

/** Follows a whole log's trusts, and holds each grant and each use of one against them. */
export class Grants {
  /** Those in force, by the digest of their receipts. */
  readonly #trusts = new Map<string, Trust>();
  readonly #byKey = new Map<string, Grant>();

  async admit({ receipt: { action, digest, keyId, provenance }, body }: ReadEntry): Promise<void> {
    const used = this.#byKey.get(keyId);
    if (used && !this.#trusts.has(used.trust)) refuse(`The trust behind key ${keyId} was revoked.`);
    if (used && Date.parse(provenance?.createdAt ?? "") > Date.parse(used.expires)) {
      refuse(`The grant of key ${keyId} had ended.`);
    }
    if (action === "trust") this.#trusts.set(digest, validate(BODIES.trust, body, "body"));
    if (action === "distrust") this.#trusts.delete(validate(BODIES.distrust, body, "body").trust);
    if (action !== "grant") return;

    const grant = validate(BODIES.grant, body, "body");
    const trust =
      this.#trusts.get(grant.trust) ?? refuse("The grant rests on no trust that was in force.");
    const breach = breachOf(trust, grant.job);
    if (breach) refuse(`The grant's trust does not cover its job: ${breach}.`);
    const further = grant.scopes.find((scope) => !trust.scopes.includes(scope));
    if (further) refuse(`The grant has the scope ${further}, and its trust does not.`);
    this.#byKey.set((await importPublicKey(grant.publicKey)).id, grant);
  }
}
