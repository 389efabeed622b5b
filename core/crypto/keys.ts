import { type Bytes, concat, fromBase64, toBase64, toHex } from "./bytes.ts";
import { rawToDer } from "./der.ts";
import {
  ALGORITHMS,
  invalidKey,
  type KeyAlgorithm,
  type PublicKey,
  publicKeyOfPoint,
  SUITES,
  unarmour,
} from "./public-key.ts";

export interface Signer {
  publicKey: PublicKey;
  /** P-256 signatures are DER. */
  sign(message: Bytes): Promise<Bytes>;
}

/** Takes an Ed25519 or P-256 private key as PKCS #8, in PEM or bare base64. */
export async function importSigner(text: string): Promise<Signer> {
  const der = unarmour(text) ?? new Uint8Array();
  for (const algorithm of ALGORITHMS) {
    const { parameters, identifier } = SUITES[algorithm];
    // workerd imports a P-256 key as Ed25519 if asked to, and fails only on using it.
    if (!toHex(der.subarray(0, 32)).includes(identifier)) continue;
    const key = await crypto.subtle
      .importKey("pkcs8", der, parameters, true, ["sign"])
      .catch(() => null);
    if (!key) continue;
    const { x = "", y = "" } = await crypto.subtle.exportKey("jwk", key);
    const point = concat(fromBase64(x) ?? [], fromBase64(y) ?? []);
    return {
      publicKey: await publicKeyOfPoint(algorithm, point),
      async sign(message) {
        const signature = new Uint8Array(await crypto.subtle.sign(parameters, key, message));
        return algorithm === "p256" ? rawToDer(signature) : signature;
      },
    };
  }
  throw invalidKey("The private key is not Ed25519 or P-256 in PKCS #8 form (PEM or base64).");
}

export interface KeyPair {
  id: string;
  /** Base64 SPKI. */
  publicKey: string;
  /** Base64 PKCS #8, on one line so that it fits an environment variable. */
  privateKey: string;
}

/**
 * Makes a key pair for signing receipts.
 *
 * @example
 * ```js
 * import { generateKey } from "catchproof";
 *
 * const { id, publicKey } = await generateKey();
 * console.log(id, publicKey);
 * ```
 */
export async function generateKey(algorithm: KeyAlgorithm = "ed25519"): Promise<KeyPair> {
  const { parameters } = SUITES[algorithm];
  const pair = (await crypto.subtle.generateKey(parameters, true, [
    "sign",
    "verify",
  ])) as CryptoKeyPair;
  const privateKey = toBase64(
    new Uint8Array(await crypto.subtle.exportKey("pkcs8", pair.privateKey)),
  );
  const { id, spki } = (await importSigner(privateKey)).publicKey;
  return { id, publicKey: spki, privateKey };
}
