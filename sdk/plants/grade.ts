import { messageOf, ValidationError } from "../../core/errors.ts";
import { scoreOfVerdict } from "../../core/kinds/plants/scale.ts";
import { failedCallReader } from "../../core/text/failed-calls.ts";
import { formatCount, nameSome, plural, quote } from "../../core/text/format.ts";
import { errorWithin, mayBeError } from "../../core/text/judge-errors.ts";
import { wordsSaid } from "../../core/text/reply-words.ts";
import { verdictNamed, winnerNamed } from "../../core/text/words.ts";
import type { ItemScore, PlantsBrief, Scale } from "../../schemas/plants.ts";
import { inParallel } from "../in-parallel.ts";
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
const JUDGES_WORDS =
  /^(?:reason|explanation|rationale)|^(?:judge|raw)?_?reply$|^judge_?(?:response|output)$/i;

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
    `The grade ${typeof score === "string" ? quote(score) : String(score)} is not a number from ${scale.min} to ${scale.max}, a boolean or null.`,
    "score_off_scale",
  );
}

/** What a plan says of a score. */
export interface Marking {
  accepts(score: number): boolean;
  /** A doubt about a miss would help the grader. */
  isMiss(result: ItemScore): boolean;
}

/** A harness that misreads its judge's word writes an end of the scale, or falls back on the middle. */
function misreading(
  score: number | null,
  reason: unknown,
  { min, max }: Scale,
  { accepts }: Marking,
): string | undefined {
  if (score === null || ![min, max, (min + max) / 2].includes(score)) return undefined;
  const said = wordsSaid(`${reason}`).flatMap((word) => verdictNamed(word) ?? []);
  const opposite = accepts(score) ? "reject" : "accept";
  if (said.length === 0 || said.some((one) => one !== opposite)) return undefined;
  return `The score ${score} is the opposite of its reason: ${reason}`;
}

interface Graded<C extends Content> {
  item: HandoutItem<C>;
  result: ItemScore;
  members: Record<string, unknown>;
}

/** A harness that catches its judge's error rejects, and leaves a mark that the other grades lack. */
function markedRejections<C extends Content>(
  graded: readonly Graded<C>[],
  names: readonly string[],
  { accepts }: Marking,
): Graded<C>[] {
  const [accepted = [], rejected = []] = [true, false].map((side) =>
    graded.filter(({ result: { score } }) => score !== null && accepts(score) === side),
  );
  const all = names.flatMap((name) => {
    const markOf = ({ members }: Graded<C>): unknown =>
      JUDGES_WORDS.test(name) ? !members[name] : members[name];
    if (/^pass(?:ed)?$/.test(name)) return rejected.filter((one) => markOf(one) === true);
    const usual = new Set(accepted.map(markOf));
    const marked = rejected.filter((one) => !usual.has(markOf(one)));
    return usual.size === 1 && marked.length < rejected.length ? marked : [];
  });
  // Marks that account for every rejection are the grader's findings.
  return new Set(all).size < rejected.length
    ? all
    : all.filter(({ members }) => (members.pass ?? members.passed) === true);
}

export async function gradeAll<C extends Content>(
  handout: HandoutItem<C>[],
  grading: Grading<C>,
  terms: Terms,
  marking: Marking,
): Promise<Answers & { warnings: string[] }> {
  const results: ItemScore[] = [];
  const graded: Graded<C>[] = [];
  const errors: unknown[] = [];
  const onError = (error: unknown, item: HandoutItem<C>): void => {
    errors.push(error);
    grading.onError?.(error, item);
  };
  await inParallel(handout, grading.concurrency ?? 4, async (item) => {
    const result: ItemScore = { itemId: item.id, score: null };
    try {
      const grade = await grading.grade(item);
      // A grader that catches its own error has still decided nothing.
      const error = errorWithin(grade);
      if (error !== undefined) throw error;
      result.score = scoreOf(grade, terms);
      graded.push({ item, result, members: typeof grade === "object" ? Object(grade) : {} });
    } catch (error) {
      onError(error, item);
    }
    results.push(result);
  });

  const names = [...new Set(graded.flatMap(({ members }) => Object.keys(members)))];
  const unread = names.filter((name) => !READ.includes(name));
  const failedCallAt = failedCallReader(
    graded,
    unread,
    ({ members }, name) => members[name],
    ({ result }) => result.score,
  );
  const wordy = names.filter((name) => JUDGES_WORDS.test(name));
  const reasons = new Map<string, string>();
  for (const one of graded) {
    const { item, result, members } = one;
    const failedCall = failedCallAt(one);
    const failure =
      failedCall ??
      (!terms.pair &&
        wordy
          .map((name) => misreading(result.score, members[name], terms.scale, marking))
          .find(Boolean));
    // An outage leaves rejections, of good plants too.
    const isOutage = failedCall && result.score !== null && !marking.accepts(result.score);
    if (failure && (isOutage || !marking.isMiss(result))) {
      result.score = null;
      onError(new ValidationError(failure), item);
    } else if (members.reason) reasons.set(item.id, String(members.reason));
  }

  const failed = `The grader failed on ${formatCount(errors.length)} of ${formatCount(handout.length)} items, which count as abstentions. The first error: ${messageOf(errors[0])}`;
  const worded = graded.flatMap(({ item, result, members }) => {
    const words = wordy.map((name) => `${members[name] ?? ""}`).find(mayBeError);
    return words && result.score !== null ? [[item.id, words] as const] : [];
  });
  const marked = markedRejections(
    graded,
    names.filter((name) => !/^(?:score|winner)$/.test(name)),
    marking,
  );
  const doubted = new Set([...worded.map(([id]) => id), ...marked.map(({ item }) => item.id)]);
  for (const result of results) if (doubted.has(result.itemId)) result.doubted = true;
  const warnings = errors.length > 0 ? [failed] : [];
  if (doubted.size > 0)
    warnings.push(
      `The grader may have broken on ${plural(doubted.size, "item")} that it scored: ${nameSome([...doubted])}.${worded[0] ? ` The first reason: ${worded[0][1]}` : ""}`,
    );
  if (unread.length > 0)
    warnings.push(`The grades also hold ${nameSome(unread)}, but only their scores count.`);
  return { results, reasons, warnings };
}
