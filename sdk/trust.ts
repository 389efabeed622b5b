import { validate } from "../core/json/validate.ts";
import { PROVIDERS, type Trust, type TrustedRepository } from "../schemas/keyless.ts";
import { BODIES } from "../schemas/receipts.ts";
import type { Session } from "./session.ts";

/** By default the issuer is GitHub's, and a job may seal, submit and read for an hour. */
export type NewTrust = Partial<Trust> & Pick<Trust, "repository" | "repositoryId" | "ownerId">;

export interface TrustApi {
  /** Lets a repository's CI jobs sign in with no stored key. */
  add(trust: NewTrust): Promise<TrustedRepository>;
  list(): Promise<TrustedRepository[]>;
  /** Final, and ends the grants under way. What jobs signed before stays valid. */
  revoke(id: string): Promise<void>;
}

export const trustApi = (session: Session): TrustApi => ({
  async add({
    issuer = PROVIDERS.github.issuer,
    scopes = ["seal", "submit", "read"],
    minutes = 60,
    ...rest
  }) {
    const given = JSON.parse(JSON.stringify({ issuer, scopes, minutes, ...rest }));
    const body = validate(BODIES.trust, given, "trust");
    const { receipt: id } = await session.send(await session.sign("trust", body));
    return { id, ...body, revoked: false };
  },
  list: async () => (await session.json<{ trusts: TrustedRepository[] }>("/trusts")).trusts,
  async revoke(trust) {
    await session.send(
      await session.sign("distrust", validate(BODIES.distrust, { trust }, "revocation")),
    );
  },
});
