import { memberOf } from "./words.ts";

/** Either the verdict again, or whether the call to the judge worked. */
export const CALL_WORKED =
  /^(?:(judge|grader|llm|model|parse|parsing|json)|(api|call|request)|is)?(?:success(?:ful)?|succeeded|ok|(parsed))$/;

/**
 * Gives the words by which a row shows that its call failed. A `success` of false is not the verdict
 * if it is the call's, or if the same score also comes with true.
 */
export function failedCallReader<Row>(
  rows: readonly Row[],
  names: readonly string[],
  flagAt: (row: Row, name: string) => unknown,
  scoreAt: (row: Row) => unknown,
): (row: Row) => string | undefined {
  const marks = names.flatMap((name) => {
    const parts = CALL_WORKED.exec(memberOf(name));
    if (!parts) return [];
    const scoresWhenTrue = new Set(rows.filter((row) => flagAt(row, name) === true).map(scoreAt));
    return { name, isOfCall: parts[2] !== undefined, scoresWhenTrue };
  });
  return (row) => {
    const mark = marks.find(
      ({ name, isOfCall, scoresWhenTrue }) =>
        flagAt(row, name) === false && (isOfCall || scoresWhenTrue.has(scoreAt(row))),
    );
    return mark && `${mark.name} is false`;
  };
}
