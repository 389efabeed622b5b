import { LIMITS } from "../../schemas/limits.ts";
import { limitExceeded, messageOf, ValidationError } from "../errors.ts";
import { quote } from "../text/format.ts";

export interface JsonLimits {
  /** Objects and arrays allowed. A local file, for which this is given, may hold any number of values. */
  containers?: number;
  depth?: number;
}

/**
 * JSON.parse for text that is hashed or signed. It also refuses repeated member names, lone
 * surrogates and numbers that a double would change, and applies its limits before building values.
 */
export function parseJson(text: string, name: string, limits: JsonLimits = {}): unknown {
  scan(text, name, limits);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw malformed(`${name} is not valid JSON: ${messageOf(error).toWellFormed()}`);
  }
}

const malformed = (message: string): ValidationError =>
  new ValidationError(message, "malformed_json");

const NUMBER = /[-+.\deE]+/y;
const SURROGATE_ESCAPE = /\\u[dD][89a-fA-F]/;

/** Leaves syntax errors to JSON.parse, which never builds more than was counted here. */
function scan(text: string, name: string, limits: JsonLimits): void {
  const { containers = LIMITS.jsonContainers, depth: mostDepth = LIMITS.jsonDepth } = limits;
  const refuse = (fault: string, at: number): never => {
    throw malformed(`${name} has ${fault} at ${placeOf(text, at)}.`);
  };
  if (!text.isWellFormed()) refuse("a lone surrogate", text.search(/\p{Cs}/u));
  const mayHideSurrogates = SURROGATE_ESCAPE.test(text);
  // The names seen in each open container; null for an array.
  const open: (Set<string> | null)[] = [];
  const distinct = limits.containers ? undefined : new Set<string>();
  let [opened, values] = [0, 0];
  let expectingName = false;

  for (let at = 0; at < text.length; at++) {
    const char = text[at] as string;
    if (char === '"') {
      const end = endOfString(text, at);
      if (end < 0) return;
      if (expectingName || mayHideSurrogates) {
        const value = decodeString(text, at, end);
        if (value === null) return;
        if (!value.isWellFormed()) refuse("a lone surrogate", at);
        const names = expectingName ? open.at(-1) : null;
        if (names?.has(value)) refuse(`the repeated member name ${quote(value)}`, at);
        if (names?.add(value) && distinct && distinct.add(value).size > LIMITS.jsonNames)
          throw limitExceeded("jsonNames", `The count of different member names in ${name}`);
      }
      expectingName = false;
      at = end;
    } else if (char === "{" || char === "[") {
      if (++opened > containers)
        throw limitExceeded("jsonContainers", `The count of objects and arrays in ${name}`);
      if (open.length >= mostDepth) throw limitExceeded("jsonDepth", `The nesting of ${name}`);
      expectingName = char === "{";
      open.push(expectingName ? new Set() : null);
    } else if (char === "}" || char === "]") {
      open.pop();
    } else if (char === ",") {
      if (distinct && ++values >= LIMITS.jsonValues)
        throw limitExceeded("jsonValues", `The count of values in ${name}`);
      expectingName = Boolean(open.at(-1));
    } else if (char >= "0" && char <= "9") {
      NUMBER.lastIndex = at;
      NUMBER.test(text);
      const literal = NUMBER.lastIndex - at < 5 ? "" : text.slice(at, NUMBER.lastIndex);
      if (literal && !fitsDouble(literal))
        refuse(`the number ${quote(literal)}, which would be rounded,`, at);
      at = NUMBER.lastIndex - 1;
    }
  }
}

export function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return -1;
}

function decodeString(text: string, start: number, end: number): string | null {
  const raw = text.slice(start + 1, end);
  if (!raw.includes("\\")) return raw;
  try {
    return JSON.parse(`"${raw}"`);
  } catch {
    return null;
  }
}

/** A long integer passes only in its canonical spelling, so two inputs never hash alike. */
function fitsDouble(literal: string): boolean {
  const value = Number(literal);
  if (value === Number.POSITIVE_INFINITY) return false;
  return !(value > Number.MAX_SAFE_INTEGER && /^\d+$/.test(literal) && String(value) !== literal);
}

export function placeOf(text: string, at: number): string {
  let line = 1;
  let lineStart = 0;
  for (let end = text.indexOf("\n"); end >= 0 && end < at; end = text.indexOf("\n", end + 1)) {
    line++;
    lineStart = end + 1;
  }
  return `line ${line}, column ${at - lineStart + 1}`;
}
