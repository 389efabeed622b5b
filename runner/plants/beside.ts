import { option, ValidationError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { wordsSaid } from "../../core/text/reply-words.ts";
import { bareWord, columnKey, verdictNamed } from "../../core/text/words.ts";
import type { ExpectedVerdict, ItemScore, Scale } from "../../schemas/plants.ts";
import { JUDGE_REPLY } from "../formats/eval-tools/judge-output.ts";
import type { Results } from "../formats/results.ts";
import { cellText } from "../formats/tables/rows.ts";

// What a file holds beside an item's score can show that the score is no verdict on that item.

/** Where a harness keeps what the judge itself said. */
export const SAID =
  /^(?:actual|got|pred(?:icted|iction)?|verdict|decision|(?:judge|grader|llm|raw)(?:raw)?(?:response|reply|output|verdict|decision|label)|(?:actual|predicted)(?:verdict|label))$/;
/** These may also hold the judge's name, such as `correct`. */
const MAY_BE_SAID = new RegExp(`^(?:judge|grader)(?:pass(?:ed)?)?$|^actual.|${SAID.source}`);
export const LABEL =
  /^(?:expected|gold|true|human)?(?:verdict|label)$|^(?:expected|gold|truth|groundtruth|target|want)$|^is.|^(?:expected|should)(?:pass|score|result|accept)/;

export const keyOf = (name: string): string => columnKey(name.replaceAll(".", ""));

export const namesIn = ({ beside }: Results): string[] => [
  ...new Set([...beside.values()].flatMap((cells) => [...cells.keys()])),
];

export interface Scored {
  result: ItemScore;
  /** The half of the scale that the score is in. The very middle has none. */
  leaning: ExpectedVerdict | undefined;
  isAtEnd: boolean;
  textAt(name: string): string;
}

/** Stands for the text that a model graded, which may be another judge's verdict. */
export const GRADED = "the graded output";

/** The results of every epoch that have a score. */
export const scoredIn = ({ beside, seen }: Results, { min, max, highRejects }: Scale): Scored[] =>
  [...beside].flatMap(([result, cells]) => {
    const { score } = result;
    if (score === null) return [];
    const side = (score - (min + max) / 2) * (highRejects ? -1 : 1);
    return {
      result,
      leaning: side > 0 ? "accept" : side < 0 ? "reject" : undefined,
      isAtEnd: score === min || score === max,
      textAt: (name) => cellText(name === GRADED ? seen?.get(result.itemId) : cells.get(name)),
    };
  });

/** `pass` and `accept` are one label. */
const meaningOf = (word: string): string => verdictNamed(word) ?? bareWord(word);

/** Whether a word is a yes or a no, as a number from 0 to 1 may be too. */
function flagOf(word: string): boolean | undefined {
  if (/^(?:yes|true|accept|no|false|reject)$/.test(word)) return /^[yta]/.test(word);
  return /^(?:0(?:\.\d+)?|1(?:\.0+)?)$/.test(word) ? Number(word) >= 0.5 : undefined;
}

/** Whether the scores are high exactly where the words in `said` stand for the label. */
function measuresAgreement(rows: readonly Scored[], label: string, said: string): boolean {
  const labels = [...new Set(rows.map(({ textAt }) => meaningOf(textAt(label))))];
  const agreesBy = (labelOf: (word: string) => string | undefined): boolean => {
    const read = rows.flatMap(({ textAt, leaning }) => {
      const word = wordsSaid(textAt(said)).map(meaningOf).map(labelOf).find(Boolean);
      const own = meaningOf(textAt(label));
      return word === undefined ? [] : { own, fits: (word === own) === (leaning === "accept") };
    });
    return (
      read.length * 2 > rows.length &&
      new Set(read.map(({ own }) => own)).size === 2 &&
      read.every(({ fits }) => fits)
    );
  };
  // A judge's yes may stand for either label. A prediction's may be the answer that was graded.
  const isJudges = SAID.test(keyOf(said)) && !/^pred/.test(keyOf(said));
  return (
    agreesBy((word) => labels.find((one) => one === word)) ||
    (isJudges &&
      [labels, labels.toReversed()].some((order) =>
        agreesBy((word) => order[Number(flagOf(word))]),
      ))
  );
}

/** Where a test passes if the judge agrees with the label, each miss looks like a rejection. */
export function checkNotAgreement(read: Results, scale: Scale, file: string): void {
  const [rows, names] = [scoredIn(read, scale), namesIn(read)];
  for (const label of names) {
    const labels = new Set(rows.map(({ textAt }) => meaningOf(textAt(label))));
    if (labels.size !== 2 || labels.has("")) continue;
    // Under any other words, two columns may be an answer and its reference.
    const holdsVerdicts = labels.has("accept") && labels.has("reject");
    if (!LABEL.test(keyOf(label)) && (!holdsVerdicts || MAY_BE_SAID.test(keyOf(label)))) continue;
    // The judge's own verdicts agree with any column that always says "ok".
    const isLabel = rows.some(
      ({ textAt, leaning }) => leaning === "accept" && verdictNamed(textAt(label)) === "reject",
    );
    // An assertion's code may name the label, in place of being it.
    const namesLabel = ({ textAt }: Scored): boolean =>
      textAt("target").split(/\W+/).includes(label);
    const isCompared =
      !read.source && (label === "target" || rows.some(namesLabel)) && names.includes(JUDGE_REPLY);
    const said =
      holdsVerdicts && isCompared
        ? JUDGE_REPLY
        : [
            ...names.filter((name) => name !== label && (isLabel || MAY_BE_SAID.test(keyOf(name)))),
            ...(holdsVerdicts ? [GRADED] : []),
          ].find((name) => measuresAgreement(rows, label, name));
    if (said !== undefined) throw agreementError(read, file, said, label);
  }
}

export function agreementError(
  { source }: Results,
  file: string,
  said: string,
  label: string,
): ValidationError {
  const remedy = source
    ? `Name the judge's own column with ${option("scoreColumn")}`
    : "Make each test pass when the judge accepts, whatever the label";
  return new ValidationError(
    `${file}: its scores say whether ${quote(said)} agrees with ${quote(label)}, not whether the judge accepted. ${remedy}.`,
  );
}
