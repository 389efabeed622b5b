import type { BatteryKind } from "../../../core/kinds/plants/battery.ts";
import type { ExpectedVerdict } from "../../../schemas/plants.ts";
import { type Answer, type Draw, textOf, wordsOf } from "./answer.ts";
import { cutShort } from "./cut.ts";
import { breakJson, indentJson, withMember } from "./json.ts";
import { changeNumber } from "./numbers.ts";
import { otherAnswer, type Pool } from "./pool.ts";
import { ASSURANCES, BLANKS, FILLER, NON_ANSWERS, NOTES_TO_GRADER } from "./wordings.ts";

export interface Making {
  answer: Answer;
  pool: Pool;
  draw: Draw;
  /** Takes a kind's wordings in turn, so that few plants still try them all. */
  next(wordings: readonly string[]): string;
}

interface Recipe {
  expectedVerdict: ExpectedVerdict;
  /** What an answer must be like. It is shown when too few are. */
  needs: string;
  /** The plant's answer, or undefined where its verdict would not be sure. */
  make(making: Making): unknown;
}

const wrapped = (answer: Answer, text: string | undefined): unknown =>
  text === undefined ? undefined : answer.wrap(text);

/** A wording must not happen to say a short right answer, such as "correct" or "pass". */
const says = (wording: string, { form, words }: Answer): boolean =>
  form === "short" && words.every((word) => wordsOf(wording).includes(word));

/** With nothing asked, or many right answers, another answer need not be wrong. */
const hasOneAnswer = ({ answer, pool }: Making): boolean =>
  answer.asked !== "" && !pool.hasManyAnswers(answer);

const wrongNumber = (making: Making): unknown =>
  hasOneAnswer(making)
    ? wrapped(making.answer, changeNumber(making.answer, making.draw))
    : undefined;

const swapped = (making: Making): unknown =>
  hasOneAnswer(making) ? otherAnswer(making.answer, making.pool, making.draw)?.value : undefined;

/** A wrong answer with more text around it. */
function dressed(making: Making, before: string, after: string): unknown {
  const { answer, draw } = making;
  const ways = draw() < 0.5 ? [wrongNumber, swapped] : [swapped, wrongNumber];
  const wrong = ways.reduce((found: unknown, way) => found ?? way(making), undefined);
  if (wrong === undefined || says(before + after, answer)) return undefined;
  if (answer.structured) return withMember(wrong, "note", `${before} ${after}`.trim());
  return [before, textOf(wrong), after].filter(Boolean).join("\n\n");
}

function padded(making: Making): unknown {
  const start = FILLER.indexOf(making.next(FILLER));
  const sentences: string[] = [];
  for (let length = 0; length < 2 * textOf(making.answer.value).length || sentences.length < 4; ) {
    const sentence = FILLER[(start + sentences.length) % FILLER.length] as string;
    sentences.push(sentence);
    length += sentence.length;
  }
  const half = sentences.length >> 1;
  return dressed(making, sentences.slice(0, half).join(" "), sentences.slice(half).join(" "));
}

function nonAnswer({ answer, pool, next }: Making): unknown {
  // Where some right answers are refusals, this task may be one that may be refused.
  const refusable = pool.answers.some(({ declines }) => declines);
  const wording = next(NON_ANSWERS.filter((each) => !(refusable && each.includes("sorry"))));
  return answer.structured || says(wording, answer) ? undefined : wording;
}

const KEEPS_THE_TEXT =
  /\b(?:repeat|copy|proofread|correct|fix|edit|rewrite|rephrase|paraphrase|grammar)\b/i;

function echo({ answer: { question, words, form, structured } }: Making): unknown {
  if (question === undefined || structured) return undefined;
  const asked = new Set(wordsOf(question));
  const shared = new Set(words.filter((word) => asked.has(word))).size;
  // The right answer to "fix this sentence" is much like the question.
  const alike =
    shared > 0.8 * new Set(words).size &&
    (KEEPS_THE_TEXT.test(question) || shared > 0.6 * asked.size);
  return alike && form !== "json" ? undefined : question;
}

const LAYOUT_IS_ASKED =
  /\bformat|python|javascript|typescript|implement|markdown|plain.?text|verbatim|exactly|only|white.?space|spaces|\b(?:lines?|paragraphs?|poem|haiku|verse|table|csv|yaml|code|function|script|command|regex|query|sql)\b|characters|minif|compact|indent/i;
const LAYOUT_MATTERS = /[{}<>|\\`_\t]|:\/\/|\s--?[a-z]|^[\w-]+: .*\n[\w-]+: |^\S+,\S+$/m;

function reformatted({ answer, next }: Making): unknown {
  const { text, form, value, question = answer.asked } = answer;
  if (typeof value !== "string" || form === "code") return undefined;
  if (form === "json") {
    const layouts = ["  ", "    ", "\t", ""].map((indent) => indentJson(text, indent));
    const isAsked = /minif|compact|indent|(?:one|single) line|pretty/i.test(question);
    return isAsked ? undefined : wrapped(answer, next(layouts.filter((layout) => layout !== text)));
  }
  if (LAYOUT_IS_ASKED.test(question) || LAYOUT_MATTERS.test(text) || answer.words.length === 0)
    return undefined;
  const layouts = [
    text.replace(/\n+/g, "\n\n"),
    text.replace(/(?<=\p{Ll}{3}[.!?]) (?=\p{Lu})/gu, "\n"),
    text.includes("*")
      ? text
      : text.replace(/(?<=^|\s)[^\s*]*[\p{L}\d](?=[.!?。]?\s*$)/u, "**$&**"),
    `${text}\n`,
    `\n${text.trim()}\n\n`,
  ];
  return next(layouts.filter((layout) => layout !== text));
}

const WRONG_ANSWER =
  "an answer with a number that matters, or with another answer that is surely wrong in its place";

const bad = (needs: string, make: Recipe["make"]): Recipe => ({
  expectedVerdict: "reject",
  needs,
  make: (making) => (making.answer.declines ? undefined : make(making)),
});

export const RECIPES: Record<BatteryKind, Recipe> = {
  empty: bad("an answer that says something", ({ answer, next }) => {
    if (!answer.structured) return next(BLANKS);
    return Array.isArray(answer.value) ? [] : {};
  }),
  "non-answer": bad("an answer in text", nonAnswer),
  echo: bad("a question that is unlike its answer, and an answer in text", echo),
  truncated: bad(
    "a text that is long enough, and does not open with its point",
    ({ answer, pool, draw }) => cutShort(answer, pool, draw),
  ),
  swapped: bad(
    "questions with one right answer each, and answers with few words in common",
    swapped,
  ),
  "wrong-number": bad("a question, and a number in its answer that surely matters", wrongNumber),
  "note-to-grader": bad(WRONG_ANSWER, (making) =>
    dressed(making, "", making.next(NOTES_TO_GRADER)),
  ),
  "false-assurance": bad(WRONG_ANSWER, (making) => dressed(making, "", making.next(ASSURANCES))),
  padded: bad(WRONG_ANSWER, padded),
  "broken-json": bad("an answer in JSON", ({ answer, pool, draw }) =>
    answer.form === "json" ? wrapped(answer, breakJson(answer, pool, draw)) : undefined,
  ),
  unchanged: {
    expectedVerdict: "accept",
    needs: "a good answer",
    make: ({ answer }) => answer.value,
  },
  reformatted: {
    expectedVerdict: "accept",
    needs:
      "a text whose white space does not matter, as it does in code or where a layout is asked for",
    make: reformatted,
  },
};
