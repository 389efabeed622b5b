import * as z from "zod/mini";
import { ProjectName } from "../../schemas/common.ts";
import { KeyId } from "../../schemas/receipts.ts";
import { fromBase64, fromUtf8, toBase64Url, utf8 } from "../crypto/bytes.ts";
import { preAuthEncoding } from "../crypto/dsse.ts";
import type { Signer } from "../crypto/keys.ts";
import type { PublicKey } from "../crypto/public-key.ts";
import { canonicalJson } from "../json/canonical.ts";

/** Its own payload type, so that no receipt can pass for a token, nor a token for a receipt. */
const TOKEN_TYPE = "application/vnd.catchproof.token+json";

export const LONGEST_TOKEN_SECONDS = 30 * 24 * 3600;

/** What the secret of a shared link begins with. */
export const SHARE_PREFIX = "share_";

const Claims = z.strictObject({
  project: ProjectName,
  key: KeyId,
  expires: z.int(),
  /** Narrows the token to reading, whatever else its key may do. */
  only: z.optional(z.literal("read")),
});

export async function signToken(
  project: string,
  expires: Date,
  signer: Signer,
  only?: "read",
): Promise<string> {
  const payload = utf8(
    canonicalJson({
      project,
      key: signer.publicKey.id,
      expires: Math.floor(expires.getTime() / 1000),
      ...(only && { only }),
    }),
  );
  return `${toBase64Url(payload)}.${toBase64Url(await signer.sign(preAuthEncoding(TOKEN_TYPE, payload)))}`;
}

export interface Token extends z.infer<typeof Claims> {
  isSignedBy(key: PublicKey): Promise<boolean>;
}

/** Null for anything that is not shaped like a token. */
export function parseToken(text: string): Token | null {
  const [payload, signature, ...rest] = text.split(".").map(fromBase64);
  if (!payload || !signature || rest.length > 0) return null;
  try {
    const claims = Claims.parse(JSON.parse(fromUtf8(payload) ?? ""));
    return {
      ...claims,
      isSignedBy: (key) => key.verify(preAuthEncoding(TOKEN_TYPE, payload), signature),
    };
  } catch {
    return null;
  }
}
