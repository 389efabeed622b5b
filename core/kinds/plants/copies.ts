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
