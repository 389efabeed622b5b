import { ValidationError } from "../errors.ts";
import { type Bytes, concat, fromBase64, fromHex, toBase64, toHex } from "./bytes.ts";
import { derToRaw } from "./der.ts";
import { sha256Hex } from "./hash.ts";

export type KeyAlgorithm = "ed25519" | "p256";

export interface PublicKey {
  /** The first 128 bits of the SHA-256 of the SPKI bytes, in hex. */
  id: string;
  algorithm: KeyAlgorithm;
  /** Base64 SPKI, which is how keys travel. */
  spki: string;
  /** The point alone. */
  raw: Bytes;
  verify(message: Bytes, signature: Bytes): Promise<boolean>;
}

export const SUITES = {
  ed25519: {
    parameters: { name: "Ed25519" },
    identifier: "300506032b6570",
    spkiPrefix: "302a300506032b6570032100",
    pointLength: 32,
  },
  p256: {
    parameters: { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" },
    identifier: "301306072a8648ce3d020106082a8648ce3d030107",
    spkiPrefix: "3059301306072a8648ce3d020106082a8648ce3d03010703420004",
    pointLength: 64,
  },
} as const;

export const ALGORITHMS = Object.keys(SUITES) as KeyAlgorithm[];

const FIELD_PRIME = 2n ** 255n - 19n;
const ORDER_8_Y = 0x7a03ac9277fdc74ec6cc392cfa53202a0f67100d760b3cba4fd84d3d706a17c7n;
const SMALL_ORDER_YS = [0n, 1n, FIELD_PRIME - 1n, ORDER_8_Y, FIELD_PRIME - ORDER_8_Y];

/** Runtimes accept such keys, for which anyone can make a signature that verifies. */
function isWeakEd25519(point: Bytes): boolean {
  const y = BigInt(`0x${toHex(point.toReversed())}`) % 2n ** 255n;
  return y >= FIELD_PRIME || SMALL_ORDER_YS.includes(y);
}

export const invalidKey = (message: string): ValidationError =>
  new ValidationError(message, "invalid_key");

/** The bytes of PEM, or of the bare base64 inside it. */
export const unarmour = (text: string): Bytes | null =>
  fromBase64(text.replace(/-----[A-Z ]+-----|\\n|\s/g, ""));

/** Takes an Ed25519 or P-256 key as SPKI, in PEM or bare base64. */
export async function importPublicKey(text: string): Promise<PublicKey> {
  const der = unarmour(text) ?? new Uint8Array();
  const hex = toHex(der);
  const algorithm = ALGORITHMS.find((name) => {
    const { spkiPrefix, pointLength } = SUITES[name];
    return hex.startsWith(spkiPrefix) && hex.length === spkiPrefix.length + 2 * pointLength;
  });
  if (!algorithm) throw invalidKey("The public key is not Ed25519 or P-256 in SPKI form.");
  const { parameters, pointLength } = SUITES[algorithm];
  const raw = der.slice(-pointLength);
  if (algorithm === "ed25519" && isWeakEd25519(raw))
    throw invalidKey("The public key has small order, so anyone could sign for it.");
  const key = await crypto.subtle
    .importKey("spki", der, parameters, false, ["verify"])
    .catch(() => {
      throw invalidKey("The public key is not a point on its curve.");
    });
  return {
    id: (await sha256Hex(der)).slice(0, 32),
    algorithm,
    spki: toBase64(der),
    raw,
    async verify(message, signature) {
      const plain = (algorithm === "p256" && derToRaw(signature)) || signature;
      // workerd throws on any other length.
      if (plain.length !== 64) return false;
      return crypto.subtle.verify(parameters, key, plain, message).catch(() => false);
    },
  };
}

export const publicKeyOfPoint = (algorithm: KeyAlgorithm, point: Uint8Array): Promise<PublicKey> =>
  importPublicKey(toBase64(concat(fromHex(SUITES[algorithm].spkiPrefix), point)));
