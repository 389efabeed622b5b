import * as z from "zod";
import { ValidationError } from "../../core/errors.ts";
import { JsonReader } from "../files/json.ts";
import { REPORT_LIMITS } from "../files/limits.ts";
import { isRecord } from "./tables/rows.ts";

export type JsonObject = Record<string, unknown>;

export const isObject = isRecord;

/** Any object, as it is: z.record would drop a member named `__proto__`. */
export const anyObject = z.custom<JsonObject>(isObject, "expected an object");

export const textOf = (value: unknown): string | undefined =>
  typeof value === "string" ? value : undefined;

/** The value of a text that is strict JSON, or undefined. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const finiteOrNull = (text: string): number | null =>
  Number.isFinite(Number(text)) ? Number(text) : null;

function surelyFits(text: string): boolean {
  let brackets = 0;
  for (const bracket of "[{") {
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) brackets++;
  }
  return brackets <= REPORT_LIMITS.reportNodes;
}

/** The values of JSON or JSON Lines as other tools write it. Python's `NaN` becomes null. */
export function parseReportValues(text: string, name: string): unknown[] {
  try {
    // Several times as fast on a large report.
    if (surelyFits(text)) return [JSON.parse(text)];
  } catch {
    // The reader takes more than JSON.parse does, and places what it cannot take.
  }
  return new JsonReader(text, name, finiteOrNull).readAll().map(({ value }) => value);
}

export function parseReportJson(text: string, name: string): unknown {
  const values = parseReportValues(text, name);
  if (values.length === 1) return values[0];
  throw new ValidationError(`${name} does not hold one JSON value.`, "malformed_json");
}

/** Members that another tool may leave out. */
export const fields = anyObject.nullish();
export const anything = z.unknown().optional();
