import { meansNoError, plainText } from "./numbers.ts";
import { cellText, columnKey, type Row } from "./rows.ts";

const ERROR =
  /^(?:judge|grader|grading|scorer|eval|api|llm|model|provider|request|http|parse|parsing)?(?:errors?|err|errored|exception|traceback|timedout)(?:message|msg|type|text|code|details?)?$/;
/** A bare `finish_reason` may be that of the answer that was graded. */
const STATUS = /^(?:(?:judge|grader|http)?status(?:code)?|(?:judge|grader)(?:finish|stop)reason)$/;
const BROKEN_STATUS =
  /^(?:(?:\w+[ _-])?error(?:ed)?|exception|timed?[ _-]?out|crashed|cancell?ed|aborted|rate[ _-]?limit(?:ed)?|429|5\d\d|length|max_tokens|content_filter)$/;
export const REASON =
  /^(?:reason|reasoning|explanation|rationale|justification|critique|feedback)$/;
/** What the models' clients throw, which a harness's `except` writes beside a score of 0. */
const CLIENT_ERROR =
  /^(?:(?:error|exception): )?(?:error code: [45]\d\d\b|(?:request timed out|connection error)\.?$|(?:\w+\.)?(?:ratelimit|api\w*)error\b|(?:judge|grader|api|llm)(?: call)? (?:error|failed)(?::|\.?$))/;

/** `score` for `result.score`. */
export const memberOf = (column: string): string =>
  columnKey(column.slice(column.lastIndexOf(".") + 1));

/** Gives the words, in one of these columns, by which a row shows that its judge broke. */
export function breakageReader(columns: readonly string[]): (row: Row) => string | undefined {
  const [errors = [], statuses = [], reasons = []] = [ERROR, STATUS, REASON].map((pattern) =>
    columns.filter((name) => pattern.test(memberOf(name))),
  );
  return ({ cells }) => {
    const said =
      errors.find((name) => !meansNoError(cells.get(name))) ??
      statuses.find((name) => BROKEN_STATUS.test(plainText(cells.get(name)))) ??
      reasons.find((name) => CLIENT_ERROR.test(plainText(cells.get(name))));
    return said === undefined ? undefined : cellText(cells.get(said)).trim();
  };
}
