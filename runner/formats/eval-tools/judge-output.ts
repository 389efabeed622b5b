import { option, ValidationError } from "../../../core/errors.ts";
import { scoreOfVerdict } from "../../../core/kinds/plants/scale.ts";
import { nameSome, quote } from "../../../core/text/format.ts";
import type { ItemScore, Scale } from "../../../schemas/plants.ts";
import { type Recognised, recognise } from "../recognise.ts";
import { winnerOf } from "../tables/scores.ts";
import { chooseEpochs, chooseOne, itemIdsOf, type JudgeChoices } from "./choices.ts";
import { readDeepEval } from "./deepeval.ts";
import { readInspect } from "./inspect.ts";
import {
  type Answer,
  type Grade,
  indecisive,
  isIndecisive,
  type JudgeLog,
  type JudgeRow,
  jointAnswer,
  Notes,
} from "./judge-log.ts";
import { readPromptfoo } from "./promptfoo.ts";

export interface JudgeOutput {
  format: JudgeLog["format"];
  /** The assertion or scorer whose verdicts these are. */
  grader: string | null;
  /** A judge that errored, or whose reply could not be parsed, scores null. */
  results: ItemScore[];
  /** With the choice `repeats`, the results of each epoch or repeat. The first is `results`. */
  repeats?: ItemScore[][];
  /** The judge's words on each item, or the error that stopped it. */
  reasons: Map<string, string>;
  /** The text that the judge was given for each item, where the file holds it. */
  seen: Map<string, string>;
  /** Each result's variables and reason, with `judge_reply` where a score was read from a reply. */
  beside: Map<ItemScore, ReadonlyMap<string, unknown>>;
  /** True exactly when `incomplete` is empty. */
  complete: boolean;
  incomplete: string[];
  notes: string[];
  /** The items whose scores count, though a note says that their judge may have broken. */
  doubted?: ReadonlySet<string>;
}

/** Gives null for a text that is not the results of an evaluation tool. */
export function readJudgeOutput(
  text: string,
  name: string,
  choices: JudgeChoices = {},
): JudgeOutput | null {
  // A table of scores is not worth parsing twice.
  if (
    !/^\s*\{/.test(text) ||
    !/"(?:evalId|gradingResult|testIdx|eval|metricsScores)"\s*:/.test(text)
  )
    return null;
  const log = readJudgeLog(recognise(text, name), name);
  return log && chooseResults(log, name, choices);
}

export function readJudgeLog(found: Recognised | null, name: string): JudgeLog | null {
  if (found?.format === "promptfoo") return readPromptfoo(found.document, name);
  if (found?.format === "inspect") return readInspect(found.document, name);
  return found?.format === "deepeval" ? readDeepEval(found.document, name) : null;
}

export const UNIT_SCALE: Scale = { min: 0, max: 1, highRejects: false };
const ALL_ASSERTIONS = "all";

export function chooseResults(given: JudgeLog, name: string, choices: JudgeChoices): JudgeOutput {
  if (
    choices.scale?.highRejects &&
    !choices.yesMeans &&
    !choices.pairColumns &&
    holdsYesOrNo(given)
  )
    throw new ValidationError(
      `${name} holds a yes or no, which could accept or reject, since high scores mean bad. Say which with ${option("yesMeans")}.`,
    );
  const log = choices.yesMeans === "reject" ? withYesRejecting(given, name) : given;
  const { format, incomplete } = log;
  const epochs = chooseItems(log.rows, name, choices);
  const grader = chooseGrader(
    format,
    epochs.flatMap((items) => [...items.values()]),
    name,
    choices,
  );
  checkOneWayRound(log.rows, grader, name);
  checkThreshold(epochs, grader, name, choices);
  const [reasons, seen] = [new Map<string, string>(), new Map<string, string>()];
  const beside: JudgeOutput["beside"] = new Map();
  const notes = new Notes();
  const repeats = epochs.map((items) =>
    [...items].map(([itemId, row]) => {
      const own = row.grades.filter((grade) => grade.grader === grader);
      const overall = format === "promptfoo" && grader === ALL_ASSERTIONS;
      const answer = overall
        ? overallAnswer(row)
        : choices.pairColumns
          ? winnerIn(row, own, choices.pairColumns)
          : jointAnswer(row, own);
      if (isIndecisive(answer)) notes.add(`indecisive, since ${answer.indecisive}`, itemId);
      if (answer === "partial")
        notes.add("graded P, and placed in the middle of the scale", itemId);
      for (const { doubt, overruled } of isIndecisive(answer) ? [] : overall ? row.grades : own) {
        if (doubt) notes.addDoubt(doubt, itemId);
        if (overruled && overruled !== answer && !overall) {
          notes.add(
            `read from this assertion, though promptfoo's threshold made it ${overruled}`,
            itemId,
          );
        }
      }
      const reason = (own.find((grade) => grade.answer === answer) ?? own[0] ?? row).reason;
      if (reason && !reasons.has(itemId)) reasons.set(itemId, reason);
      if (row.seen !== undefined) seen.set(itemId, row.seen);
      const result = { itemId, score: scoreOf(answer, choices.scale ?? UNIT_SCALE) };
      beside.set(result, besideIn(row, overall ? row.grades : own));
      return result;
    }),
  );
  const scores = { results: repeats[0] ?? [], ...(choices.repeats && { repeats }), reasons, seen };
  return {
    format,
    grader,
    ...scores,
    beside,
    complete: incomplete.length === 0,
    incomplete,
    notes: notes.sentences(),
    doubted: notes.doubted,
  };
}

/** Tests that expect a judge to pass some rows and to fail others show each miss as a failure. */
function checkOneWayRound(rows: readonly JudgeRow[], grader: string | null, name: string): void {
  const asked = rows
    .flatMap(({ grades }) => grades)
    .filter((grade) => grade.target && (grader === ALL_ASSERTIONS || grade.grader === grader));
  const keyOf = ({ alias, target }: Grade): string => `${alias} ${JSON.stringify(target)}`;
  const keys = new Set(asked.map(keyOf));
  const both = asked.find((grade) => keys.has(`not-${keyOf(grade)}`));
  if (both)
    throw new ValidationError(
      `${name} asserts ${both.alias} on some rows and not-${both.alias} on others, so a pass does not show that the judge accepted. Give every row the same assertion, whatever its label.`,
    );
}

/** The report states the run's threshold, so it must not be one by which the verdicts would differ. */
function checkThreshold(
  epochs: readonly Map<string, JudgeRow>[],
  grader: string | null,
  name: string,
  { threshold, scale: { min, max } = UNIT_SCALE }: JudgeChoices,
): void {
  if (threshold === undefined) return;
  const scored = epochs
    .flatMap((items) => [...items])
    .flatMap(([itemId, { grades }]) =>
      grades.flatMap(({ grader: own, answer, score }) =>
        [own, ALL_ASSERTIONS].includes(`${grader}`) &&
        typeof score === "number" &&
        !isIndecisive(answer)
          ? { itemId, answer, score }
          : [],
      ),
    );
  // The tools score out of 1, unless a rubric asks for the judge's own scale.
  const line = scored.some(({ score }) => score > 1) ? threshold : (threshold - min) / (max - min);
  const [alike, unlike] = [new Set<string>(), new Set<string>()];
  for (const { itemId, answer, score } of scored)
    (score >= line === (answer === "accept") ? alike : unlike).add(itemId);
  // Where all are unlike, it is the same line on a metric whose high scores are bad.
  if (alike.size > 0 && unlike.size > 0)
    throw new ValidationError(
      `${name} holds verdicts made by the tool's own threshold, and ${threshold} would give others for ${nameSome([...unlike])}. Set the threshold in the tool, or start the run without ${option("threshold")}.`,
    );
}

const isYesOrNo = ({ word }: Grade): boolean => /^(?:yes|no|true|false)$/i.test(`${word}`.trim());

/** Only Inspect keeps a judge's yes or no. The other tools have made a verdict of it. */
const holdsYesOrNo = ({ format, rows }: JudgeLog): boolean =>
  format === "inspect" && rows.some(({ grades }) => grades.some(isYesOrNo));

function withYesRejecting(log: JudgeLog, name: string): JudgeLog {
  if (!holdsYesOrNo(log))
    throw new ValidationError(`${name} holds no yes or no. Leave out ${option("yesMeans")}.`);
  const turned = (grade: Grade): Grade =>
    isYesOrNo(grade) && !isIndecisive(grade.answer)
      ? { ...grade, answer: grade.answer === "accept" ? "reject" : "accept" }
      : grade;
  const rows = log.rows.map((row) => ({ ...row, grades: row.grades.map(turned) }));
  return { ...log, rows };
}

export const JUDGE_REPLY = "judge_reply";
export const ASSERTION_TYPES = "assertion types";
export const FROM_CACHE = "from the cache";

function besideIn({ fields, isCached }: JudgeRow, own: readonly Grade[]): Map<string, unknown> {
  const [grade, ...others] = own;
  const cells = new Map(Object.entries(fields));
  // A negated assertion's reason says the opposite of its verdict.
  // That of a search quotes what was not found.
  const isOwn =
    others.length === 0 &&
    !grade?.alias?.startsWith("not-") &&
    !grade?.reason?.startsWith("Expected output ");
  cells.set("judge_reason", isOwn ? grade?.reason : undefined);
  cells.set(ASSERTION_TYPES, [...new Set(own.map(({ alias }) => alias))].sort().join(" "));
  if (isCached) cells.set(FROM_CACHE, isCached);
  if (grade?.target) cells.set("target", [grade.target].flat()[0]);
  const reply = own.find((one) => one.reply !== undefined)?.reply;
  return reply === undefined ? cells : cells.set(JUDGE_REPLY, reply);
}

/** Narrows the rows to one for each item, in each epoch that is wanted. */
function chooseItems(
  all: JudgeRow[],
  name: string,
  choices: JudgeChoices,
): Map<string, JudgeRow>[] {
  let rows = all;
  for (const facet of ["provider", "prompt"] as const) {
    const offered = rows.flatMap((row) => row[facet] ?? []);
    const chosen = chooseOne(name, facet, offered, choices[facet]);
    rows = rows.filter((row) => row[facet] === chosen);
  }
  const ids = itemIdsOf(rows, name, choices.idVar);
  const seen = new Map<string, number>();
  const epochs = rows.map((row, index) => {
    const id = ids[index] as string;
    seen.set(id, (seen.get(id) ?? 0) + 1);
    return String(row.epoch ?? seen.get(id));
  });
  const repeated = rows[0]?.epoch === undefined && ids.find((id) => seen.get(id) !== 1);
  const subject = repeated ? `${name} repeats the item ${quote(repeated)}, and so` : name;
  return chooseEpochs(subject, epochs, choices).map((epoch) => {
    const items = new Map<string, JudgeRow>();
    rows.forEach((row, index) => {
      if (epochs[index] !== epoch) return;
      const id = ids[index] as string;
      if (items.has(id)) throw new ValidationError(`${name} has the item ${quote(id)} twice.`);
      items.set(id, row);
    });
    return items;
  });
}

function chooseGrader(
  format: JudgeLog["format"],
  rows: readonly JudgeRow[],
  name: string,
  choices: JudgeChoices,
): string | null {
  const [flag, otherFlag] =
    format === "promptfoo"
      ? (["assertion", "scorer"] as const)
      : (["scorer", "assertion"] as const);
  if (choices[otherFlag] !== undefined) {
    throw new ValidationError(`${name} has no ${otherFlag}s. Use ${option(flag)} instead.`);
  }
  const wanted = choices[flag];
  const grades = rows.flatMap((row) => row.grades);
  if (grades.length === 0) return null;
  if (format === "promptfoo" && wanted === ALL_ASSERTIONS) return wanted;
  const isGrader = grades.some(({ grader }) => grader === wanted);
  const aliased = isGrader ? [] : grades.filter(({ alias }) => wanted && alias === wanted);
  const offered = (aliased.length > 0 ? aliased : grades).map(({ grader }) => grader);
  // Where a threshold overruled an assertion, either verdict may be the one that is meant.
  if (wanted === undefined && grades.some(({ overruled }) => overruled))
    offered.push(ALL_ASSERTIONS);
  return chooseOne(name, flag, offered, aliased.length > 0 ? undefined : wanted) ?? null;
}

/** The row's result weighs every assertion, so one broken judge spoils it. */
function overallAnswer(row: JudgeRow): Answer {
  if (row.grades.length === 0 || row.errored) return jointAnswer(row, []);
  return (
    row.grades.map(({ answer }) => answer).find(isIndecisive) ?? (row.passed ? "accept" : "reject")
  );
}

function winnerIn(
  row: JudgeRow,
  grades: readonly Grade[],
  columns: readonly [string, string],
): Answer {
  const [grade] = grades;
  if (row.errored || !grade || (isIndecisive(grade.answer) && !grade.answer.isWhole))
    return jointAnswer(row, grades);
  return winnerOf(grade.word, columns) ?? indecisive("the judge named no winner");
}

function scoreOf(answer: Answer, scale: Scale): number | null {
  if (isIndecisive(answer)) return null;
  if (typeof answer === "number") return answer;
  if (answer === "partial") return (scale.min + scale.max) / 2;
  return scoreOfVerdict(answer === "accept", scale);
}
