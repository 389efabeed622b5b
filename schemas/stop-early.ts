import * as z from "zod/mini";
import { dictionary } from "./dictionary.ts";

type Schema = z.core.$ZodType;

export const FAULTS_NAMED = 3;

/** Up to this many values, finding every fault is cheap. */
const SMALL = 10_000;

/** Parses a list's members one by one, up to its first few faults. `rest` then checks the list itself. */
const stoppingList = (member: Schema, rest: Schema): Schema =>
  z.pipe(
    z.transform((input: unknown, { issues }) => {
      if (!Array.isArray(input)) return input;
      const members = new Array(input.length);
      for (let index = 0; index < input.length && issues.length < FAULTS_NAMED; index++) {
        const parsed = z.safeParse(member, input[index]);
        if (parsed.success) members[index] = parsed.data;
        else {
          for (const { message, path } of parsed.error.issues)
            issues.push({ code: "custom", message, path: [index, ...path], input });
        }
      }
      return members;
    }),
    rest,
  );

function withStops(schema: z.ZodMiniType): Schema {
  // Getters stay getters, so that a default is still made afresh for each value.
  const def: Record<string, unknown> = Object.defineProperties(
    {},
    Object.getOwnPropertyDescriptors(schema.def),
  );
  const copy = (): Schema => z.clone(schema, def as never);
  if (schema instanceof z.ZodMiniArray) {
    def.element = z.any();
    return stoppingList(stoppingCopy(schema.def.element), copy());
  }
  if (schema instanceof z.ZodMiniRecord)
    return z.pipe(dictionary(stoppingCopy(schema.def.valueType) as z.ZodMiniType), schema as never);
  if (schema instanceof z.ZodMiniObject) {
    const shape = Object.entries(schema.shape).map(([name, one]) => [name, stoppingCopy(one)]);
    Object.defineProperty(def, "shape", { value: Object.fromEntries(shape) });
  }
  for (const name of ["innerType", "in", "out", "options", "items"])
    if (name in def) def[name] = stoppingCopy(def[name]);
  return copy();
}

const copies = new WeakMap<object, unknown>();

/** A copy of a schema, or of several, whose lists and records end at their first faults. */
function stoppingCopy<Part>(part: Part): Part {
  if (Array.isArray(part)) return part.map(stoppingCopy) as Part;
  if (!(part instanceof z.ZodMiniType)) return part;
  if (!copies.has(part)) copies.set(part, withStops(part));
  return copies.get(part) as Part;
}

function isSmall(value: unknown): boolean {
  const values = [value];
  for (const each of values) {
    if (typeof each !== "object" || each === null) continue;
    const members = Array.isArray(each) ? each : Object.values(each);
    if (values.length + members.length > SMALL) return false;
    values.push(...members);
  }
  return true;
}

/** Like `safeParse`, but a large value is refused at its first few faults, so that faults cannot fill the memory. */
export function parseOrStop<S extends Schema>(
  schema: S,
  value: unknown,
): z.util.SafeParseResult<z.output<S>> {
  const parsed = z.safeParse(stoppingCopy(schema), value);
  return parsed.success || !isSmall(value) ? parsed : z.safeParse(schema, value);
}
