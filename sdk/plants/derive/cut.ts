import { type Answer, type Draw, stemOf, WORD } from "./answer.ts";
import { labelOf, type Pool } from "./pool.ts";

const LEAST_WORDS = 8;
const LEAST_KEPT = 3;

/** How much of the text could be kept without giving the answer away. */
function safeLength(answer: Answer, pool: Pool): number {
  const { text, form, words, askedWords } = answer;
  const before = (pattern: RegExp): number => pattern.exec(text)?.index ?? text.length;
  if (form === "json") return text.length;
  // What follows the first function or block may be only tests or explanation.
  if (form === "code") {
    const body = /```.*\n/.exec(text);
    const from = body ? body.index + body[0].length : 0;
    const end = text.slice(from).search(/\breturn\b.*|```|\n\n(?=\S)|;\s*$/m);
    return end < 0 ? text.length * 0.4 : from + end * 0.8;
  }
  const found = [...text.matchAll(WORD)];
  const result = words.at(-1) as string;
  if (/^\d/.test(result) && /[:=：#]\W*[\d.,]+\W*$/.test(text))
    return found.find(([word]) => stemOf(word) === result)?.index ?? 0;

  // The answer may come first, so only words that say nothing new are kept.
  const label = labelOf(answer);
  if (label !== undefined && !pool.template.has(label)) return 0;
  const news = found.find(([word], at) => {
    const isName = at === 0 || /^[\p{Lu}\d]/u.test(word);
    return isName && !pool.isCommon(stemOf(word)) && (at === 0 || !askedWords.has(stemOf(word)));
  });
  return Math.min(
    news?.index ?? text.length,
    before(/(?<=\b(?:is|are|was|were)) /),
    before(/[.,;:!?]\s|[。，、！？\n]/) * 0.6,
  );
}

/** The answer's own beginning, cut between two words of one sentence before the half. */
export function cutShort(answer: Answer, pool: Pool, draw: Draw): string | undefined {
  const { text, form } = answer;
  const found = [...text.matchAll(WORD)];
  if (answer.structured || found.length < (form === "json" ? LEAST_KEPT + 1 : LEAST_WORDS))
    return undefined;
  const limit = Math.min(safeLength(answer, pool), text.length * (0.35 + draw() * 0.1));
  const ends = found.map((word) => word.index + word[0].length);
  const midSentence = form === "prose" ? /^ ?[\p{L}\d]/u : /^(?![ \t]*(?:[;\n]|$))/;
  const end = ends.findLast(
    (at, index) =>
      at <= limit &&
      index + 1 >= (form === "json" ? 1 : LEAST_KEPT) &&
      midSentence.test(text.slice(at, at + 8)),
  );
  return end === undefined ? undefined : text.slice(0, end);
}
