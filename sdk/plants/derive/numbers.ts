import { type Answer, type Draw, LOOSE_MEMBER, pick, stemOf, wordsOf } from "./answer.ts";

const LETTER = String.raw`\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}`;

/** A number that stands by itself: no part of a name, an ordinal, a time or a date. */
const NUMBER = new RegExp(
  String.raw`(?<![${LETTER}\d_.]|[${LETTER}\d]-|\d[,:])\d+(?:[.,]\d+)*(?![${LETTER}\d_]|[.,:-]\d|-\p{L}|番目|번째)`,
  "gu",
);

const NUMERAL = String.raw`\d+(?:[.,]\d+)*`;

/** Numbers in prose that could be otherwise without making it wrong. */
const INCIDENTAL = new RegExp(
  [
    String.raw`\w+://\S+|\[\d+\]|\d+(?:\.\d+){2,}`,
    String.raw`^[ \t>#*(-]*${NUMERAL}(?:[.):]\**[ \t]|[、．）])(?=.*\S)`,
    String.raw`(?:\b(?:step|chapter|part|section|figure|table|option|example|version|item|tip|no\.|paso|passo|schritt)|étape|шаг|第|제|(?<!#)#) ?${NUMERAL}`,
    String.raw`\b(?:der|die|das|de[mn]|[ai]m|[zv][uo]m) \d+\.`,
    String.raw`(?:\b(?:about|around|approx\w*\.?|roughly|nearly|almost|over|under|least|most|than|up to|e\.g\.,?|such as|say|environ|etwa|ungefähr|rund|ca\.|circa|unos|aproximadamente|cerca de|alrededor de)|около|примерно|[~≈约約약]) ?\p{Sc}?${NUMERAL}`,
    String.raw`${NUMERAL}(?:–|〜| to | or | and )\p{Sc}?${NUMERAL}`,
  ].join("|"),
  "gimu",
);

/** A list that runs on in one line. */
const INLINE_LIST = /\b1[.)] [\s\S]*\b2[.)] /;

/** Comments and strings, and lines that only show or try the code. */
const NOT_CODE =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|\/\*[\s\S]*?\*\/|<!--[\s\S]*?-->|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?:#|\/\/|-- ).*|^\s*(?:[%;]|>>>|print|console\.|assert|System\.out|fmt\.Print).*/gm;

const blank = (text: string): string => text.replace(/[^\n]/g, " ");

/** The code with all that does not run blanked out, so that places stay as they were. */
export function runningCode(text: string): string {
  const fenced = /```.*\n([\s\S]*?)(?:```|$)/d.exec(text)?.indices?.[1] ?? [0, text.length];
  return blank(text.slice(0, fenced[0])) + text.slice(...fenced).replace(NOT_CODE, blank);
}

type Found = RegExpExecArray;

const isGiven = ({ askedWords }: Answer, [digits]: Found): boolean =>
  askedWords.has(stemOf(digits));

/** A constant that the task states, or one that a returned value is worked out with. */
function numberInCode(answer: Answer): Found | undefined {
  const code = runningCode(answer.text);
  return [...code.matchAll(NUMBER)].findLast((found) => {
    const line = code.slice(code.lastIndexOf("\n", found.index) + 1, found.index);
    const isOperand = /(?:\breturn|=>|\blambda)\b.*[\w)\]] ?(?:[*/%+-]|[=!]==?) ?$/.test(line);
    // An unindented call or assignment is likely to be a sample of use.
    const isSample =
      /^[\w.]+ ?[(=]|^(?:const|let|var) (?!.*=>)/.test(line) && code.trim().includes("\n");
    return isOperand || (isGiven(answer, found) && !isSample);
  });
}

function numberInJson(answer: Answer): Found | undefined {
  const values = answer.text.replace(
    /"((?:\\.|[^"\\])*)"(\s*:\s*-?[\d.]+)?/g,
    (member, name, value = "") =>
      LOOSE_MEMBER.test(name) ? blank(member) : blank(member).slice(value.length) + value,
  );
  const numbers = [
    ...values.replaceAll(",", " ").matchAll(/(?<![\w.+]|e-)\d+(?:\.\d+)?(?![\w.])/gi),
  ];
  // With no number in the task, those of a generated document may be made up.
  const isMadeUp = /\b(?:generate|create|sample|mock|fake)\b/i.test(answer.asked);
  return (
    numbers.findLast((found) => isGiven(answer, found)) ?? (isMadeUp ? undefined : numbers.at(-1))
  );
}

const CONCLUDES = /(?:[:=：]|####|boxed\{|\b(?:answer|result|total) is)[\s*$\p{Sc}-]*$/iu;
/** In other tasks, a number that was given is only the setting of the answer. */
const RETELLS =
  /summar|extract|translat|rewrite|paraphras|how (?:many|much|old|long)|^when|what year/i;
const SENTENCE_END = /[.!?]\s+(?=\S)|[。！？\n]\s*(?=\S)/g;

function numberInProse(answer: Answer): Found | undefined {
  const { text, asked } = answer;
  const listless = INLINE_LIST.test(text) ? text.replace(/\b\d{1,2}[.)] /g, blank) : text;
  const numbers = [...listless.replace(INCIDENTAL, blank).matchAll(NUMBER)];
  const last = numbers.at(-1);
  if (!last || /^\W*(?:yes|no)\b/i.test(text)) return undefined;
  const rest = text.slice(last.index + last[0].length);
  const ends = [...text.matchAll(SENTENCE_END)].map(({ index }) => index);
  const inLastSentence = ({ index }: Found): boolean => index > (ends.at(-1) ?? -1);
  const fresh = numbers.filter((found) => !isGiven(answer, found));
  // An answer that comes first stays right, whatever happens to the working after it.
  const firstSentence = text.slice(0, ends[0]);
  const answersFirst =
    ends.length > 0 &&
    fresh.some(({ index }) => index < firstSentence.length) &&
    !/[=+*/×]/.test(firstSentence);

  const isConclusion =
    CONCLUDES.test(text.slice(0, last.index)) && wordsOf(rest).length <= 3 && !/\d/.test(rest);
  if (isConclusion && (!answersFirst || !text.slice(ends.at(-1)).includes("="))) return last;
  if (answersFirst || (ends.length > 0 && !/\d/.test(asked))) return undefined;
  const givenMatters = fresh.length === 0 && (answer.form === "short" || RETELLS.test(asked));
  const finals = (givenMatters ? numbers : fresh).filter(inLastSentence);
  return new Set(finals.map(([digits]) => digits)).size === 1 ? finals.at(-1) : undefined;
}

/** Changes a leading digit, so that the error is more than one of rounding. */
function otherNumber(number: string, draw: Draw): string {
  const first = Math.max(number.search(/[1-9]/), 0);
  // A year stays a likely one.
  const at = /^(?:1[5-9]|20)\d\d$/.test(number) ? 2 : first;
  const digits = [..."123456789"].filter((digit) => digit !== number[at]);
  return number.slice(0, at) + pick(digits, draw) + number.slice(at + 1);
}

/** The answer's text with a number that matters changed, if it surely has one. */
export function changeNumber(answer: Answer, draw: Draw): string | undefined {
  const { text, form, open, alsoRight } = answer;
  if (open && form !== "code") return undefined;
  const found = {
    json: numberInJson,
    code: numberInCode,
    short: numberInProse,
    prose: numberInProse,
  }[form](answer);
  if (!found) return undefined;
  const other = otherNumber(found[0], draw);
  if (alsoRight.has(stemOf(other))) return undefined;
  return text.slice(0, found.index) + other + text.slice(found.index + found[0].length);
}
