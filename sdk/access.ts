import { sha256Hex } from "../core/crypto/hash.ts";
import { randomName } from "../core/crypto/random.ts";
import { ValidationError } from "../core/errors.ts";
import { LONGEST_TOKEN_SECONDS, SHARE_PREFIX, signToken } from "../core/receipts/token.ts";
import type { Share } from "../schemas/api.ts";
import { checkedRun, type Session } from "./session.ts";

/** For private projects. */
export interface AccessApi {
  /** Lets its holder read the project until it expires, if this client's key has the scope `read`. */
  token(seconds: number): Promise<string>;
  /** A link that opens one run, or one checker's badge, until it is revoked. It is shown only once. */
  share(
    target: { run: string } | { badge: string },
    options?: { label?: string },
  ): Promise<{ id: string; url: string }>;
  shares(): Promise<Share[]>;
  unshare(id: string): Promise<void>;
}

export const accessApi = (session: Session): AccessApi => ({
  async token(seconds) {
    if (!(seconds >= 1 && seconds <= LONGEST_TOKEN_SECONDS))
      throw new ValidationError("A token lasts from one second to 30 days.");
    return signToken(
      session.project,
      new Date(Date.now() + seconds * 1000),
      await session.signer(),
      "read",
    );
  },
  async share(shown, { label } = {}) {
    const secret = SHARE_PREFIX + randomName(32);
    const id = await sha256Hex(secret);
    const [target, path] =
      "run" in shown
        ? [`run:${checkedRun(shown.run)}`, `runs/${shown.run}`]
        : [`badge:${shown.badge}`, `checkers/${encodeURIComponent(shown.badge)}.svg`];
    await session.send(await session.sign("share", { id, target, ...(label && { label }) }));
    return { id, url: `${session.transport.url}/p/${session.project}/${path}?token=${secret}` };
  },
  shares: async () => (await session.json<{ shares: Share[] }>("/shares")).shares,
  async unshare(id) {
    await session.send(await session.sign("unshare", { id }));
  },
});
