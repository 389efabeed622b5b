import { memberOf, verdictNamed } from "../../../core/text/words.ts";
import {
  ERROR,
  isBrokenStatus,
  isUnusualStatus,
  mayTellOfError,
  NAMES_ROW,
  REASON,
  saysWorked,
} from "./failures.ts";
import { meansNoError, plainText } from "./numbers.ts";
import { cellText, isBlank, type Row } from "./rows.ts";
import { ABSTAIN } from "./scores.ts";

// No list has every name under which a harness notes that its judge broke. But it then gives one
// score, mostly the worst, and leaves a mark that no row with another score has.

/** A judge fills these when it rejects, and only then. */
const FINDINGS =
  /reason$|reasoning|explanation|rationale|justification|critique|feedback|comment|note|issue|problem|violation|finding|categor|severity|label|expected|verdict|decision/;

/** These hold what was graded, and a known-bad answer may well be a refusal or an error. */
const GRADED =
  /^(?:model)?(?:answer|output|response|completion|question|input|prompt|content|text|code)$/;
/** What the libraries write for a reply in which they found no verdict. */
const UNREAD = /^(?:__\w+__|(?:not_?|un)pars\w+|pars(?:e|ing)[ _-]?(?:error|fail\w*))$/;

/** A flag under any other name may say whether the judge worked. */
const VERDICT_FLAG =
  /^(?:is|was|has|(?:judged?|grader?)(?!ok|valid|success|fail))?(?:pass(?:ed|es)?|fail(?:ed|s)?|(?:in)?correct|right|wrong|good|bad|ok|valid|success(?:ful)?|accept(?:ed|able)?|reject(?:ed)?|approved?|match(?:ed|es)?|flagged|result)$/;
const ACCEPTS = /^(?:is)?(?:pass(?:ed)?|correct|accepted|approved)$/;
export const REPLY = /(?:judge|grader|llm|raw)\w*(?:response|reply|output|text|completion)$|^raw$/;

/** Counts of the judge's work, of which a decision takes some. */
const WORK =
  /tokens$|^(?:n|num)?(?:valid)?(?:votes|graded|judged|judges|calls|attempts|replies|responses|scores)(?:count)?$/;

/** Under such a name, 0 and 1 are a flag and not a count. */
const OF_A_STEP =
  /^(?:judged|graded|scored|imputed|defaulted|placeholder)$|^(?:judge|grader|pars\w+)(?:ok|valid|success|exitcode|returncode)$|.(?:failed|crashed|timedout)$|^(?:run|infra|sandbox|agent)error$|^errored/;

type CellTest = (cell: unknown) => boolean;

const isFlag = (cell: unknown): boolean => /^(?:true|false)$/.test(plainText(cell));

const isFalse = (cell: unknown): boolean => plainText(cell) === "false";

const isWord = (cell: unknown): boolean => /^[a-z][\w-]*$/.test(plainText(cell));

/** The rows that some column sets apart from all with another score, each with that column. */
export function oddRows(
  columns: readonly string[],
  scores: ReadonlyMap<Row, number>,
  worst: number,
): Map<Row, string> {
  const rows = [...scores.keys()];
  const sorted = [...new Set(scores.values())].sort((a, b) => a - b);
  const between = new Set(sorted.slice(1, -1));
  const middling = rows.filter((row) => between.has(scores.get(row) as number));
  // A flag that holds for these too is not the verdict.
  const span = (sorted.at(-1) ?? 0) - (sorted[0] ?? 0);
  const hasLowScores = [...between].some((score) => Math.abs(score - worst) < span / 4);
  const lowest = rows.find((row) => scores.get(row) === sorted[0]);
  const odd = new Map<Row, string>();
  for (const name of columns.filter((one) => !NAMES_ROW.test(memberOf(one)))) {
    const cellOf = ({ cells }: Row): unknown => cells.get(name);
    const note = (some: readonly Row[], test: CellTest): void => {
      for (const row of some) if (!odd.has(row) && test(cellOf(row))) odd.set(row, name);
    };
    const signs = [isFalse, ...marksIn(name, [])];
    const marked = rows.find((row) => signs.some((sign) => sign(cellOf(row))));
    // A fallback may be the middle of the scale. A judge may well have nothing to say of its best.
    const apart = middling.find(
      (row) => meansNoError(cellOf(row)) !== meansNoError(cellOf(lowest as Row)),
    );
    const suspected = [marked, apart].map((row) => scores.get(row as Row) ?? worst);
    for (const score of new Set([worst, ...suspected])) {
      const [own, usual] = [true, false].map((is) =>
        rows.filter((row) => (scores.get(row) === score) === is),
      ) as [Row[], Row[]];
      const [ownCells, usualCells] = [own.map(cellOf), usual.map(cellOf)];
      // Where the worst rows are set apart as well, the mark is only the lack of theirs.
      const isCompared = usual.length > 0 && (score === worst || sorted.length > 2);
      const unlike = isCompared && oddness(name, usualCells, ownCells, hasLowScores);
      for (const test of [unlike || [], marksIn(name, usualCells)].flat()) note(own, test);
    }
    const isAnswer: CellTest = (cell) => !isBlank(cell) && !mayTellOfError(cell);
    const isKept = rows.map(cellOf).some(isAnswer) || sorted.length === 1;
    if (REPLY.test(memberOf(name)) && isKept) note(rows, isBlank);
  }
  return odd;
}

/** What reads as a failure under any name, unless a row with another score has it too. */
function marksIn(name: string, usual: readonly unknown[]): CellTest[] {
  const member = memberOf(name);
  // A judge's own word for a fault may end in "error".
  const namesFaults = FINDINGS.test(member.replace(/reason$/, ""));
  const holdsStates = !namesFaults && !GRADED.test(member);
  const tellsOfCalls = member.endsWith("status") && usual.some(saysWorked);
  const givesVerdicts =
    member === "status" && usual.some((cell) => verdictNamed(cellText(cell)) === "reject");
  const marks: CellTest[] = [
    (cell) => UNREAD.test(plainText(cell)),
    (cell) => /(?:verdict|decision|grade)$/.test(member) && ABSTAIN.test(plainText(cell)),
    (cell) => holdsStates && isWord(cell) && isBrokenStatus(cell),
    (cell) => /(?:source|method|by)$/.test(member) && plainText(cell) === "default",
    (cell) => tellsOfCalls && isUnusualStatus(cell),
    (cell) => givesVerdicts && isUnusualStatus(cell) && !verdictNamed(cellText(cell)),
    (cell) =>
      !GRADED.test(member) && !(namesFaults && isWord(cell)) && [cell].flat().some(mayTellOfError),
    (cell) => Array.isArray(cell) && cell.includes(null),
    // Python's timeout has no message.
    (cell) => cell === "" && ERROR.test(member),
  ];
  return marks.filter((mark) => !usual.some(mark) && (usual.length > 0 || !mark("")));
}

function oddness(
  name: string,
  usual: readonly unknown[],
  worst: readonly unknown[],
  hasLowScores: boolean,
): CellTest | undefined {
  const [first] = usual;
  const isSame = (cell: unknown): boolean => plainText(cell) === plainText(first);
  const isFinding = FINDINGS.test(memberOf(name));
  const isState = usual.length > 1 && isWord(first) && !meansNoError(first);
  const isBit = /^[01]$/.test(plainText(first)) && OF_A_STEP.test(memberOf(name));
  if ((isFlag(first) || isBit || isState) && usual.every(isSame)) {
    // Only a verdict has such a name, so the odd rows are those where it does not follow the score.
    if (ACCEPTS.test(memberOf(name)) && !hasLowScores && !worst.every(isSame)) return isSame;
    // What differs on every one of them is the verdict again.
    const isVerdict =
      !hasLowScores &&
      !worst.some(isSame) &&
      (!(isFlag(first) || isBit) || VERDICT_FLAG.test(memberOf(name)));
    return isFinding || isVerdict ? undefined : (cell) => !isSame(cell);
  }
  if (usual.every(meansNoError))
    return isFinding
      ? undefined
      : (cell) => !meansNoError(cell) && !Number(plainText(cell)) && !verdictNamed(cellText(cell));
  const isNone: CellTest = (cell) =>
    meansNoError(cell) || (!memberOf(name).endsWith("votes") && plainText(cell).startsWith("0/"));
  if (WORK.test(memberOf(name)) && !usual.some(isNone)) return isNone;
  // A judge that gives its reasons has one for a rejection too.
  if (REASON.test(memberOf(name)) && !usual.some(meansNoError)) return meansNoError;
  // A call that broke leaves its columns unfilled, but a known-bad answer may be empty too.
  const isGraded = GRADED.test(memberOf(name)) && !memberOf(name).endsWith("response");
  const isUnfilled: CellTest = (cell) => isBlank(cell) || /^(?:nan|<na>)$/.test(plainText(cell));
  return isGraded || usual.some(isUnfilled) ? undefined : isUnfilled;
}
