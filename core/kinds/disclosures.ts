import { ValidationError } from "../errors.ts";
import type { Kind } from "./kind.ts";
import { plural } from "./wording.ts";

/** A disclosure is a decision that publishes part of what a seal holds only the digest of. */
export const isDisclosure = (decision: unknown): boolean =>
  (decision as { type?: unknown } | null)?.type === "disclose";

/** Checks a disclosure against its run's plan and result, and gives the ids that it makes public. */
export function admitDisclosure(
  kind: Kind,
  body: unknown,
  plan: unknown,
  result: unknown,
): Promise<string[]> {
  if (kind.checkDisclosure && result !== null) return kind.checkDisclosure(body, { plan, result });
  throw new ValidationError(`This ${kind.name} run has nothing to disclose.`);
}

/** The verifier's check of every disclosure among a run's entries. */
export async function disclosures(
  {
    kind,
    entries,
  }: { kind: Kind; entries: readonly { receipt: { action: string }; body?: unknown }[] },
  { inputs, result }: { inputs: { plan: unknown } | null; result: unknown },
): Promise<[detail: string]> {
  const ids = new Set<string>();
  for (const { receipt, body } of entries) {
    if (receipt.action !== "decide" || !isDisclosure(body)) continue;
    for (const id of await admitDisclosure(kind, body, inputs?.plan, result)) ids.add(id);
  }
  if (ids.size === 0) return ["No content was disclosed."];
  return [
    `The content of ${plural(ids.size, "disclosed plant")} is what was sealed. The grader's reasons are the discloser's word.`,
  ];
}
