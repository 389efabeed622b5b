import { nameSome, plural } from "../../../core/text/format.ts";
import { isClientError, isRefusal } from "../../../core/text/judge-errors.ts";
import { mayTellOfError, tellsOfError } from "../tables/failures.ts";

export type JudgeFormat = "promptfoo" | "inspect" | "deepeval";

/** What the evaluation tools' results have in common, before anything is chosen from them. */
export interface JudgeLog {
  format: JudgeFormat;
  rows: JudgeRow[];
  /** Why the log cannot be taken as the whole of a finished run. */
  incomplete: string[];
}

export interface JudgeRow {
  /** The tool's own id for the item, where it has a stable one. */
  id: string | null;
  /** Variables and metadata, one of which may hold the id. */
  fields: Record<string, unknown>;
  provider?: string;
  prompt?: string;
  /** Absent when the log does not number repeats. */
  epoch?: number;
  /** The row as a whole could not be graded. */
  errored: boolean;
  /** The words of that error, or of the overall verdict. */
  reason?: string | undefined;
  /** The tool's verdict over all of the row's assertions. */
  passed?: boolean;
  /** The text that the judge was given to grade. */
  seen?: string | undefined;
  /** The tool gave an earlier reply, and did not ask the model. */
  isCached?: boolean | "maybe";
  grades: Grade[];
}

/** One assertion's or scorer's answer on one row. */
export interface Grade {
  /** The name by which it is listed among the choices. */
  grader: string;
  /** Another name that selects it. */
  alias?: string;
  answer: Answer;
  /** The number from which the tool made its verdict, by its own threshold. */
  score?: number | null | undefined;
  /** The judge's own words, or those of the error that stopped it. */
  reason?: string | undefined;
  /** The model's reply from which the answer was read, and what was looked for in it. */
  reply?: string | undefined;
  target?: unknown;
  /** What may name the winner of a pair. */
  word?: unknown;
  /** What the user should know before trusting the answer. */
  doubt?: string | undefined;
  /** The verdict of the enclosing test or set, where that does not follow from its parts. */
  overruled?: "accept" | "reject";
}

export type Answer =
  "accept" | "reject" | "partial" | number | { indecisive: string; isWhole?: true };

export const indecisive = (why: string): Answer => ({ indecisive: why });

/** The judge's reply is whole, but neither accepts nor rejects. It may still name a pair's winner. */
export const noVerdict = (why: string): Answer => ({ indecisive: why, isWhole: true });

export const BROKE = indecisive("the judge failed, or its reply could not be parsed");

export const REFUSED = indecisive("the model refused");

export const cutOff = (ending: unknown): Answer =>
  indecisive(`the model's reply was cut off (${ending})`);

export const MAY_HAVE_BROKEN =
  "taken as decided, though the file cannot show that the judge did not fail";

/** A scorer of the user's own may catch its judge's error, and give that as the reason for a 0. */
export function checkedByReason<Given extends Pick<Grade, "answer" | "reason">>(
  grade: Given,
): Given & Pick<Grade, "doubt"> {
  if (isIndecisive(grade.answer) || !mayTellOfError(grade.reason)) return grade;
  return {
    ...grade,
    ...(tellsOfError(grade.reason) ? { answer: BROKE } : { doubt: MAY_HAVE_BROKEN }),
  };
}

export const shortfall = (unit: string, announced: number, held: number): string[] =>
  announced > held ? [`The file announces ${plural(announced, unit)} and holds ${held}.`] : [];

export const isIndecisive = (answer: Answer): answer is Extract<Answer, object> =>
  typeof answer === "object";

/** The answer of a row's grades that share a name. All must pass, unless a threshold weighs them. */
export function jointAnswer(row: JudgeRow, grades: readonly Grade[]): Answer {
  if (row.errored) return indecisive("the evaluation ended in an error");
  const answers = grades.map(({ answer }) => answer);
  if (grades.length > 1 && grades[0]?.overruled)
    return answers.find(isIndecisive) ?? grades[0].overruled;
  // A reply that one assertion could not read fails the others for that alone.
  if (grades.some(({ answer, reply }) => answer === "reject" && reply === undefined))
    return "reject";
  return (
    answers.find(isIndecisive) ??
    answers.find((answer) => answer === "reject") ??
    answers[0] ??
    indecisive("no grade was given")
  );
}

/** Gathers the items of which one thing is to be said. */
export class Notes {
  readonly #ids = new Map<string, Set<string>>();

  /** The items whose scores count, though their judge may have broken. */
  readonly doubted = new Set<string>();

  addDoubt(text: string, itemId: string): void {
    this.doubted.add(itemId);
    this.add(text, itemId);
  }

  add(text: string, itemId: string): void {
    this.#ids.set(text, (this.#ids.get(text) ?? new Set<string>()).add(itemId));
  }

  sentences(): string[] {
    return [...this.#ids].map(
      ([text, ids]) =>
        `${plural(ids.size, "item is", "items are")} ${text}: ${nameSome([...ids])}.`,
    );
  }
}

type AnswerCounts = Record<"accepted" | "rejected" | "partial" | "numeric" | "indecisive", number>;

/** What each assertion or scorer answered, over all rows. */
export function countAnswers(log: JudgeLog): ({ name: string; type: string } & AnswerCounts)[] {
  const graders = new Map<string, { name: string; type: string } & AnswerCounts>();
  for (const row of log.rows) {
    for (const [name, grades] of groupByGrader(row.grades)) {
      const none = { accepted: 0, rejected: 0, partial: 0, numeric: 0, indecisive: 0 };
      const counts = graders.get(name) ?? { name, type: grades[0]?.alias ?? name, ...none };
      graders.set(name, counts);
      const answer = jointAnswer(row, grades);
      if (isIndecisive(answer)) counts.indecisive++;
      else if (typeof answer === "number") counts.numeric++;
      else counts[answer === "partial" ? answer : (`${answer}ed` as const)]++;
    }
  }
  return [...graders.values()];
}

function groupByGrader(grades: readonly Grade[]): Map<string, Grade[]> {
  const groups = new Map<string, Grade[]>();
  for (const grade of grades) {
    if (!groups.has(grade.grader)) groups.set(grade.grader, []);
    groups.get(grade.grader)?.push(grade);
  }
  return groups;
}

/** What is wrong with the words of a judge's reply. Only the start can show a refusal or an error. */
export function faultOfWords(reply: unknown): Answer | undefined {
  if (typeof reply !== "string") return undefined;
  if (isRefusal(reply)) return REFUSED;
  return isClientError(reply) ? BROKE : undefined;
}
