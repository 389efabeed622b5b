import { meansNoError, plainText } from "./numbers.ts";
import { cellText, columnKey, isBlank, type Row, type Table } from "./rows.ts";

// A table has no structure that shows a decision, so its other columns are searched for signs of a
// judge that broke. A sure sign voids the row's score. Any other gives a warning.

const ERROR =
  /^(?:judge|grader|grading|scorer|eval|api|llm|model|provider|request|http|parse|parsing|is)?(?:errors?|err|errored|exc|exception|traceback|stacktrace|timedout)(?:message|msg|type|text|code|details?|reason|info|name|str)?$/;
/** These hold true where the judge gave no verdict. */
const NO_VERDICT =
  /^(?:is|was|did)?(?:timeout|skip(?:ped)?|abstain(?:ed)?|crashed|ratelimited|(?:judge|grader|grading|api|call|parse|parsing)fail(?:ed|ure)?)$/;
/** A bare `finish_reason` may be that of the answer that was graded. */
const STATUS = /^(?:(?:judge|grader|http)?status(?:code)?|(?:judge|grader)(?:finish|stop)reason)$/;
const BROKEN_STATUS =
  /^(?:(?:\w+[ _-])?err(?:or|ored)?|(?:judge|grader|api|call|parse)[ _-]?fail\w*|exception|timed?[ _-]?out|crashed|cancell?ed|aborted|skip(?:ped)?|not[ _-]?run|pending|rate[ _-]?limit(?:ed)?|[45]\d\d|length|max_tokens|content_filter)$/;
export const REASON =
  /^(?:reason|reasoning|explanation|rationale|justification|critique|feedback)$/;
const REMARK = /^(?:comments?|message|notes?|details?)$/;
/** What the models' clients throw, which a harness's `except` writes beside a score of 0. */
const CLIENT_ERROR =
  /^(?:error|exception|timed? ?out)\.?$|^(?:[\w ]{0,30}(?:error|exception|failed)[\w ]{0,30}: )?(?:error code: [45]\d\d\b|(?:429 )?(?:rate.?limit (?:reached|exceeded)|too many requests)|(?:request timed out|connection error|fetch failed|socket hang up)\.?$|connect (?:econn|etimedout)|(?:\w+\.)?(?:ratelimit|api\w*)error\b|(?:judge|grader|api|llm)(?: call)? (?:error|failed)(?::|\.?$)|(?:failed to|could not|unable to) parse (?:the )?(?:judge|grader)\b)/;
/** The grader's own error, or one that it rightly met in the answer. */
const SOME_ERROR =
  /^(?:[\w.]*(?:error|exception)(?::|$)|traceback \(|expecting value: )|\b(?:cannot|can't|could not|unable to|failed to) (?:evaluate|grade|judge|assess)\b|^[\w ]{0,30}\b(?:evaluation|grading|judge|grader) (?:error|failed|unavailable)/;
/** A harness writes these when its judge broke, and a judge when the answer is wrong. */
const MAY_BE_ERROR = /^(?:ha[sd]errors?|failed|failure(?:reason|message)?)$/;
const SOUNDS_BROKEN = /error|exception|fail|timeout|crash|abstain|skip|fallback/;
/** Either the verdict again, or whether the call to the judge worked. */
const CALL_WORKED = /^(?:judge|grader|api|call|parse|is)?(?:success(?:ful)?|succeeded|ok|parsed)$/;

type WordsAt = (row: Row) => string | undefined;

/** `score` for `result.score`. */
export const memberOf = (column: string): string =>
  columnKey(column.slice(column.lastIndexOf(".") + 1));

const among = (columns: readonly string[], ...patterns: RegExp[]): string[] =>
  columns.filter((name) => patterns.some((pattern) => pattern.test(memberOf(name))));

const isTrue = (cell: unknown): boolean => /^(?:true|yes|1)$/.test(plainText(cell));

export const mayTellOfError = (reason: unknown): boolean =>
  [CLIENT_ERROR, SOME_ERROR].some((pattern) => pattern.test(plainText(reason)));

/** Gives the words by which a row shows either that its judge broke, or only what it decided. */
function markReader({ rows }: Table, columns: readonly string[]): WordsAt {
  const marks = among(columns, MAY_BE_ERROR);
  const statuses = among(columns, STATUS).filter(
    (name) => !rows.some(({ cells }) => /^pass(?:ed)?$/.test(plainText(cells.get(name)))),
  );
  return ({ cells }) => {
    const said =
      marks.find((name) => !meansNoError(cells.get(name))) ??
      statuses.find((name) => /^fail(?:ed|ure)?$/.test(plainText(cells.get(name))));
    return said === undefined ? undefined : cellText(cells.get(said)).trim();
  };
}

/** Tells whether anything in one of `columns` hints that a row's judge broke. */
export function doubtReader(table: Table, columns: readonly string[]): (row: Row) => boolean {
  const markAt = markReader(table, columns);
  const texts = among(columns, REASON, REMARK);
  // What every row has is a setting, and a number is a count of what the judge found.
  const hints = among(columns, SOUNDS_BROKEN).filter((name) =>
    table.rows.some(({ cells }) => meansNoError(cells.get(name))),
  );
  const isHint = (cell: unknown): boolean => !meansNoError(cell) && !Number(plainText(cell));
  return (row) =>
    markAt(row) !== undefined ||
    texts.some((name) => mayTellOfError(row.cells.get(name))) ||
    hints.some((name) => isHint(row.cells.get(name)));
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
  const [flags, statuses] = [among(columns, NO_VERDICT), among(columns, STATUS)];
  const texts = among(columns, REASON, REMARK, SOUNDS_BROKEN);
  const markAt = markReader(table, columns);
  const scoresAt = ({ cells }: Row): string =>
    scored.map((name) => plainText(cells.get(name))).join();
  let unmarked: Set<string> | undefined;
  return (row) => {
    const { cells } = row;
    const said =
      errors.find((name) => !meansNoError(cells.get(name))) ??
      statuses.find((name) => BROKEN_STATUS.test(plainText(cells.get(name)))) ??
      texts.find((name) => CLIENT_ERROR.test(plainText(cells.get(name))));
    if (said !== undefined) return cellText(cells.get(said)).trim();
    const emptyError = withBlanks.find((name) => plainText(cells.get(name)) === "{}");
    if (emptyError !== undefined) return `${emptyError} is set`;
    const flag = flags.find((name) => isTrue(cells.get(name)));
    if (flag !== undefined) return `${flag} is true`;
    const mark = markAt(row);
    if (mark === undefined) return undefined;
    // If the same score also comes without the mark, the mark is not the verdict.
    unmarked ??= new Set(table.rows.filter((other) => markAt(other) === undefined).map(scoresAt));
    return unmarked.has(scoresAt(row)) ? mark : undefined;
  };
}

/** A `success` of false is not the verdict where the same score also comes with true. */
export function failedCallReader(
  { rows }: Table,
  columns: readonly string[],
  scored: string,
): WordsAt {
  const scoreAt = ({ cells }: Row): string => plainText(cells.get(scored));
  const marks = among(columns, CALL_WORKED).map((name) => {
    const worked = rows.filter(({ cells }) => isTrue(cells.get(name)));
    return { name, scoresWhenTrue: new Set(worked.map(scoreAt)) };
  });
  return (row) => {
    const mark = marks.find(
      ({ name, scoresWhenTrue }) =>
        /^(?:false|no|0)$/.test(plainText(row.cells.get(name))) && scoresWhenTrue.has(scoreAt(row)),
    );
    return mark && `${mark.name} is false`;
  };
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
