import type { Interval } from "../../../schemas/common.ts";
import type { ExpectedVerdict, GradedPlant, PlantsResult } from "../../../schemas/plants.ts";
import { ValidationError } from "../../errors.ts";
import { holm } from "../../stats/holm.ts";
import { type Changes, weightedPairedTest } from "../../stats/paired.ts";
import { wilsonInterval } from "../../stats/wilson.ts";
import { formatCount, nameSome, plural, quote } from "../wording.ts";
import { separation } from "./figures.ts";

export interface RankedJudge {
  name: string;
  /** Out of all the shared plants of its side, so that abstaining gains nothing. Null with none. */
  catchRate: number | null;
  acceptRate: number | null;
  /** Null unless its scores are graded. */
  auc: number | null;
  intervals: Record<"catchRate" | "acceptRate" | "auc", Interval | null>;
  /** These plants show that it is worse than the first. */
  behindBest: boolean;
  /** Against the first, after Holm's correction. */
  pValue: number | null;
}

export interface Ranking {
  /** Best first, by the mean of the two rates. */
  judges: RankedJudge[];
  /** The plants that every judge has a result for. */
  shared: Record<ExpectedVerdict, number>;
  headline: string;
  warnings: string[];
}

const LEVEL = 0.05;
/** Standard errors between two judges at which a test at that level tells them apart four times in five. */
const CLEAR_GAP = 2.8;

const keyOf = ({ id, expectedVerdict }: GradedPlant): string => `${expectedVerdict} ${id}`;

/** Each judge's plants, of those that all of them have a result for, in one order. */
function sharedPlants(results: readonly PlantsResult[]): GradedPlant[][] {
  const answered = results.map(
    ({ plants }) =>
      new Map(
        plants.filter(({ outcome }) => outcome !== "missing").map((plant) => [keyOf(plant), plant]),
      ),
  );
  const keys = [...(answered[0]?.keys() ?? [])].filter((key) =>
    answered.every((own) => own.has(key)),
  );
  return answered.map((own) => keys.map((key) => own.get(key) as GradedPlant));
}

/** Each side weighs as it does in the mean of the two rates. */
function changesBetween(
  ours: GradedPlant[],
  theirs: GradedPlant[],
  shared: Ranking["shared"],
): [Changes, Changes] {
  const sides = {
    reject: { oneWay: 0, otherWay: 0, weight: shared.accept || 1 },
    accept: { oneWay: 0, otherWay: 0, weight: shared.reject || 1 },
  };
  for (const [at, { outcome, expectedVerdict }] of ours.entries()) {
    const [we, they] = [outcome === "caught", theirs[at]?.outcome === "caught"];
    if (we !== they) sides[expectedVerdict][we ? "oneWay" : "otherWay"]++;
  }
  return [sides.reject, sides.accept];
}

function howManyMore(changes: Changes[], plants: number): string {
  const sum = (of: (side: Changes) => number): number =>
    changes.reduce((total, side) => total + of(side), 0);
  const lead = sum(({ oneWay, otherWay, weight }) => (oneWay - otherWay) * weight);
  const variance = sum(({ oneWay, otherWay, weight }) => (oneWay + otherWay) * weight * weight);
  if (lead === 0) return "They are level, so add plants that are harder.";
  const needed = Math.max(1.5, (CLEAR_GAP * CLEAR_GAP * variance) / (lead * lead)) * plants;
  return `If the gap is real, about ${formatCount(Number((needed - plants).toPrecision(2)) | 0 || 1)} more plants would show it.`;
}

/**
 * Orders judges by how they did on the same plants, and says which are shown to be behind the best.
 *
 * @example
 * ```js
 * import { checkGrader, rankJudges } from "catchproof";
 *
 * const plants = [1, 2, 3, 4].map((n) => ({ id: `p${n}`, expectedVerdict: n % 2 ? "reject" : "accept", content: { n } }));
 * const strict = await checkGrader({ plants, grade: ({ n }) => n % 2 === 0 });
 * const lax = await checkGrader({ plants, grade: () => true });
 * console.log(rankJudges([{ name: "strict", ...strict }, { name: "lax", ...lax }]).headline);
 * ```
 */
export function rankJudges(entries: readonly { name: string; result: PlantsResult }[]): Ranking {
  const names = entries.map(({ name }) => name);
  if (entries.length < 2) throw new ValidationError("A ranking takes at least two judges.");
  const lists = sharedPlants(entries.map(({ result }) => result));
  const onSide = (plants: GradedPlant[], side: ExpectedVerdict) =>
    plants.filter(({ expectedVerdict }) => expectedVerdict === side);
  const shared = {
    reject: onSide(lists[0] ?? [], "reject").length,
    accept: onSide(lists[0] ?? [], "accept").length,
  };
  const total = shared.reject + shared.accept;
  if (total === 0)
    throw new ValidationError(
      `The judges ${nameSome(names)} have no plant in common. Put them all through the same plants.`,
    );

  const scored = entries
    .map(({ name, result }, index) => {
      const plants = lists[index] as GradedPlant[];
      const [bad = 0, good = 0] = (["reject", "accept"] as const).map(
        (side) => onSide(plants, side).filter(({ outcome }) => outcome === "caught").length,
      );
      const { auc = null, intervals } = separation({ ...result, plants });
      const figures = {
        name,
        catchRate: shared.reject > 0 ? bad / shared.reject : null,
        acceptRate: shared.accept > 0 ? good / shared.accept : null,
        auc,
        intervals: {
          catchRate: wilsonInterval(bad, shared.reject),
          acceptRate: wilsonInterval(good, shared.accept),
          auc: intervals?.auc ?? null,
        },
      };
      return { figures, plants, merit: bad * (shared.accept || 1) + good * (shared.reject || 1) };
    })
    .sort((a, b) => b.merit - a.merit);
  // Every pair is counted, and not only the best's, because the best was picked on these plants.
  const pairs = scored.flatMap(({ plants }, at) =>
    scored.slice(at + 1).map((other) => changesBetween(plants, other.plants, shared)),
  );
  const pValues = holm(pairs.map((changes) => weightedPairedTest(...changes)));
  const judges = scored.map(({ figures }, at) => {
    const pValue = at === 0 ? null : (pValues[at - 1] as number);
    return { ...figures, behindBest: pValue !== null && pValue < LEVEL, pValue };
  });

  const best = quote(judges[0]?.name ?? "");
  const level = judges.filter(({ behindBest }, at) => at > 0 && !behindBest);
  const nearest = pairs[judges.indexOf(level[0] as RankedJudge) - 1];
  const headline = nearest
    ? `${best} comes first, but these plants cannot tell it apart from ${nameSome(level.map(({ name }) => name))}. ${howManyMore(nearest, total)}`
    : `${best} is the best, and these plants show every other judge to be behind it.`;
  const leftOut = new Set(entries.flatMap(({ result }) => result.plants.map(keyOf))).size - total;
  const warnings = [
    leftOut > 0 &&
      `The ranking leaves out ${plural(leftOut, "plant")} that some judge has no result for.`,
    !entries[0]?.result.pair &&
      Math.min(shared.reject, shared.accept) === 0 &&
      "The shared plants are all of one side, so a judge that always says the same would come first.",
  ].filter((warning) => warning !== false);
  return { judges, shared, headline, warnings };
}
