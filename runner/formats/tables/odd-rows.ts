import { verdictNamed } from "../../../core/text/words.ts";
import { isBrokenStatus, memberOf, NAMES_ROW } from "./failures.ts";
import { meansNoError, plainText } from "./numbers.ts";
import { cellText, isBlank, type Row } from "./rows.ts";

// No list has every name under which a harness notes that its judge broke. But it then gives the
// worst score, and leaves a mark that no row with a better score has.

/** A judge fills these when it rejects, and only then. */
const FINDINGS =
  /reason$|reasoning|explanation|rationale|justification|critique|feedback|comment|note|issue|problem|violation|finding|categor|severity|label|expected|verdict|decision/;

const isFlag = (cell: unknown): boolean => /^(?:true|false)$/.test(plainText(cell));

const isWord = (cell: unknown): boolean => /^[a-z][\w-]*$/.test(plainText(cell));

/** The rows with the worst score that some column sets apart from all the others, with that column. */
export function oddRows(
  columns: readonly string[],
  rows: Iterable<Row>,
  isWorst: (row: Row) => boolean,
): Map<Row, string> {
  const [worst, better]: [Row[], Row[]] = [[], []];
  for (const row of rows) (isWorst(row) ? worst : better).push(row);
  const odd = new Map<Row, string>();
  for (const name of better.length > 0 ? columns : []) {
    if (NAMES_ROW.test(memberOf(name))) continue;
    const cellOf = ({ cells }: Row): unknown => cells.get(name);
    const usual = better.map(cellOf);
    const isOdd = oddness(name, usual, worst.map(cellOf));
    // Under any name, a column of states has a few words, and only failures have this one.
    const holdsStates =
      !FINDINGS.test(memberOf(name).replace(/reason$/, "")) &&
      usual.every((cell) => isWord(cell) && !isBrokenStatus(cell));
    const isMarked = (cell: unknown): boolean =>
      isOdd?.(cell) || (holdsStates && isWord(cell) && isBrokenStatus(cell));
    for (const row of worst) if (!odd.has(row) && isMarked(cellOf(row))) odd.set(row, name);
  }
  return odd;
}

function oddness(
  name: string,
  usual: readonly unknown[],
  worst: readonly unknown[],
): ((cell: unknown) => boolean) | undefined {
  const [first] = usual;
  const isSame = (cell: unknown): boolean => plainText(cell) === plainText(first);
  const isFinding = FINDINGS.test(memberOf(name));
  const isState = usual.length > 1 && isWord(first) && !meansNoError(first);
  if ((isFlag(first) || isState) && usual.every(isSame)) {
    // What differs on every one of them is the verdict again.
    return isFinding || !worst.some(isSame) ? undefined : (cell) => !isSame(cell);
  }
  if (usual.every(meansNoError))
    return isFinding
      ? undefined
      : (cell) => !meansNoError(cell) && !Number(plainText(cell)) && !verdictNamed(cellText(cell));
  // What a judge says is missing where it said nothing.
  const isSaid = isFinding || /judge|grader|response|reply|raw/.test(memberOf(name));
  return isSaid && !usual.some(isBlank) ? isBlank : undefined;
}
