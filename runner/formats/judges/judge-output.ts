import { option, ValidationError } from "../../../core/errors.ts";
import { scoreOfVerdict } from "../../../core/kinds/plants/scale.ts";
import { quote } from "../../../core/text/format.ts";
import type { ItemScore, Scale } from "../../../schemas/plants.ts";
import { parseReportJson } from "../json.ts";
import { chooseEpochs, chooseOne, itemIdsOf, type JudgeChoices } from "./choices.ts";
import { isInspectLog, readInspect } from "./inspect.ts";
import {
  type Answer,
  isIndecisive,
  type JudgeLog,
  type JudgeRow,
  jointAnswer,
  Notes,
} from "./judge-log.ts";
import { promptfooSummaryOf, readPromptfoo } from "./promptfoo.ts";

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
  const epochs = chooseItems(log.rows, name, choices);
  const grader = chooseGrader(
    format,
    epochs.flatMap((items) => [...items.values()]),
    name,
    choices,
  );
  const [reasons, seen] = [new Map<string, string>(), new Map<string, string>()];
  const notes = new Notes();
  const repeats = epochs.map((items) =>
    [...items].map(([itemId, row]) => {
      const answer = answerOf(row, grader, format);
      if (isIndecisive(answer)) notes.add(`indecisive, since ${answer.indecisive}`, itemId);
      if (answer === "partial")
        notes.add("graded P, and placed in the middle of the scale", itemId);
      const reason = row.grades.find((grade) => grade.grader === grader)?.reason;
      if (reason && !reasons.has(itemId)) reasons.set(itemId, reason);
      if (row.seen !== undefined) seen.set(itemId, row.seen);
      return { itemId, score: scoreOf(answer, choices.scale ?? UNIT_SCALE) };
    }),
  );
  const scores = { results: repeats[0] ?? [], ...(choices.repeats && { repeats }), reasons, seen };
  return {
    format,
    grader,
    ...scores,
    complete: incomplete.length === 0,
    incomplete,
    notes: notes.sentences(),
  };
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
