import { columnKey } from "../../../core/text/words.ts";
import type { WorkItem } from "../blind.ts";

/** What must be known of a good answer before it can safely be spoiled. */
export interface Answer {
  item: WorkItem;
  value: unknown;
  /** For JSON, without its code fence. */
  text: string;
  form: "json" | "code" | "short" | "prose";
  /** The field holds an object or a list, so a plant must too. */
  structured: boolean;
  /** Turns a text into a value of the answer's own sort. */
  wrap(text: string): unknown;
  words: string[];
  question: string | undefined;
  /** The question, or failing that every other field. */
  asked: string;
  askedWords: Set<string>;
  /** The words of fields that hold other right answers. */
  alsoRight: Set<string>;
  /** It refuses or finds nothing, so that saying less may be just as right. */
  declines: boolean;
  /** Many answers would do. */
  open: boolean;
}

export type Draw = () => number;

export const pick = <T>(choices: readonly T[], draw: Draw): T | undefined =>
  choices[Math.floor(draw() * choices.length)];

export const textOf = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value ?? undefined) ?? "");

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;

/** A number, a word, or one character of a script that has no spaces. */
export const WORD = new RegExp(
  String.raw`\d+(?:[.,]\d+)*|[${UNSPACED}]\p{M}*|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`,
  "gu",
);

/** One spelling for `Café` and `cafés`, and for `1,000.0` and `1000`. */
export function stemOf(word: string): string {
  const number = Number(word.replace(/,(?=\d{3}\b)/g, "").replace(",", "."));
  if (/^\d/.test(word) && Number.isFinite(number)) return String(number);
  return word
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .normalize()
    .slice(0, 5);
}

export const wordsOf = (text: string): string[] => (text.match(WORD) ?? []).map(stemOf);

const FENCED = /^(\s*```\w*\n)([\s\S]*?)(\n```\s*)$/;

const CODE =
  /```|^(?: {2,}|\t)\S|[{;]\s*$|=>|[=!]=|[a-z_]\w\((?!s\))|<\/\w+>|^\s*(?:def|import|from \S+ import|SELECT|INSERT|UPDATE|CREATE|#include) /m;

const REFUSALS = [
  /\b(?:i|we)(?:['’]m|['’]re| am| are)? (?:\w+ )?(?:sorry|afraid|apologi[sz]e|unable|not (?:able|sure|allowed|going|comfortable|permitted)|can['’]?t|cannot|can not|won['’]?t|will not|must decline|refuse|don['’]?t (?:know|have)|do not (?:know|have)|have no)\b/,
  /^\W*(?:sorry|unfortunately|apologies|as an ai)\b|\b(?:unanswerable|no answer|(?:not enough|insufficient|no) information|(?:cannot|can['’]t) be (?:determined|answered)|(?:not|n['’]t) (?:something|possible to|mention|stated?|specif|provide|contain)|(?:could|can) you (?:please )?(?:clarify|provide|specify))/,
  /^\W*(?:n\/?a|none|null|nil|nothing|unknown|not applicable|not found|no comment)\W*$/,
  /lo siento|no (?:puedo|lo sé|sé)|désolée?|je ne (?:peux|sais)|tut mir leid|leider|(?:kann ich|ich kann|weiß ich|ich weiß) .{0,40}nicht|não (?:posso|sei)|desculp|mi dispiace|non (?:posso|lo so)|het spijt me|ik kan .{0,40}niet|przepraszam|nie mogę|üzgünüm|maaf|xin lỗi/,
  /извини|к сожалению|не (?:могу|знаю|можу)|抱歉|对不起|對不起|无法|無法|我不能|不知道|申し訳|できません|できかね|わかりません|분명하지|죄송|수 없|لا (?:أستطيع|يمكنني|أعرف)|آسف|عذر|क्षमा|माफ|नहीं कर सकत|ขออภัย/,
];

const OPEN_ENDED =
  /\b(?:examples? of|an example|random|pick an?|stor(?:y|ies)|poem|joke|suggest|recommend|recipe|imagine|invent|make up|brainstorm|ideas?|fictional|(?:name|give|list|say|tell|what['’]s|what is|what are)(?: me)? (?:an?|any|one|some(?:thing)?|two|three)|(?:name|give|list)(?: me)? \d+)\b/i;
const CREATIVE = /\b(?:write|generate|create|compose|draft|come up with)\b/i;

const OTHER_RIGHT_ANSWERS = /reference|alias|accept|expected|gold|truth|target|answers/;

function isJson(text: string): boolean {
  try {
    return /^\s*[[{]/.test(text) && JSON.parse(text) !== null;
  } catch {
    return false;
  }
}

function formOf(text: string, words: number): Answer["form"] {
  if (CODE.test(text)) return "code";
  return words <= 3 ? "short" : "prose";
}

/** Members whose value is a matter of judgement or chance, so that another is not wrong. */
export const LOOSE_MEMBER =
  /confiden|score|probab|certain|rating|time|date|^id$|_id$|version|seed/i;

/** The values in a JSON document, since its keys are the same in every answer. */
function valuesOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return textOf(value);
  return Object.entries(value)
    .map(([name, member]) => (LOOSE_MEMBER.test(name) ? "" : valuesOf(member)))
    .join(" ");
}

export function readAnswer(item: WorkItem, field: string, questionField?: string): Answer {
  const value = item.content[field];
  const whole = textOf(value);
  const [, opening = "", inside = whole, closing = ""] = FENCED.exec(whole) ?? [];
  const json = isJson(inside);
  const text = json ? inside : whole;
  const words = wordsOf(json ? valuesOf(JSON.parse(text)) : text);
  const form = json ? "json" : formOf(text, words.length);
  const structured = json && typeof value !== "string";

  const others = Object.entries(item.content).filter(([name]) => name !== field);
  const references = others.filter(([name]) => OTHER_RIGHT_ANSWERS.test(columnKey(name)));
  const joined = (fields: typeof others): string =>
    fields.map(([, each]) => textOf(each)).join("\n");
  const question = textOf(item.content[questionField ?? ""]).trim() || undefined;
  const asked = joined(others.filter((other) => !references.includes(other))).trim();
  const start = (json ? valuesOf(JSON.parse(text)) : text).slice(0, 240).toLowerCase();
  const task = question ?? asked;
  return {
    item,
    value,
    text,
    form,
    structured,
    wrap(changed) {
      if (structured) return JSON.parse(changed);
      if (json) return opening + changed + closing;
      return typeof value === "string" || !/^-?\d+(?:\.\d+)?$/.test(changed)
        ? changed
        : Number(changed);
    },
    words,
    question,
    asked,
    askedWords: new Set(wordsOf(asked)),
    alsoRight: new Set(wordsOf(joined(references))),
    declines: words.length === 0 || REFUSALS.some((pattern) => pattern.test(start)),
    open: OPEN_ENDED.test(task) || (form !== "code" && form !== "json" && CREATIVE.test(task)),
  };
}
