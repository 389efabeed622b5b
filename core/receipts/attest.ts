import { digestOf } from "../crypto/hash.ts";

const ALGORITHM = "sha256/canonical-json";

export interface Attestation<Provenance = unknown> {
  reportHash: string;
  provenance: Provenance;
  algorithm: string;
  envelopeHash: string;
}

export type AttestationCheck = { valid: true } | { valid: false; reason: string };

/**
 * Binds a report to its provenance. It is unkeyed: a receipt adds who said it.
 *
 * @example
 * ```js
 * import { attest } from "catchproof";
 *
 * console.log(await attest({ rate: 0.9 }, { codeSha: "4f2a9c1" }));
 * ```
 */
export async function attest<Provenance>(
  report: unknown,
  provenance: Provenance,
): Promise<Attestation<Provenance>> {
  const reportHash = await digestOf(report);
  const envelopeHash = await digestOf({ algorithm: ALGORITHM, provenance, reportHash });
  return { reportHash, provenance, algorithm: ALGORITHM, envelopeHash };
}

/**
 * Checks that a report and its provenance are the ones that were attested. It never throws.
 *
 * @example
 * ```js
 * import { attest, verifyAttestation } from "catchproof";
 *
 * const attested = await attest({ rate: 0.9 }, { codeSha: "4f2a9c1" });
 * console.log(await verifyAttestation({ rate: 1 }, attested));
 * ```
 */
export async function verifyAttestation(
  report: unknown,
  attested: unknown,
): Promise<AttestationCheck> {
  const invalid = (reason: string): AttestationCheck => ({ valid: false, reason });
  const { algorithm, provenance, reportHash, envelopeHash } = (attested ??
    {}) as Partial<Attestation>;
  if (algorithm !== ALGORITHM) return invalid(`The algorithm is unknown; expected ${ALGORITHM}.`);

  const actualReport = await digestOf(report).catch(() => null);
  if (actualReport === null) return invalid("The report cannot be written as canonical JSON.");
  if (actualReport !== reportHash)
    return invalid("The report hash differs: the report has changed.");

  const actualEnvelope = await digestOf({ algorithm, provenance, reportHash }).catch(() => null);
  if (actualEnvelope === null)
    return invalid("The provenance cannot be written as canonical JSON.");
  if (typeof envelopeHash !== "string") {
    return invalid("The envelope hash is missing, so nothing binds the provenance to the report.");
  }
  if (actualEnvelope !== envelopeHash) {
    return invalid("The envelope hash differs: the provenance or the report hash has changed.");
  }
  return { valid: true };
}
