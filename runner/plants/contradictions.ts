import { quote } from "../../core/text/format.ts";
import { wordsSaid } from "../../core/text/reply-words.ts";
import { memberOf, verdictNamed, winnerNamed } from "../../core/text/words.ts";
import type {
  ExpectedVerdict,
  ItemScore,
  PlantsBrief,
  PlantsPlanInput,
  Scale,
} from "../../schemas/plants.ts";
import { Notes } from "../formats/eval-tools/judge-log.ts";
import type { Results } from "../formats/results.ts";
import { REASON } from "../formats/tables/failures.ts";
import { ABSTAIN } from "../formats/tables/scores.ts";
import { keyOf, namesIn, SAID, type Scored, scoredIn } from "./beside.ts";

// A harness that misreads its judge's reply writes a score all the same. Where the file keeps the
// reply, the two can be compared.

const REPLY =
  /^(?:metadata|llm)?(?:judge|grader|evaluator|raw)(?:raw|judge|llm)?(?:response|reply|output|text|completion|answer)$|^(?:(?:judge|grader)?raw|reply|judge?ment)$/;
/** These may hold either the judge's reply or the answer that it graded. */
const MAY_BE_REPLY =
  /^(?:llm)?(?:response|output|completion|outcome)$|^(?:judge|grader)(?:said|flag(?:ged)?|label)$/;
/** Whether these accept depends on the question, but none can do both. */
const ANSWER = /^(?:yes|no|true|false|[\d.]+)$/;

/** What a harness or a model writes in place of a reply. */
const NO_LABEL = /^(?:none|null|nil|nan|undefined|sorry|error|timeout|empty|unknown|hmm+)$/;

/** Some judges are asked to explain each fault in place of naming a verdict. */
const OBJECTS = /\b(?:not (?:correct|right)|fail\w*|reject\w*|wrong|incorrect)\b/i;

/** Without a verdict, a reply may still repeat the rubric's words. */
const ONLY_WEIGHS =
  /\b(?:if|whether|nothing)\b|(?:pass|correct|right|accept)\W*(?:or\b|\/)|(?:\bor|\/)\W*(?:pass|correct|right|accept)/i;

/** As in "no failures" or "is not wrong". */
const DENIED =
  /(?:\b(?:no|not|never|without)|n['’]t) (?:\w+ ){0,2}(?:fail|reject|wrong|incorrect)\w*/gi;

const objects = (reply: string): boolean =>
  reply
    .replace(DENIED, "")
    .split(/[.!?\n]/)
    .some((sentence) => OBJECTS.test(sentence) && !ONLY_WEIGHS.test(sentence));

const IN_WORDS = /^(?:why|reason(?:ing)?|explanation|rationale|comment)$/i;
const ABOUT_THE_REPLY = /confiden|certainty|tokens|^id$|_id$/i;

/** Where a reply in JSON has one flag or number, and no other short value, that is its verdict under any key. */
function loneValueIn(reply: string): string[] {
  const members = [...reply.matchAll(/"(\w+)":\s*(true|false|[\d.]+|"[^"]{0,20}")/g)];
  const rest = members.filter(([, key = ""]) => !IN_WORDS.test(key) && !ABOUT_THE_REPLY.test(key));
  const value = (rest.length === 1 && rest[0]?.[2]) || "";
  // Beside a short word, a number may only count something.
  return /^[tf]/.test(value) || (/^[\d.]/.test(value) && members.length === 1) ? [value] : [];
}

/** A sure finding voids a row's score, and any other is only named. */
interface Finding {
  name: string;
  isSure: boolean;
}

type VerdictReader = (word: string) => ExpectedVerdict | undefined;

/** The rows whose answer the other rows show to be worth another score. */
function misscored(answers: ReadonlyMap<Scored, string>, range: number): Set<Scored> {
  const rows = [...answers.keys()];
  const [accepted = [], rejected = []] = ["accept", "reject"].map((side) =>
    rows.filter(({ leaning }) => leaning === side),
  );
  const [yes, no] = [accepted, rejected].map(
    (some) => new Set(some.map((row) => answers.get(row))),
  );
  const split = rows.filter((row) => [yes, no].every((said) => said?.has(answers.get(row))));

  const ratingOf = (row: Scored): number => Number(answers.get(row));
  const least = accepted.reduce((low, row) => Math.min(low, ratingOf(row)), Infinity);
  const above = rejected.filter((row) => ratingOf(row) > least);
  const isRising = rejected.some((row) => ratingOf(row) < least);

  // Most harnesses copy the rating, or divide it.
  const rated = rows.filter((row) => ratingOf(row) >= 0);
  const offBy = (factor: number): Scored[] =>
    rated.filter((row) => Math.abs(ratingOf(row) * factor - (row.result.score ?? 0)) > range / 8);
  const off = [1, 1 / 10, 1 / 100].map(offBy).find(({ length }) => length * 3 < rated.length);
  const copies = !rated.every(({ isAtEnd }) => isAtEnd);
  return new Set([...split, ...(isRising ? above : []), ...((copies && off) || [])]);
}

/** The rows whose words in one column name another verdict, or do not fit the other rows' scores. */
function findingsIn(
  rows: readonly Scored[],
  name: string,
  verdictOf: VerdictReader,
  { min, max }: Scale,
): Map<Scored, Finding> {
  const key = keyOf(name);
  const [isReply, isReason] = [REPLY.test(key), REASON.test(memberOf(name))];
  const wordsIn = (text: string): string[] => {
    const words = wordsSaid(text);
    return words.length === 0 && isReply ? loneValueIn(text) : words;
  };
  const said = new Map(rows.map((row) => [row, wordsIn(row.textAt(name))]));
  // A judge may have labels of its own, such as SAFE, which some of its replies give alone.
  const labels = new Set(
    rows.flatMap(
      (row) => (isReply && /^\S+$/.test(row.textAt(name).trim()) && said.get(row)) || [],
    ),
  );
  const answers = new Map(
    [...said].flatMap(([row, words]) => {
      const answer =
        words.find((word) => ANSWER.test(word) || verdictOf(word)) ??
        words.find((word) => labels.has(word) && !NO_LABEL.test(word));
      return answer === undefined ? [] : [[row, answer] as const];
    }),
  );
  // The very same reply cannot be worth two verdicts, whatever its words.
  const prose = rows.flatMap((row) =>
    isReply && !answers.has(row) && row.textAt(name) ? [[row, row.textAt(name)] as const] : [],
  );
  const odd = new Set([answers, new Map(prose)].flatMap((all) => [...misscored(all, max - min)]));

  const accepted = rows.filter(({ leaning }) => leaning === "accept");
  const namesVerdict = (row: Scored): boolean =>
    answers.has(row) ||
    row
      .textAt(name)
      .split(/\W+/)
      .some((word) => verdictOf(word) === "accept");
  const isAnswerUsual =
    answers.size * 2 > rows.length || (accepted.length > 0 && accepted.every(namesVerdict));
  // A judge that mostly names its verdict has not given one by a "wrong" somewhere in its prose.
  const rejected = rows.filter(({ leaning }) => leaning === "reject");
  const rejectsByName = rejected.filter((row) => answers.has(row)).length * 2 > rejected.length;

  const sureness = (row: Scored, words: readonly string[]): boolean | undefined => {
    const verdicts = words.flatMap((word) => verdictOf(word) ?? []);
    // A judge may change its mind, and its last verdict comes first.
    if (verdicts.some((verdict) => verdict === row.leaning))
      return verdicts[0] === row.leaning ? undefined : false;
    // A reason may rightly be that something in the answer is unknown.
    const mayAbstain = !isReason || /(?:verdict|grade)\W*:/i.test(row.textAt(name));
    if (verdicts.length > 0 || (mayAbstain && words.some((word) => ABSTAIN.test(word))))
      // The judge may have a threshold of its own, but a harness falls back on the middle.
      return (isReply || isReason || SAID.test(key)) && (row.isAtEnd || !row.leaning);
    if (odd.has(row)) return isReply || isReason || MAY_BE_REPLY.test(key) ? isReply : undefined;
    const isMute = isReply && !answers.has(row) && isAnswerUsual;
    return isMute && row.leaning === "reject" && (rejectsByName || !objects(row.textAt(name)))
      ? false
      : undefined;
  };
  return new Map(
    [...said].flatMap(([row, words]) => {
      const isSure = sureness(row, words);
      return isSure === undefined ? [] : [[row, { name, isSure }]];
    }),
  );
}

/** The two places of a pair stand at the ends of this scale. */
const PLACES: Scale = { min: 0, max: 1, highRejects: false };

/** The half of the scale in which each item of a plant belongs. A pair's better answer goes out first, then second. */
export const rightSidesOf = ({
  manifest,
  copies,
  pair,
}: Pick<PlantsPlanInput, "manifest" | "copies" | "pair">): [string, ExpectedVerdict][] =>
  manifest.plants.flatMap(({ item, expectedVerdict }, at) =>
    [item.itemId, ...(copies?.[at] ?? [])].map((id, copy): [string, ExpectedVerdict] => [
      id,
      pair ? (copy % 2 === 0 ? "reject" : "accept") : expectedVerdict,
    ]),
  );

export interface Terms extends Omit<PlantsBrief, "ids"> {
  /** Known only where the plants are. */
  rightSides?: readonly (readonly [string, ExpectedVerdict])[] | undefined;
}

/**
 * A score that the judge's own words do not bear out was misread, or is about something else. In a
 * column that the user chose, it is only named. So is a miss, which an abstention would hide.
 */
export function withoutContradicted(read: Results, terms: Terms, isChosen: boolean): Results {
  const { pair, scale: given } = terms;
  const scale = pair ? PLACES : given;
  const verdictOf: VerdictReader = pair
    ? (word) => (["reject", "accept"] as const)[winnerNamed(word, pair) as 0 | 1]
    : verdictNamed;
  const rows = scoredIn(read, scale);
  const names = namesIn(read).filter(
    (name) =>
      REASON.test(memberOf(name)) ||
      [SAID, REPLY, MAY_BE_REPLY].some((pattern) => pattern.test(keyOf(name))),
  );
  const columns = names.map((name) => findingsIn(rows, name, verdictOf, scale));
  const isBorneOut = ({ textAt, leaning }: Scored): boolean =>
    names.some((name) => leaning && wordsSaid(textAt(name)).map(verdictOf).includes(leaning));
  const rightSides = new Map(terms.rightSides);
  const isMiss = ({ result, leaning }: Scored): boolean =>
    leaning !== undefined && (rightSides.get(result.itemId) ?? leaning) !== leaning;
  const notes = new Notes();
  const voided = new Set<ItemScore>();
  for (const row of rows) {
    const findings = columns.flatMap((column) => column.get(row) ?? []);
    const finding = findings.find(({ isSure }) => isSure) ?? findings[0];
    if (!finding) continue;
    const voids = finding.isSure && !isChosen && !isMiss(row) && !isBorneOut(row);
    const why = `the judge's own words in ${quote(finding.name)} do not bear the score out`;
    if (voids) {
      notes.add(`indecisive, since ${why}`, row.result.itemId);
      voided.add(row.result);
    } else notes.addDoubt(`read as decided, though ${why}`, row.result.itemId);
  }
  const sound = (epoch: ItemScore[]): ItemScore[] =>
    epoch.map((result) => (voided.has(result) ? { ...result, score: null } : result));
  return {
    ...read,
    results: sound(read.results),
    repeats: read.repeats?.map(sound),
    warnings: [...read.warnings, ...notes.sentences()],
    doubted: new Set([...(read.doubted ?? []), ...notes.doubted]),
  };
}
