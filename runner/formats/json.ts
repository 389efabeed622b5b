import * as z from "zod";
import { messageOf, ValidationError } from "../../core/errors.ts";
import { placeOf } from "../../core/json/parse.ts";
import { REPORT_LIMITS, reportLimitExceeded } from "./limits.ts";

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Any object, as it is: z.record would drop a member named `__proto__`. */
export const anyObject = z.custom<JsonObject>(isObject, "expected an object");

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

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const N = 0x4e;
const I = 0x49;

/** Applies the limits, and replaces numbers that JSON lacks. Syntax is left to JSON.parse. */
function scan(text: string, name: string): string {
  const pieces: string[] = [];
  let copied = 0;
  let depth = 0;
  let nodes = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === QUOTE) {
      for (at++; at < text.length; at++) {
        const inner = text.charCodeAt(at);
        if (inner === QUOTE) break;
        if (inner === BACKSLASH) at++;
      }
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
