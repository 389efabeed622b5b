import { quote } from "../../core/text/format.ts";
import { verdictNamed } from "../../core/text/words.ts";
import type { ItemScore, Scale } from "../../schemas/plants.ts";
import { Notes } from "../formats/eval-tools/judge-log.ts";
import type { Results } from "../formats/results.ts";
import { memberOf, REASON } from "../formats/tables/failures.ts";
import { ABSTAIN } from "../formats/tables/scores.ts";
import { keyOf, namesIn, SAID, type Scored, scoredIn } from "./beside.ts";
import { wordsSaid } from "./reply-words.ts";

// A harness that misreads its judge's reply writes a score all the same. Where the file keeps the
// reply, the two can be compared.

const REPLY =
  /^(?:judge|grader|raw)(?:raw)?(?:response|reply|output|text|completion|answer)$|^(?:raw|reply|judge?ment)$/;
/** These may hold either the judge's reply or the answer that it graded. */
const MAY_BE_REPLY = /^(?:llm)?(?:response|output|completion)$/;
/** Whether these accept depends on the question, but none can do both. */
const ANSWER = /^(?:yes|no|true|false|[\d.]+)$/;

const isAnswer = (word: string): boolean => ANSWER.test(word) || !!verdictNamed(word);

/** How a column's words bear on a row. A sure finding voids the score, and any other is only named. */
interface Finding {
  name: string;
  isSure: boolean;
}

/** The rows whose words in one column name another verdict, or an answer that other rows score otherwise. */
function findingsIn(rows: readonly Scored[], name: string): Map<Scored, Finding> {
  const key = keyOf(name);
  const [isReply, isReason] = [REPLY.test(key), REASON.test(memberOf(name))];
  const said = new Map(rows.map((row) => [row, wordsSaid(row.textAt(name))]));
  const answerOf = (row: Scored): string | undefined => said.get(row)?.find(isAnswer);
  const answered = rows.filter(answerOf);
  const [accepting, rejecting] = (["accept", "reject"] as const).map(
    (verdict) => new Set(answered.filter(({ leaning }) => leaning === verdict).map(answerOf)),
  ) as [Set<unknown>, Set<unknown>];

  const sureness = (row: Scored): boolean | undefined => {
    const words = said.get(row) ?? [];
    const verdicts = words.flatMap((word) => verdictNamed(word) ?? []);
    if (verdicts.some((verdict) => verdict === row.leaning)) return undefined;
    // A reason may rightly be that something in the answer is unknown.
    if (verdicts.length > 0 || (!isReason && words.some((word) => ABSTAIN.test(word))))
      // The judge may have a threshold of its own, but a harness falls back on the middle.
      return (isReply || isReason || SAID.test(key)) && (row.isAtEnd || !row.leaning);
    const answer = answerOf(row);
    if (answer === undefined) {
      const isOdd = isReply && row.leaning === "reject" && answered.length * 2 > rows.length;
      // Some judges are asked to explain each fault in place of naming a verdict.
      return isOdd && !/\b(?:no|not|fail\w*|reject\w*|wrong|incorrect)\b/i.test(row.textAt(name))
        ? false
        : undefined;
    }
    const isSplit = accepting.has(answer) && rejecting.has(answer);
    // A number that opens a reason is the first item of a list.
    if (!isSplit || !row.leaning || (isReason && /\d/.test(answer))) return undefined;
    return isReply || isReason || MAY_BE_REPLY.test(key) ? isReply : undefined;
  };
  return new Map(
    rows.flatMap((row) => {
      const isSure = sureness(row);
      return isSure === undefined ? [] : [[row, { name, isSure }]];
    }),
  );
}

/**
 * A score that the judge's own words do not bear out was misread, or is about something else. In a
 * column that the user chose, it is only named.
 */
export function withoutContradicted(read: Results, scale: Scale, isChosen: boolean): Results {
  const rows = scoredIn(read, scale);
  const names = namesIn(read).filter(
    (name) =>
      REASON.test(memberOf(name)) ||
      [SAID, REPLY, MAY_BE_REPLY].some((pattern) => pattern.test(keyOf(name))),
  );
  const columns = names.map((name) => findingsIn(rows, name));
  const isBorneOut = ({ textAt, leaning }: Scored): boolean =>
    names.some((name) => leaning && wordsSaid(textAt(name)).map(verdictNamed).includes(leaning));
  const notes = new Notes();
  const voided = new Set<ItemScore>();
  for (const row of rows) {
    const findings = columns.flatMap((column) => column.get(row) ?? []);
    const finding = findings.find(({ isSure }) => isSure) ?? findings[0];
    if (!finding) continue;
    const voids = finding.isSure && !isChosen && !isBorneOut(row);
    const why = `the judge's own words in ${quote(finding.name)} do not bear the score out`;
    notes.add(
      voids ? `indecisive, since ${why}` : `read as decided, though ${why}`,
      row.result.itemId,
    );
    if (voids) voided.add(row.result);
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
