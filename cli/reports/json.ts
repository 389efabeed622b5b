import { messageOf, ValidationError } from "../../core/errors.ts";
import { REPORT_LIMITS, reportLimitExceeded } from "./limits.ts";

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Reads JSON as other tools write it. Python's bare `NaN` and `Infinity` become null. */
export function parseReportJson(text: string, name: string): unknown {
  const strict = scan(text, name);
  try {
    return JSON.parse(strict);
  } catch (error) {
    throw new ValidationError(`${name} ${faultOf(messageOf(error), strict)}`, "malformed_json");
  }
}

function faultOf(message: string, text: string): string {
  const position = /at position (\d+)/.exec(message)?.[1];
  const atEnd = position !== undefined && Number(position) >= text.trimEnd().length;
  if (atEnd || message.includes("end of JSON input")) {
    return "is cut short: its JSON stops before the end. Did the tool that wrote it finish?";
  }
  if (position === undefined) return `is not valid JSON: ${message.toWellFormed()}`;
  const cause = message.replace(/( in JSON)? at position.*/s, "");
  return `is not valid JSON at ${placeOf(text, Number(position))}: ${cause}.`;
}

const code = (char: string): number => char.charCodeAt(0);
const QUOTE = code('"');
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = [..."{}[]"].map(code);
const [N, I] = [..."NI"].map(code);

/** Applies the limits, and replaces numbers that JSON lacks. Syntax is left to JSON.parse. */
function scan(text: string, name: string): string {
  const pieces: string[] = [];
  let copied = 0;
  let depth = 0;
  let nodes = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === QUOTE) {
      at = endOfString(text, at);
      if (at < 0) break;
    } else if (char === OPEN_OBJECT || char === OPEN_ARRAY) {
      if (++depth > REPORT_LIMITS.reportDepth) throw reportLimitExceeded("reportDepth", name);
      if (++nodes > REPORT_LIMITS.reportNodes) throw reportLimitExceeded("reportNodes", name);
    } else if (char === CLOSE_OBJECT || char === CLOSE_ARRAY) {
      depth--;
    } else if (char === N || char === I) {
      const word = char === N ? "NaN" : "Infinity";
      if (!text.startsWith(word, at)) break;
      if (++nodes > REPORT_LIMITS.reportNodes) throw reportLimitExceeded("reportNodes", name);
      pieces.push(text.slice(copied, text[at - 1] === "-" ? at - 1 : at), "null");
      copied = at + word.length;
      at = copied - 1;
    }
  }
  return copied === 0 ? text : pieces.join("") + text.slice(copied);
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return -1;
}

function placeOf(text: string, at: number): string {
  let line = 1;
  let lineStart = 0;
  for (let end = text.indexOf("\n"); end >= 0 && end < at; end = text.indexOf("\n", end + 1)) {
    line++;
    lineStart = end + 1;
  }
  return `line ${line}, column ${at - lineStart + 1}`;
}
