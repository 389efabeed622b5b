import { chooseOne, itemIdsOf, type JudgeChoices } from "../../../cli/plants/judge-choice.ts";
import { ValidationError } from "../../../core/errors.ts";
import { scoreOfVerdict } from "../../../core/kinds/plants/scale.ts";
import { nameSome, plural, quote } from "../../../core/text/format.ts";
import type { ItemScore, Scale } from "../../../schemas/plants.ts";
import { parseReportJson } from "../json.ts";
import { isInspectLog, readInspect } from "./inspect.ts";
import {
  type Answer,
  isIndecisive,
  type JudgeLog,
  type JudgeRow,
  jointAnswer,
} from "./judge-log.ts";
import { promptfooSummaryOf, readPromptfoo } from "./promptfoo.ts";

export {
  JUDGE_OPTIONS,
  type JudgeChoices,
  judgeChoices,
} from "../../../cli/plants/judge-choice.ts";

export interface JudgeOutput {
  format: JudgeLog["format"];
  /** The assertion or scorer whose verdicts these are. */
  grader: string | null;
  /** A judge that errored, or whose reply could not be parsed, scores null. */
  results: ItemScore[];
  /** True exactly when `incomplete` is empty. */
  complete: boolean;
  incomplete: string[];
  notes: string[];
}

/** Reads promptfoo results or an Inspect JSON log. Gives null for any other text. */
export function parseJudgeOutput(
  text: string,
  name: string,
  choices: JudgeChoices = {},
): JudgeOutput | null {
  const log = parseJudgeLog(text, name);
  return log && chooseResults(log, name, choices);
}

const MAY_BE_LOG = /"(?:evalId|gradingResult|testIdx|eval)"\s*:/;
const STARTS_AS_LOG = /^\{\s*(?:"evalId"|"version":\s*\d+,\s*"status")/;

export function parseJudgeLog(text: string, name: string): JudgeLog | null {
  const content = text.trimStart();
  if (!content.startsWith("{") || !MAY_BE_LOG.test(content)) return null;
  // promptfoo also writes one result a line.
  const first = content.split("\n", 1)[0] as string;
  const isRow = /"testIdx":/.test(first) && /"success":/.test(first) && !/"results":/.test(first);
  if (isRow) {
    const results = content
      .split("\n")
      .flatMap((line, at) =>
        line.trim() ? [parseReportJson(line, `${name}, line ${at + 1},`)] : [],
      );
    return readPromptfoo({ results }, name);
  }
  let document: unknown;
  try {
    document = parseReportJson(content, name);
  } catch (error) {
    if (STARTS_AS_LOG.test(content)) throw error;
    return null;
  }
  if (isInspectLog(document)) return readInspect(document, name);
  const summary = promptfooSummaryOf(document);
  return summary === undefined ? null : readPromptfoo(summary, name);
}

const UNIT_SCALE: Scale = { min: 0, max: 1, highRejects: false };
const ALL_ASSERTIONS = "all";

export function chooseResults(log: JudgeLog, name: string, choices: JudgeChoices): JudgeOutput {
  const { format, incomplete } = log;
  const items = chooseItems(log.rows, name, choices);
  const grader = chooseGrader(format, [...items.values()], name, choices);
  const reasons = new Map<string, string[]>();
  const note = (reason: string, itemId: string): void => {
    if (!reasons.has(reason)) reasons.set(reason, []);
    reasons.get(reason)?.push(itemId);
  };
  const results = [...items].map(([itemId, row]) => {
    const answer = answerOf(row, grader, format);
    if (isIndecisive(answer)) note(`indecisive, since ${answer.indecisive}`, itemId);
    if (answer === "partial") note("graded P, and placed in the middle of the scale", itemId);
    return { itemId, score: scoreOf(answer, choices.scale ?? UNIT_SCALE) };
  });
  const notes = [...reasons].map(
    ([reason, ids]) => `${plural(ids.length, "item is", "items are")} ${reason}: ${nameSome(ids)}.`,
  );
  return { format, grader, results, complete: incomplete.length === 0, incomplete, notes };
}

/** Narrows the rows to one for each item. */
function chooseItems(all: JudgeRow[], name: string, choices: JudgeChoices): Map<string, JudgeRow> {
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
  const epoch = chooseOne(subject, "epoch", epochs, choices.epoch?.toString());

  const items = new Map<string, JudgeRow>();
  rows.forEach((row, index) => {
    if (epochs[index] !== epoch) return;
    const id = ids[index] as string;
    if (items.has(id)) throw new ValidationError(`${name} has the item ${quote(id)} twice.`);
    items.set(id, row);
  });
  return items;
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
    throw new ValidationError(`${name} has no ${otherFlag}s. Use --${flag} instead.`);
  }
  const wanted = choices[flag];
  const grades = rows.flatMap((row) => row.grades);
  if (grades.length === 0) return null;
  if (format === "promptfoo" && wanted === ALL_ASSERTIONS) return wanted;
  const isGrader = grades.some(({ grader }) => grader === wanted);
  const aliased = isGrader ? [] : grades.filter(({ alias }) => wanted && alias === wanted);
  const offered = (aliased.length > 0 ? aliased : grades).map(({ grader }) => grader);
  return chooseOne(name, flag, offered, aliased.length > 0 ? undefined : wanted) ?? null;
}

function answerOf(row: JudgeRow, grader: string | null, format: JudgeLog["format"]): Answer {
  if (format === "promptfoo" && grader === ALL_ASSERTIONS) {
    // The row's result weighs every assertion, so one broken judge spoils it.
    const answers =
      row.grades.length === 0 || row.errored
        ? [jointAnswer(row, [])]
        : row.grades.map(({ answer }) => answer);
    return answers.find(isIndecisive) ?? (row.passed ? "accept" : "reject");
  }
  return jointAnswer(
    row,
    row.grades.filter((grade) => grade.grader === grader),
  );
}

function scoreOf(answer: Answer, scale: Scale): number | null {
  if (isIndecisive(answer)) return null;
  if (typeof answer === "number") return answer;
  if (answer === "partial") return (scale.min + scale.max) / 2;
  return scoreOfVerdict(answer === "accept", scale);
}
