import { meansNoError, plainText } from "./numbers.ts";
import { cellText, columnKey, type Row, type Table } from "./rows.ts";

const ERROR =
  /^(?:judge|grader|grading|scorer|eval|api|llm|model|provider|request|http|parse|parsing|is)?(?:errors?|err|errored|exception|traceback|timedout)(?:message|msg|type|text|code|details?)?$/;
/** A bare `finish_reason` may be that of the answer that was graded. */
const STATUS = /^(?:(?:judge|grader|http)?status(?:code)?|(?:judge|grader)(?:finish|stop)reason)$/;
const BROKEN_STATUS =
  /^(?:(?:\w+[ _-])?error(?:ed)?|exception|timed?[ _-]?out|crashed|cancell?ed|aborted|skip(?:ped)?|not[ _-]?run|pending|rate[ _-]?limit(?:ed)?|[45]\d\d|length|max_tokens|content_filter)$/;
export const REASON =
  /^(?:reason|reasoning|explanation|rationale|justification|critique|feedback)$/;
/** What the models' clients throw, which a harness's `except` writes beside a score of 0. */
const CLIENT_ERROR =
  /^(?:(?:error|exception): )?(?:error code: [45]\d\d\b|(?:request timed out|connection error)\.?$|(?:\w+\.)?(?:ratelimit|api\w*)error\b|(?:judge|grader|api|llm)(?: call)? (?:error|failed)(?::|\.?$)|typeerror: fetch failed|(?:failed to|could not|unable to) parse (?:the )?(?:judge|grader)\b)/;
/** A harness writes these when its judge broke, and a judge when the answer is wrong. */
const MAY_BE_ERROR = /^(?:ha[sd]errors?|failed|failure(?:reason|message)?)$/;

/** Either the verdict again, or whether the call to the judge worked. */
const CALL_WORKED = /^(?:judge|grader|api|call|parse|is)?(?:success(?:ful)?|succeeded|ok|parsed)$/;

type WordsAt = (row: Row) => string | undefined;

/** `score` for `result.score`. */
export const memberOf = (column: string): string =>
  columnKey(column.slice(column.lastIndexOf(".") + 1));

/** Gives the words by which a row shows either that its judge broke, or only what it decided. */
export function doubtReader({ rows }: Table, columns: readonly string[]): WordsAt {
  const marks = columns.filter((name) => MAY_BE_ERROR.test(memberOf(name)));
  const statuses = columns.filter(
    (name) =>
      STATUS.test(memberOf(name)) &&
      !rows.some(({ cells }) => /^pass(?:ed)?$/.test(plainText(cells.get(name)))),
  );
  return ({ cells }) => {
    const said =
      marks.find((name) => !meansNoError(cells.get(name))) ??
      statuses.find((name) => /^fail(?:ed|ure)?$/.test(plainText(cells.get(name))));
    return said === undefined ? undefined : cellText(cells.get(said)).trim();
  };
}

/** Gives the words, in one of `columns`, by which a row shows that its judge broke. */
export function breakageReader(
  table: Table,
  columns: readonly string[],
  scored: readonly string[],
): WordsAt {
  const [errors = [], statuses = [], reasons = []] = [ERROR, STATUS, REASON].map((pattern) =>
    columns.filter((name) => pattern.test(memberOf(name))),
  );
  const doubtAt = doubtReader(table, columns);
  const scoresAt = ({ cells }: Row): string =>
    scored.map((name) => plainText(cells.get(name))).join();
  let unmarked: Set<string> | undefined;
  return (row) => {
    const { cells } = row;
    const said =
      errors.find((name) => !meansNoError(cells.get(name))) ??
      statuses.find((name) => BROKEN_STATUS.test(plainText(cells.get(name)))) ??
      reasons.find((name) => CLIENT_ERROR.test(plainText(cells.get(name))));
    if (said !== undefined) return cellText(cells.get(said)).trim();
    const doubt = doubtAt(row);
    if (doubt === undefined) return undefined;
    // If the same score also comes without the mark, the mark is not the verdict.
    unmarked ??= new Set(table.rows.filter((other) => doubtAt(other) === undefined).map(scoresAt));
    return unmarked.has(scoresAt(row)) ? doubt : undefined;
  };
}

/** A `success` of false is not the verdict where the same score also comes with true. */
export function failedCallReader(
  { rows }: Table,
  columns: readonly string[],
  scored: string,
): WordsAt {
  const scoreAt = ({ cells }: Row): string => plainText(cells.get(scored));
  const marks = columns
    .filter((name) => CALL_WORKED.test(memberOf(name)))
    .map((name) => {
      const worked = rows.filter(({ cells }) =>
        /^(?:true|yes|1)$/.test(plainText(cells.get(name))),
      );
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
