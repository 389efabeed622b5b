import { isRecord, JsonNumber } from "../files/rows.ts";

/** One way to spoil a value, with the words for a reviewer. */
export interface Alteration {
  value: unknown;
  from: string;
  to: string;
}

type Draw = () => number;

const pick = <T>(choices: readonly T[], draw: Draw): T | undefined =>
  choices[Math.floor(draw() * choices.length)];

/** A number that stands by itself, and is not part of a name such as `T-1041` or `v2`. */
const NUMBER = /(?<![\p{L}\d_.,]|[\p{L}\d]-)\d+(?:[.,]\d+)*(?![\d_]|[.,]\d|-\p{L})/gu;

/** Changes one of the two leading digits, so that the error is more than one of rounding. */
function otherNumber(number: string, draw: Draw): string {
  const first = Math.max(number.search(/[1-9]/), 0);
  const at = /\d/.test(number.charAt(first + 1)) && draw() < 0.5 ? first + 1 : first;
  const digits = [...(at === first ? "123456789" : "0123456789")];
  const digit = pick(
    digits.filter((other) => other !== number[at]),
    draw,
  );
  return `${number.slice(0, at)}${digit}${number.slice(at + 1)}`;
}

const OPPOSITES: readonly [string, string][] = [
  ["<", ">"],
  ["<=", ">"],
  [">=", "<"],
  ["≤", ">"],
  ["≥", "<"],
  ["==", "!="],
  ["===", "!=="],
  ["more than", "less than"],
  ["fewer than", "more than"],
  ["greater than", "less than"],
  ["at least", "at most"],
  ["higher", "lower"],
  ["larger", "smaller"],
  ["longer", "shorter"],
  ["faster", "slower"],
  ["above", "below"],
  ["before", "after"],
  ["increased", "decreased"],
  ["increases", "decreases"],
];
const OPPOSITE = new Map(
  OPPOSITES.flatMap(([a, b]) => [[a, b] as const, [b, a] as const]).reverse(),
);
/** Signs need a space on each side, so that markup and arrows are left alone. */
const COMPARISON = new RegExp(
  [...OPPOSITE.keys()]
    .map((term) =>
      /^\w/.test(term)
        ? `\\b[${term[0]}${term[0]?.toUpperCase()}]${term.slice(1)}\\b`
        : `(?<= )${term}(?= )`,
    )
    .join("|"),
  "g",
);

function opposite(term: string): string {
  const other = OPPOSITE.get(term.toLowerCase()) as string;
  return /^[A-Z]/.test(term) ? other.charAt(0).toUpperCase() + other.slice(1) : other;
}

const ALTERERS = {
  number: { pattern: NUMBER, replace: otherNumber },
  comparison: { pattern: COMPARISON, replace: opposite },
};
export type AlterationName = keyof typeof ALTERERS;

const CONTEXT = 24;

function alterText(text: string, name: AlterationName, draw: Draw): Alteration | undefined {
  const { pattern, replace } = ALTERERS[name];
  const match = pick([...text.matchAll(pattern)], draw);
  if (!match) return undefined;
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  const replacement = replace(match[0], draw);
  const shown = (middle: string): string =>
    `${before.length > CONTEXT ? "…" : ""}${before.slice(-CONTEXT)}${middle}${after.slice(0, CONTEXT)}${after.length > CONTEXT ? "…" : ""}`.toWellFormed();
  return { value: before + replacement + after, from: shown(match[0]), to: shown(replacement) };
}

/** Makes one change somewhere in a value and keeps its type, if it has anything to change. */
export function alter(value: unknown, name: AlterationName, draw: Draw): Alteration | undefined {
  if (typeof value === "string") return alterText(value, name, draw);
  if (typeof value === "number" || value instanceof JsonNumber) {
    const altered = alterText(value instanceof JsonNumber ? value.text : String(value), name, draw);
    return altered && { ...altered, value: new JsonNumber(altered.value as string) };
  }
  if (!isRecord(value) && !Array.isArray(value)) return undefined;
  const members = Object.entries(value);
  const start = Math.floor(draw() * members.length);
  for (const member of [...members.slice(start), ...members.slice(0, start)]) {
    const altered = alter(member[1], name, draw);
    if (!altered) continue;
    member[1] = altered.value;
    const rebuilt = Array.isArray(value) ? members.map(([, v]) => v) : Object.fromEntries(members);
    return { ...altered, value: rebuilt };
  }
  return undefined;
}
