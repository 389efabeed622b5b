import type { GradedPlant, ItemScore, PlantsPlan } from "../../../schemas/plants.ts";
import { type GradePlant, gradeOnce } from "./catch-rate.ts";

type Score = number | null;

/** Anything but 1 or 2 is a tie. */
const choiceOf = (score: Score): Score => (score === 1 || score === 2 ? score : null);

/** One wrong answer is a miss, whatever the others were. */
function outcomeOf(whole: boolean, wrong: boolean, scores: Score[]): GradedPlant["outcome"] {
  if (!whole) return "missing";
  if (wrong) return "missed";
  return scores.includes(null) ? "indecisive" : "caught";
}

/** Grades a plant on every answer about it: it is caught only if all of them are right. */
export function gradeCopies(
  { copies, pair, scale }: PlantsPlan,
  results: readonly ItemScore[],
  accepts: (score: number) => boolean,
): GradePlant {
  const repeats = new Map<string, Score[]>();
  for (const result of results) if (result.repeats) repeats.set(result.itemId, result.repeats);
  const once = gradeOnce(accepts);

  return (plant, index, take) => {
    const { id, kind, item, expectedVerdict } = plant;
    const others = copies?.[index] ?? [];
    if (others.length === 0 && !repeats.get(item.itemId)?.length) return once(plant, index, take);
    const [scores, exchanged]: [Score[], Score[]] = [[], []];
    let whole = true;
    for (const [copy, itemId] of [item.itemId, ...others].entries()) {
      const score = take(itemId);
      if (score === undefined) whole = false;
      const list = pair && copy % 2 === 1 ? exchanged : scores;
      for (const each of [score ?? null, ...(repeats.get(itemId) ?? [])])
        list.push(pair ? choiceOf(each) : each);
    }
    if (pair) {
      const wrong = scores.includes(2) || exchanged.includes(1);
      const outcome = outcomeOf(whole, wrong, [...scores, ...exchanged]);
      return { id, kind, expectedVerdict, outcome, score: null, scores, exchanged };
    }
    const good = expectedVerdict === "accept";
    const lessRight = good === scale.highRejects ? Math.max : Math.min;
    const worst = scores.reduce((a, b) => (a === null || b === null ? (a ?? b) : lessRight(a, b)));
    const outcome = outcomeOf(whole, worst !== null && accepts(worst) !== good, scores);
    const score = outcome === "caught" || outcome === "missed" ? worst : null;
    return { id, kind, expectedVerdict, outcome, score, scores };
  };
}

/** A real item that was graded again is rejected if any answer rejects, and undecided if any abstains. */
export function withWorstRepeats(
  { manifest, copies = [] }: PlantsPlan,
  results: ItemScore[],
  accepts: (score: number) => boolean,
): ItemScore[] {
  if (!results.some(({ repeats }) => repeats)) return results;
  const planted = new Set([...manifest.plants.map(({ item }) => item.itemId), ...copies.flat()]);
  return results.map((result) => {
    if (!result.repeats || planted.has(result.itemId)) return result;
    const scores = [result.score, ...result.repeats];
    const rejection = scores.find((score) => score !== null && !accepts(score));
    const score = rejection ?? (scores.includes(null) ? null : result.score);
    return { ...result, score, repeats: scores };
  });
}
