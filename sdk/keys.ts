import { importPublicKey } from "../core/crypto/public-key.ts";
import { validate } from "../core/json/validate.ts";
import type { Key } from "../schemas/api.ts";
import { BODIES, type Scope } from "../schemas/receipts.ts";
import type { Session } from "./session.ts";

export interface KeysApi {
  /** `publicKey` is SPKI, in PEM or base64. Gives the key's id. */
  add(key: { publicKey: string; scopes: Scope[]; label?: string }): Promise<string>;
  list(): Promise<Key[]>;
  /** Final. What the key signed before stays valid. */
  revoke(id: string): Promise<void>;
}

export const keysApi = (session: Session): KeysApi => ({
  async add({ publicKey, scopes, label }) {
    const { id, spki } = await importPublicKey(publicKey);
    const body = validate(BODIES["add-key"], { publicKey: spki, scopes, label }, "key");
    await session.send(await session.sign("add-key", body));
    return id;
  },
  list: async () => (await session.json<{ keys: Key[] }>("/keys")).keys,
  async revoke(key) {
    await session.send(
      await session.sign("revoke-key", validate(BODIES["revoke-key"], { key }, "revocation")),
    );
  },
});
