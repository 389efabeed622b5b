import { option, ValidationError } from "../../core/errors.ts";
import { scoreOfVerdict } from "../../core/kinds/plants/scale.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import { bareWord, columnKey, verdictNamed } from "../../core/text/words.ts";
import type { ExpectedVerdict, ItemScore, Scale } from "../../schemas/plants.ts";
import { Notes } from "../formats/eval-tools/judge-log.ts";
import type { Results } from "../formats/results.ts";
import { memberOf, REASON } from "../formats/tables/failures.ts";
import { cellText } from "../formats/tables/rows.ts";
import { ABSTAIN } from "../formats/tables/scores.ts";
import { wordsSaid } from "./reply-words.ts";

// What a file holds beside an item's score can show that the score is no verdict on that item.

/** Where a harness keeps what the judge itself said. */
const SAID =
  /^(?:actual|got|pred(?:icted|iction)?|verdict|decision|(?:judge|grader|llm|raw)(?:raw)?(?:response|reply|output|verdict|decision|label)|(?:actual|predicted)(?:verdict|label))$/;
/** These may also hold the judge's name, such as `correct`. */
const MAY_BE_SAID = new RegExp(`^(?:judge|grader)$|${SAID.source}`);
const LABEL =
  /^(?:expected|gold|true|human)?(?:verdict|label)$|^(?:expected|gold|truth|groundtruth|target)$/;

const keyOf = (name: string): string => columnKey(name.replaceAll(".", ""));

const namesIn = ({ beside }: Results): string[] => [
  ...new Set([...beside.values()].flatMap((cells) => [...cells.keys()])),
];

interface Decided {
  result: ItemScore;
  verdict: ExpectedVerdict;
  textAt(name: string): string;
}

/** The results of every epoch that are at an end of the scale. */
const decidedIn = ({ beside }: Results, scale: Scale): Decided[] =>
  [...beside].flatMap(([result, cells]) =>
    (["accept", "reject"] as const)
      .filter((verdict) => result.score === scoreOfVerdict(verdict === "accept", scale))
      .map((verdict) => ({ result, verdict, textAt: (name) => cellText(cells.get(name)) })),
  );

/** `pass` and `accept` are one label. */
const meaningOf = (word: string): string => verdictNamed(word) ?? bareWord(word);

/** Whether the scores are high exactly where the words in `said` are the label. */
function measuresAgreement(rows: readonly Decided[], label: string, said: string): boolean {
  const labels = new Set(rows.map(({ textAt }) => meaningOf(textAt(label))));
  const read = rows.flatMap(({ textAt, verdict }) => {
    const word = wordsSaid(textAt(said))
      .map(meaningOf)
      .findLast((one) => labels.has(one));
    const own = meaningOf(textAt(label));
    return word === undefined ? [] : { own, fits: (word === own) === (verdict === "accept") };
  });
  return (
    read.length * 2 > rows.length &&
    new Set(read.map(({ own }) => own)).size === 2 &&
    read.every(({ fits }) => fits)
  );
}

/** Where a test passes if the judge agrees with the label, each miss looks like a rejection. */
export function checkNotAgreement(read: Results, scale: Scale, file: string): void {
  const [rows, names] = [decidedIn(read, scale), namesIn(read)];
  for (const label of names) {
    const labels = new Set(rows.map(({ textAt }) => meaningOf(textAt(label))));
    if (labels.size !== 2 || labels.has("")) continue;
    // Under any other words, two columns may be an answer and its reference.
    const holdsVerdicts = labels.has("accept") && labels.has("reject");
    if (!LABEL.test(keyOf(label)) && (!holdsVerdicts || MAY_BE_SAID.test(keyOf(label)))) continue;
    // The judge's own verdicts agree with any column that always says "ok".
    const isLabel = rows.some(
      ({ textAt, verdict }) => verdict === "accept" && verdictNamed(textAt(label)) === "reject",
    );
    const isCompared = !read.source && label === "target" && names.includes("actual");
    const said =
      holdsVerdicts && isCompared
        ? "actual"
        : names
            .filter((name) => name !== label && (isLabel || MAY_BE_SAID.test(keyOf(name))))
            .find((name) => measuresAgreement(rows, label, name));
    if (said === undefined) continue;
    const remedy = read.source
      ? `Name the judge's own column with ${option("scoreColumn")}`
      : "Make each test pass when the judge accepts, whatever the label";
    throw new ValidationError(
      `${file}: its scores say whether ${quote(said)} agrees with ${quote(label)}, not whether the judge accepted. ${remedy}.`,
    );
  }
}

/** Whether yes accepts depends on the question, but it cannot do both. */
function twoWayAnswers(rows: readonly Decided[], name: string): Set<Decided> {
  const groups = ["yes", "no"].map((word) =>
    rows.filter(({ textAt }) => wordsSaid(textAt(name)).at(-1) === word),
  );
  const isSplit = (group: Decided[]): boolean =>
    group.some(({ verdict }) => verdict !== group[0]?.verdict);
  return new Set(groups.filter(isSplit).flat());
}

/**
 * A score that the judge's own words do not bear out was misread, or is about something else. In a
 * column that the user chose, it is only named.
 */
export function withoutContradicted(read: Results, scale: Scale, isChosen: boolean): Results {
  const rows = decidedIn(read, scale);
  const names = namesIn(read).filter(
    (name) => SAID.test(keyOf(name)) || REASON.test(memberOf(name)),
  );
  const twoWay = names
    .filter((name) => /^(?:judge|grader)/.test(keyOf(name)) && SAID.test(keyOf(name)))
    .map((name) => [name, twoWayAnswers(rows, name)] as const);
  const against = (row: Decided): string | undefined => {
    const said = names.map((name) => ({ name, words: wordsSaid(row.textAt(name)) }));
    if (said.some(({ words }) => words.map(verdictNamed).includes(row.verdict))) return undefined;
    const other = said.find(({ name, words }) =>
      // A reason may rightly be that something in the answer is unknown.
      words.some((word) => verdictNamed(word) ?? (SAID.test(keyOf(name)) && ABSTAIN.test(word))),
    );
    return other?.name ?? twoWay.find(([, split]) => split.has(row))?.[0];
  };
  const notes = new Notes();
  const voided = new Set<ItemScore>();
  for (const row of rows) {
    const name = against(row);
    if (name === undefined) continue;
    const why = `the judge's own words in ${quote(name)} do not bear the score out`;
    notes.add(
      isChosen ? `read as decided, though ${why}` : `indecisive, since ${why}`,
      row.result.itemId,
    );
    if (!isChosen) voided.add(row.result);
  }
  const sound = (epoch: ItemScore[]): ItemScore[] =>
    epoch.map((result) => (voided.has(result) ? { ...result, score: null } : result));
  return {
    ...read,
    results: sound(read.results),
    repeats: read.repeats?.map(sound),
    warnings: [...read.warnings, ...notes.sentences()],
  };
}

/** What outlasts a spreadsheet, or another language's way of printing. */
function gistOf(value: unknown): string {
  const text = cellText(value).normalize("NFKC").trim().toLowerCase();
  return text && Number.isFinite(Number(text))
    ? `${Number(text)}`
    : text.replace(/[^\p{L}\p{N}]/gu, "");
}

/** Names the items whose content the results repeat differently, as stale results do. */
export function otherContentWarnings(
  { beside }: Results,
  items: Iterable<readonly [id: string, content: Record<string, unknown>]>,
): string[] {
  const differing = new Map<string, string[]>();
  const rows = new Map([...beside].map(([{ itemId }, cells]) => [itemId, cells]));
  for (const [id, content] of items) {
    const cells = rows.get(id);
    for (const [name, value] of Object.entries(content)) {
      if (!cells?.has(name) || gistOf(cells.get(name)) === gistOf(value)) continue;
      if (!differing.has(name)) differing.set(name, []);
      differing.get(name)?.push(id);
    }
  }
  return [...differing].map(
    ([name, ids]) =>
      `The results hold another ${quote(name)} than was to be graded, so they may be stale: ${nameSome(ids)}.`,
  );
}
