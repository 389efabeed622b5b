import { CALL_WORKED, failedCallReader } from "../../../core/text/failed-calls.ts";
import { errorWithin, isClientError, mayBeError } from "../../../core/text/judge-errors.ts";
import { memberOf, verdictNamed } from "../../../core/text/words.ts";
import { endedEarly } from "../model-ending.ts";
import { asOneRow, withNestedColumns } from "./nested.ts";
import { meansNoError, plainText } from "./numbers.ts";
import { cellText, isBlank, type Row, type Table } from "./rows.ts";

// A table has no structure that shows a decision, so its other columns are searched for signs of a
// judge that broke. A sure sign voids the row's score. Any other gives a warning.

export const ERROR =
  /^(?:judge|grader|grading|scorer|eval|api|llm|model|provider|request|http|parse|parsing|is)?(?:errors?|err|errored|exc|exception|traceback|stacktrace|timedout)(?:message|msg|type|text|code|details?|reason|info|name|str)?$/;
/** These hold true where the judge gave no verdict. */
const NO_VERDICT =
  /^(?:is|was|did)?(?:timeout|skip(?:ped)?|abstain(?:ed)?|refused|crashed|ratelimited|(?:judge|grad(?:er?|ing)|scor(?:er|ing)|api|call|parse|parsing)fail(?:ed|ure)?)$/;
/** A bare `finish_reason` may be that of the answer that was graded. */
export const STATUS =
  /^(?:(?:judge|grad(?:er?|ing)|scor(?:er?|ing)|eval(?:uation)?|llm|model|api|call|run|http)?status(?:code)?|(?:judge|grader)(?:finish|stop)reason)$/;
/** This may as well be the state of what was graded, so it is only a hint. */
const STATE = /^(?:run)?state$/;
const BROKEN_STATUS =
  /^(?:(?:\w+[ _-])?err(?:ored)?|[\w .-]*(?:error|exception|timeout)|(?:judge|grader|api|call|parse|infra)[ _-]?fail\w*|no[ _-]?verdict|not[ _-]?(?:evaluat|grad|judg)ed|started|running|queued|in[ _-]?progress|timed?[ _-]?out|crashed|cancell?ed|aborted|interrupted|killed|ungraded|skip(?:ped)?|not[ _-]?run|pending|rate[ _-]?limit(?:ed)?|[45]\d\d(?: .*)?|length|max_tokens|content_filter)$/;
/** Where some rows say that the call worked, any other word marks its row. */
const CALL_STATUS = /^(?:ok|success(?:ful)?|succeeded|2\d\d)$/;
/** These may also be a state of the graded item, so another word is only a hint. */
const DONE_STATUS = /^(?:complete(?:d)?|done|finished|graded|scored)$/;
export const REASON =
  /^(?:judge|grader?|grading|scorer?|eval(?:uat(?:ion|or))?|llm|verdict)?(?:reason|reasoning|explanation|rationale|justification|critique|feedback)$/;
const REMARK =
  /(?:reasoning|explanation|rationale)$|^(?:judge|grader)?(?:comments?|message|notes?|details?)$|^(?:raw)?(?:judge|grader)(?:raw)?(?:response|reply|output|text)?$/;
/** A harness writes these when its judge broke, and a judge when the answer is wrong. */
const MAY_BE_ERROR = /^(?:ha[sd]errors?|failed|failure(?:reason|message)?)$/;
export const NAMES_ROW = /^(?:\w*(?<!val)id|scenario|task|kind|name)$/;
const SOUNDS_BROKEN =
  /error|exception|fail|timeout|crash|abstain|skip|fallback|invalid|refus|truncat|incomplete/;
/** Under such a name, even a count is no finding. */
const OF_THE_JUDGE =
  /judge|grad(?:er|ing)|scorer|rubricerror|llm|api|pars|fallback|timeout|abstain|skip|truncat|exception|^(?:n|num)error|errorcount/;
const STANDS_IN = /^(?:fallback|defaulted|placeholder|imputed)$/;
/** These tell how a call or a process ended, though maybe that of the graded answer. */
const ENDING = /(?:finish|stop|done)reason$/;
const EXIT = /^(?:return|exit)code$/;
const KILLED = /^(?:-\d+|12[4-9]|1[3-9]\d)$/;

type WordsAt = (row: Row) => string | undefined;

const among = (columns: readonly string[], ...patterns: RegExp[]): string[] =>
  columns.filter((name) => patterns.some((pattern) => pattern.test(memberOf(name))));

const isTrue = (cell: unknown): boolean => /^(?:true|yes|1(?:\.0)?)$/.test(plainText(cell));

const isFalse = (cell: unknown): boolean => /^(?:false|no|0(?:\.0)?)$/.test(plainText(cell));

const flagAt = ({ cells }: Row, name: string): boolean | undefined =>
  isFalse(cells.get(name)) ? false : isTrue(cells.get(name)) || undefined;

export const tellsOfError = (reason: unknown): boolean => isClientError(plainText(reason));

export const mayTellOfError = (reason: unknown): boolean => mayBeError(plainText(reason));

export const isBrokenStatus = (cell: unknown): boolean => BROKEN_STATUS.test(plainText(cell));

export const saysWorked = (cell: unknown): boolean =>
  [CALL_STATUS, DONE_STATUS].some((pattern) => pattern.test(plainText(cell)));

export const isUnusualStatus = (cell: unknown): boolean =>
  !meansNoError(cell) && verdictNamed(cellText(cell)) !== "accept" && !saysWorked(cell);

/** Gives the status by which a row differs from those that have one of the `usual` words. */
function oddStatusReader({ rows }: Table, columns: readonly string[], usual: RegExp): WordsAt {
  const statuses = columns.filter((name) =>
    rows.some(({ cells }) => usual.test(plainText(cells.get(name)))),
  );
  const isOdd = (cell: unknown): boolean => isUnusualStatus(cell) && !verdictNamed(cellText(cell));
  return ({ cells }) =>
    statuses
      .map((name) => cells.get(name))
      .filter(isOdd)
      .map(cellText)[0];
}

/** Gives the words by which a row shows either that its judge broke, or only what it decided. */
function markReader(table: Table, columns: readonly string[], named = [STATUS]): WordsAt {
  const marks = among(columns, MAY_BE_ERROR);
  const statuses = among(columns, ...named).filter(
    (name) => !table.rows.some(({ cells }) => /^pass(?:ed)?$/.test(plainText(cells.get(name)))),
  );
  const oddStatusAt = oddStatusReader(table, statuses, CALL_STATUS);
  return (row) => {
    const { cells } = row;
    const said =
      marks.find((name) => !meansNoError(cells.get(name))) ??
      statuses.find((name) => /^fail(?:ed|ure)?$/.test(plainText(cells.get(name))));
    return said === undefined ? oddStatusAt(row) : cellText(cells.get(said)).trim();
  };
}

/** Tells whether anything in one of `columns` hints that a row's judge broke. */
export function doubtReader(table: Table, columns: readonly string[]): (row: Row) => boolean {
  const markAt = markReader(table, columns, [STATUS, STATE]);
  const texts = among(columns, REASON, REMARK);
  // What every row has is a setting, and a number is a count of what the judge found.
  const hints = among(columns, SOUNDS_BROKEN).filter((name) =>
    table.rows.some(({ cells }) => meansNoError(cells.get(name))),
  );
  const isHint = (name: string, cell: unknown): boolean =>
    !meansNoError(cell) && (!Number(plainText(cell)) || OF_THE_JUDGE.test(memberOf(name)));
  const oddStatusAt = oddStatusReader(table, among(columns, STATUS, STATE), DONE_STATUS);
  // Any other column may hold what was graded, but an error is odd there too.
  const rest = columns.filter((name) => !texts.includes(name) && !NAMES_ROW.test(memberOf(name)));
  const [endings, exits] = [among(columns, ENDING), among(columns, EXIT)];
  const steps = columns.filter((name) => CALL_WORKED.exec(memberOf(name))?.slice(1).some(Boolean));
  return (row) =>
    (markAt(row) ?? oddStatusAt(row)) !== undefined ||
    endings.some(
      (name) => !meansNoError(row.cells.get(name)) && endedEarly(plainText(row.cells.get(name))),
    ) ||
    exits.some((name) => KILLED.test(plainText(row.cells.get(name)))) ||
    steps.some((name) => isFalse(row.cells.get(name))) ||
    texts.some((name) => mayTellOfError(row.cells.get(name))) ||
    rest.some((name) => errorWithin(row.cells.get(name)) !== undefined) ||
    rest.some((name) => STANDS_IN.test(plainText(row.cells.get(name)))) ||
    hints.some((name) => isHint(name, row.cells.get(name)));
}

/**
 * Gives the words, in one of `columns`, by which a row shows that its judge broke. Those that match
 * `findings` may hold what the judge found, and so count only if they hold a client's error.
 */
export function breakageReader(
  table: Table,
  columns: readonly string[],
  scored: readonly string[],
  findings?: RegExp,
): WordsAt {
  const errors = among(columns, ERROR).filter((name) => !findings?.test(name));
  // JavaScript writes an Error as {}, unless that is how this file says that there was none.
  const withBlanks = errors.filter((name) =>
    table.rows.some(({ cells }) => isBlank(cells.get(name))),
  );
  // A `timeout` of 1 in every row is a setting.
  const isSetting = (name: string): boolean =>
    memberOf(name) === "timeout" &&
    table.rows.every(({ cells }) => Number(plainText(cells.get(name))) > 0);
  const flags = among(columns, NO_VERDICT).filter((name) => !isSetting(name));
  const statuses = among(columns, STATUS);
  const texts = among(columns, REASON, REMARK, SOUNDS_BROKEN);
  const markAt = markReader(table, columns);
  const scoresAt = ({ cells }: Row): string =>
    scored.map((name) => plainText(cells.get(name))).join();
  const failedCallAt = failedCallReader(table.rows, columns, flagAt, scoresAt);
  let unmarked: Set<string> | undefined;
  return (row) => {
    const { cells } = row;
    const said =
      errors.find((name) => !meansNoError(cells.get(name))) ??
      statuses.find((name) => isBrokenStatus(cells.get(name))) ??
      texts.find((name) => tellsOfError(cells.get(name)));
    if (said !== undefined) return cellText(cells.get(said)).trim();
    const emptyError = withBlanks.find((name) => plainText(cells.get(name)) === "{}");
    if (emptyError !== undefined) return `${emptyError} is set`;
    const flag = flags.find((name) => isTrue(cells.get(name)));
    if (flag !== undefined) return `${flag} is true`;
    const mark = markAt(row);
    if (mark === undefined) return failedCallAt(row);
    // If the same score also comes without the mark, the mark is not the verdict.
    unmarked ??= new Set(table.rows.filter((other) => markAt(other) === undefined).map(scoresAt));
    return unmarked.has(scoresAt(row)) ? mark : failedCallAt(row);
  };
}

/** So few rows may all be failures by chance. */
export const FEW_ROWS = 2;

/** The column by which each row is either a rejection or part of an outage. */
export function failsEveryRow(
  rows: readonly Row[],
  others: readonly string[],
  scored?: string,
): string | undefined {
  const says = (at: string, words: RegExp): boolean =>
    rows.every(({ cells }) => words.test(plainText(cells.get(at))));
  return (
    [scored ?? [], among(others, STATUS)].flat().find((at) => says(at, /^(?:failed|invalid)$/)) ??
    among(others, /^(?:success|ok)$/).find((at) => says(at, /^(?:false|0)$/))
  );
}

/** The words by which an object, such as a score's metadata or what wraps the rows, tells of a failure. */
export function breakageIn(members: Record<string, unknown> = {}): string | undefined {
  // A number or a list only counts or names failures.
  const said = Object.entries(members).filter(
    ([, value]) => !Array.isArray(value) && !(Number(plainText(value)) < 400),
  );
  const table = asOneRow(Object.fromEntries(said));
  const columns = table.columns.filter((name) => !REASON.test(memberOf(name)));
  return breakageReader(table, columns, [])(table.rows[0] as Row);
}

/** Whether anything in such an object, or in the objects and lists inside it, hints at one. */
export function hintsOfBreakage(members: Record<string, unknown> = {}): boolean {
  const nested = withNestedColumns(asOneRow(members));
  const [row] = nested.rows as [Row];
  const listed = [...row.cells].flatMap(([name, value]) =>
    Array.isArray(value) && /error|warning|fail/.test(memberOf(name)) ? value : [],
  );
  // An empty row makes each mark stand out, as it would in a table.
  const table = { ...nested, rows: [row, { line: 2, cells: new Map() }] };
  const marks = table.columns.filter((name) =>
    /judge|grader|pars|error|fallback|timeout|abstain|skip/.test(memberOf(name)),
  );
  return listed.some(mayTellOfError) || doubtReader(table, marks)(row);
}

/** A file with no last line end is ordinary, but so is `0.95` cut short to `0`. */
export function cutWarning(table: Table, column: string, max: number): string | undefined {
  if (!table.endsAbruptly || table.columns.at(-1) !== column) return undefined;
  const texts = table.rows.map((row) => plainText(row.cells.get(column)).replace(",", "."));
  const last = texts.pop() ?? "";
  const couldGoOn = (text: string): boolean =>
    /\d\.\d/.test(text)
      ? Number(last) < max
      : /^\d+$/.test(text) && text.length > last.length && last !== "0" && Number(last) * 10 <= max;
  if (!/^\d+$/.test(last) || !texts.some(couldGoOn)) return undefined;
  return `${table.name}, line ${table.rows.at(-1)?.line}: the file stops without a line end, on a score that may be cut short. Check that it is whole.`;
}
