import { formatCount, nameSome, plural, quote } from "../../core/text/format.ts";
import type { PlantsResult } from "../../schemas/plants.ts";
import type { Answers, KeptPlant } from "../../sdk/plants/findings.ts";
import { redact } from "../../sdk/secrets.ts";

const SHOWN = 5;

/**
 * No list has every way of saying that a judge broke, so a pass shows what its catches rest on. An
 * error's words tend to repeat and to be short, so those come first.
 */
export function describeCatches(
  { outcome, result }: { outcome: string | null; result: PlantsResult | null },
  kept: readonly KeptPlant[],
  { reasons }: Pick<Answers, "reasons">,
): string[] {
  if (outcome !== "passed" || !result || reasons.size === 0) return [];
  const itemIdsOf = new Map(kept.map(({ id, itemIds }) => [id, itemIds]));
  const plantsBy = new Map<string, Set<string>>();
  for (const { id, outcome, expectedVerdict } of result.plants) {
    if (outcome !== "caught" || (expectedVerdict === "accept" && !result.pair)) continue;
    for (const itemId of itemIdsOf.get(id) ?? [id]) {
      const reason = reasons.get(itemId)?.trim() ?? "";
      plantsBy.set(reason, (plantsBy.get(reason) ?? new Set()).add(id));
    }
  }
  const rows = [...plantsBy].sort(
    ([a, first], [b, second]) =>
      Number(second.size > 1) - Number(first.size > 1) || a.length - b.length,
  );
  const lines = rows.slice(0, SHOWN).map(([reason, ids]) => {
    const words = reason === "" ? "no reason" : quote(redact(reason), 120);
    return `  ${formatCount(ids.size)} × ${words}: ${nameSome([...ids], 2)}`;
  });
  const rest = rows.length > SHOWN ? [`  and ${plural(rows.length - SHOWN, "other reason")}`] : [];
  const title = "The grader's reasons for its catches. Check that none is an error of its own:";
  return [[title, ...lines, ...rest].join("\n")];
}
