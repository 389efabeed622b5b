import { refuse } from "../errors.ts";
import { validate } from "../json/validate.ts";
import type { JudgedRun, Kind } from "../kinds/kind.ts";

/** Withdrawal is the one decision that every kind has. */
export const isWithdrawal = (decision: unknown): boolean =>
  (decision as { type?: unknown } | null)?.type === "withdraw";

export const isPartial = (kind: Kind, result: unknown): boolean =>
  result !== null && (kind.isPartial?.(result) ?? false);

/** Checks one of a kind's own decisions, and gives the topic that it settles. */
export async function admitDecision(
  kind: Kind,
  body: unknown,
  decider: string,
  about: JudgedRun<unknown, unknown, unknown>,
  submitters: readonly string[],
): Promise<{ topic: string; decision: { type: string } }> {
  if (!kind.decisions) refuse(`The only decision about a ${kind.name} run is "withdraw".`);
  if (submitters.includes(decider))
    refuse(
      `Key ${decider} submitted the evidence of ${about.run}, so another key must decide on it.`,
      "own_evidence",
    );
  const decision = validate(kind.decisions.schema, body, "decision");
  return { topic: await kind.decisions.admit(decision, about), decision };
}
