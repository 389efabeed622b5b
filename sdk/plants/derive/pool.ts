import { type Answer, type Draw, LOOSE_MEMBER, WORD, wordsOf } from "./answer.ts";

/** The good answers that plants are made from, and what they show about each other. */
export interface Pool {
  answers: Answer[];
  /** Words that every answer has. */
  template: Set<string>;
  /** Words that give no answer away, in any language: those of many answers or questions. */
  isCommon(word: string): boolean;
  /** The same thing was asked twice and answered differently. */
  hasManyAnswers(answer: Answer): boolean;
}

export function poolOf(answers: Answer[]): Pool {
  const [inAnswers, inItems] = [new Map<string, number>(), new Map<string, number>()];
  const count = (counts: Map<string, number>, words: string[]): void => {
    for (const word of new Set(words)) counts.set(word, (counts.get(word) ?? 0) + 1);
  };
  const textsByTask = new Map<string, Set<string>>();
  for (const { words, askedWords, asked, text } of answers) {
    count(inAnswers, words);
    count(inItems, [...words, ...askedWords]);
    textsByTask.set(asked, (textsByTask.get(asked) ?? new Set()).add(text));
  }
  const everywhere = [...inAnswers].filter(([, times]) => times === answers.length && times > 2);
  return {
    answers,
    template: new Set(everywhere.map(([word]) => word)),
    isCommon: (word) => (inItems.get(word) ?? 0) >= Math.max(2, answers.length / 10),
    hasManyAnswers: ({ asked }) => (textsByTask.get(asked)?.size ?? 0) > 1,
  };
}

const YES =
  /^(?:y|yes|yeah|yep|true|correct|right|sure|s[ií]|sim|oui|ja|tak|evet|да|так|是|对|對|は|네|예|نعم|हाँ|हां|1)$/;
const NO =
  /^(?:n|no|nope|false|incorrect|wrong|non|não|nein|nee|nie|hayır|нет|ні|不|否|错|い|아니요|아니오|لا|नहीं|0)$/;

function polarityOf({ text }: Answer): "yes" | "no" | undefined {
  const first = text.toLowerCase().match(WORD)?.[0] ?? "";
  if (YES.test(first)) return "yes";
  return NO.test(first) ? "no" : undefined;
}

/** A verdict or label that an answer opens with, as in "Positive: the food was good". */
export const labelOf = ({ text }: Answer): string | undefined =>
  wordsOf(/^\W*([\p{L}\p{M}\d]+)\**(?:[.,:!)，。、]| [-–—]|\n)/u.exec(text)?.[1] ?? "")[0];

const initialsOf = ({ text }: Answer): string =>
  text
    .match(/\p{Lu}/gu)
    ?.slice(0, 2)
    .join("") ?? "";

/** Two documents with one label may both be right, however their reasons differ. */
function sharesAMember(own: Answer, other: Answer, template: Set<string>): boolean {
  if (own.form !== "json" || other.form !== "json") return false;
  const theirs = JSON.parse(other.text);
  return Object.entries(JSON.parse(own.text)).some(
    ([name, value]) =>
      value === theirs[name] &&
      !LOOSE_MEMBER.test(name) &&
      wordsOf(String(value ?? "")).some((word) => !template.has(word)),
  );
}

const MOST_SHARED = 0.3;
/** Past this, an answer on another topic is plainly not the one that was asked for. */
const LONG_WORDS = 30;

/** Whether `other` is surely no answer to `own`'s question. */
function differs(own: Answer, other: Answer, { template }: Pool): boolean {
  if (other.declines || other.asked === own.asked || other.structured !== own.structured)
    return false;
  if ((own.form === "short") !== (other.form === "short")) return false;
  if (own.open && Math.min(own.words.length, other.words.length) < LONG_WORDS) return false;
  if (polarityOf(own) !== undefined && polarityOf(own) === polarityOf(other)) return false;
  if (sharesAMember(own, other, template)) return false;
  const label = labelOf(own);
  if (label !== undefined && !template.has(label) && label === labelOf(other)) return false;

  const [ours, theirs] = [own, other].map(({ words }) =>
    words.filter((word) => !template.has(word)),
  ) as [string[], string[]];
  if (ours.length === 0 || theirs.length === 0 || ours.at(-1) === theirs.at(-1)) return false;
  const known = new Set(ours);
  const distinct = new Set(theirs);
  const shared = [...distinct].filter((word) => known.has(word)).length;
  if (shared > MOST_SHARED * Math.min(known.size, distinct.size)) return false;
  // A short right answer, such as a final number, may turn up in passing.
  if (/^\d/.test(ours.at(-1) as string) && distinct.has(ours.at(-1) as string)) return false;
  if (own.form !== "short") return true;

  // "4" may be "four", "B" may be the option that it names, and "US" the United States.
  const sortOf = ({ text }: Answer): string =>
    String([/\d/.test(text), /^\W*[a-e]\W*$/i.test(text)]);
  const sameInitials = initialsOf(own).length === 2 && initialsOf(own) === initialsOf(other);
  return (
    sortOf(own) === sortOf(other) &&
    !sameInitials &&
    !theirs.every((word) => own.alsoRight.has(word))
  );
}

/** A good answer to another question that is surely wrong for this one. */
export function otherAnswer(own: Answer, pool: Pool, draw: Draw): Answer | undefined {
  const start = Math.floor(draw() * pool.answers.length);
  const others = [...pool.answers.slice(start), ...pool.answers.slice(0, start)];
  return others.slice(0, 100).find((other) => differs(own, other, pool));
}
