import type { Claim, Intent, PlannedAction } from "../../../schemas/adaptation.ts";

type Asserted = Pick<Intent, "claims" | "actions">;

export interface IntentChange {
  of: "claim" | "action";
  id: string;
  change: "added" | "removed" | "edited";
}

// Parsing a plan puts the members of a provenance in one order.
const claimPrint = ({ statement, provenance }: Claim): string =>
  JSON.stringify([statement, provenance]);

const actionPrint = ({ permittedSurfaces }: PlannedAction): string =>
  JSON.stringify([...new Set(permittedSurfaces)].sort());

function changesIn<Item extends { id: string }>(
  of: IntentChange["of"],
  before: readonly Item[],
  after: readonly Item[],
  print: (item: Item) => string,
): IntentChange[] {
  const old = new Map(before.map((item) => [item.id, print(item)]));
  const now = new Map(after.map((item) => [item.id, print(item)]));
  return [...new Set([...now.keys(), ...old.keys()])]
    .filter((id) => old.get(id) !== now.get(id))
    .map((id) => ({ of, id, change: !old.has(id) ? "added" : now.has(id) ? "edited" : "removed" }));
}

/** How the claim fingerprint moved: claims, provenance, actions and surfaces, in any order. */
export const intentChanges = (before: Asserted, after: Asserted): IntentChange[] => [
  ...changesIn("claim", before.claims, after.claims, claimPrint),
  ...changesIn("action", before.actions, after.actions, actionPrint),
];

export const idsOf = (items: readonly { id: string }[]): string[] => items.map(({ id }) => id);

export function repeatsIn(ids: readonly string[]): string[] {
  const seen = new Set<string>();
  const repeats = new Set<string>();
  for (const id of ids) (seen.has(id) ? repeats : seen).add(id);
  return [...repeats];
}

/** Claims and hypotheses share one set of ids, as a verdict may name either. */
export const repeatedIds = ({
  claims,
  hypotheses = [],
  actions,
}: Asserted & Partial<Intent>): string[] => [
  ...repeatsIn(idsOf([...claims, ...hypotheses])),
  ...repeatsIn(idsOf(actions)),
];
