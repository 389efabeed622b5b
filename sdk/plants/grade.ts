import { messageOf, ValidationError } from "../../core/errors.ts";
import { scoreOfVerdict } from "../../core/kinds/plants/scale.ts";
import { formatCount, nameSome, plural } from "../../core/text/format.ts";
import { errorWithin, mayBeError } from "../../core/text/judge-errors.ts";
import { wordsSaid } from "../../core/text/reply-words.ts";
import { verdictNamed, winnerNamed } from "../../core/text/words.ts";
import type { ItemScore, PlantsBrief } from "../../schemas/plants.ts";
import type { Content, HandoutItem } from "./blind.ts";
import type { Answers } from "./findings.ts";

/** A number on the run's scale; true to accept or false to reject; null to abstain. */
export type Score = number | boolean | null;

/**
 * A score, alone or with the grader's reason. For a pair, the winner: A or 1, B or 2, or a tie. With
 * an `error`, it counts as an abstention.
 */
export type Grade =
  | Score
  | { score: Score; reason?: string | null; error?: unknown }
  | { winner: string | number | null; reason?: string | null; error?: unknown };

export interface Grading<C extends Content> {
  /** The grader. It sees each item under a fresh id, and nothing else. */
  grade(item: HandoutItem<C>): Grade | Promise<Grade>;
  /** How many items to grade at once. Default: 4. */
  concurrency?: number;
  /** Hears of each item on which `grade` threw. That counts as an abstention, never a rejection. */
  onError?: (error: unknown, item: HandoutItem<C>) => void;
}

const READ = ["score", "winner", "reason", "error"];

type Terms = Omit<PlantsBrief, "ids">;

/** Throws for a grade that is none, since one bad score would get every other one refused with it. */
export function scoreOf(grade: unknown, { scale, pair }: Terms): number | null {
  const members =
    typeof grade === "object" && grade !== null
      ? (grade as Record<string, unknown>)
      : { score: grade };
  const given = pair && "winner" in members ? members.winner : members.score;
  if (given === null) return null;
  if (pair) {
    const winner = winnerNamed(String(given), pair);
    if (winner === undefined)
      throw new ValidationError(`The winner ${String(given)} is not A, B, 1, 2 or tie.`);
    return winner === null ? null : winner + 1;
  }
  const score = typeof given === "boolean" ? scoreOfVerdict(given, scale) : given;
  if (typeof score === "number" && score >= scale.min && score <= scale.max) return score;
  throw new ValidationError(
    `The grade ${String(score)} is not a number from ${scale.min} to ${scale.max}, a boolean or null.`,
    "score_off_scale",
  );
}

/** A score that is the opposite of the judge's own word was misread. */
function checkReason(score: number | null, reason: unknown, { scale }: Terms): void {
  const said = wordsSaid(`${reason}`).flatMap((word) => verdictNamed(word) ?? []);
  if (said.length > 0 && said.every((one) => score === scoreOfVerdict(one === "reject", scale)))
    throw new ValidationError(`The score ${score} is the opposite of its reason: ${reason}`);
}

/** Works through a list, a few at a time. After an error it starts no more, and waits for the rest. */
export async function inParallel<T>(
  list: readonly T[],
  concurrency: number,
  work: (each: T) => Promise<void>,
): Promise<void> {
  const queue = list.values();
  const errors: unknown[] = [];
  async function worker(): Promise<void> {
    for (const each of queue) {
      if (errors.length > 0) return;
      await work(each).catch((error) => errors.push(error));
    }
  }
  await Promise.all(Array.from({ length: Math.max(1, concurrency) }, worker));
  if (errors.length > 0) throw errors[0];
}

export async function gradeAll<C extends Content>(
  handout: HandoutItem<C>[],
  grading: Grading<C>,
  terms: Terms,
): Promise<Answers & { warnings: string[] }> {
  const results: ItemScore[] = [];
  const reasons = new Map<string, string>();
  const errors: unknown[] = [];
  const unread = new Set<string>();
  await inParallel(handout, grading.concurrency ?? 4, async (item) => {
    const itemId = item.id;
    try {
      const grade = await grading.grade(item);
      // A grader that catches its own error has still decided nothing.
      const error = errorWithin(grade);
      if (error !== undefined) throw error;
      const score = scoreOf(grade, terms);
      if (!terms.pair) checkReason(score, Object(grade).reason, terms);
      results.push({ itemId, score });
      if (typeof grade !== "object" || !grade) return;
      if (grade.reason) reasons.set(itemId, String(grade.reason));
      for (const name of Object.keys(grade)) if (!READ.includes(name)) unread.add(name);
    } catch (error) {
      errors.push(error);
      results.push({ itemId, score: null });
      grading.onError?.(error, item);
    }
  });
  const failed = `The grader failed on ${formatCount(errors.length)} of ${formatCount(handout.length)} items, which count as abstentions. The first error: ${messageOf(errors[0])}`;
  const doubted = [...reasons.values()].filter(mayBeError);
  const warnings = errors.length > 0 ? [failed] : [];
  if (doubted.length > 0)
    warnings.push(
      `The grader may have broken on ${plural(doubted.length, "item")} that it scored. The first reason: ${doubted[0]}`,
    );
  if (unread.size > 0)
    warnings.push(`The grades also hold ${nameSome([...unread])}, but only their scores count.`);
  return { results, reasons, warnings };
}
