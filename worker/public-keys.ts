import { importPublicKey, type PublicKey } from "../core/crypto/public-key.ts";

const CACHE_SIZE = 1000;

const imported = new Map<string, PublicKey>();

/** Importing costs as much as verifying, and a runner uses one key for every request. */
export async function storedPublicKey(spki: string): Promise<PublicKey> {
  const key = imported.get(spki) ?? (await importPublicKey(spki));
  if (imported.size >= CACHE_SIZE) imported.clear();
  imported.set(spki, key);
  return key;
}
