import * as z from "zod/mini";
// By name, since `z.core` would bring every locale into a bundle.
import { _check } from "zod/v4/core";

type Schema = z.core.$ZodType;
type Issue = z.core.$ZodIssue;

export const FAULTS_NAMED = 3;

/** Up to this many values, finding every fault is cheap. */
const SMALL = 10_000;

/** Zod carries on past a fault such as a short string or an unknown key. This makes any fault final. */
const final = _check((payload) => {
  if (payload.issues.length > 0) payload.aborted = true;
});
final._zod.def.when = () => true;

/** Keeps getters as getters, so that a default is still made afresh for each value. */
const changed = <Def extends object>(def: Def, changes: object = {}): Def =>
  Object.defineProperties({} as Def, {
    ...Object.getOwnPropertyDescriptors(def),
    ...Object.getOwnPropertyDescriptors(changes),
  });

const stopping = new WeakMap<object, unknown>();

/** A copy of a schema, or of a part of its definition, whose lists end at their first fault. */
function stoppingCopy<Part>(part: Part): Part {
  if (Array.isArray(part)) return part.map(stoppingCopy) as Part;
  if (!(part instanceof z.ZodMiniType)) return part;
  if (!stopping.has(part)) {
    const def: Record<string, unknown> = changed(part.def) as never;
    for (const name of ["element", "innerType", "in", "out", "options", "items", "valueType"])
      if (name in def) def[name] = stoppingCopy(def[name]);
    const members = Object.entries(def.shape ?? {}).map(([name, one]) => [name, stoppingCopy(one)]);
    const changes = {
      ...(def.type === "object" && { shape: Object.fromEntries(members) }),
      ...(def.type === "array" && { element: (def.element as z.ZodMiniType).check(final) }),
    };
    stopping.set(part, z.clone(part, changed(def, changes) as never));
  }
  return stopping.get(part) as Part;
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

const parseToFirstFault = <S extends Schema>(schema: S, value: unknown) =>
  z.safeParse(stoppingCopy(schema), value, { abortEarly: true } as object);

/** A copy of `value` in which the list at `path` holds only a short stretch from `start`. */
function withStretch(value: unknown, [name, ...path]: PropertyKey[], start: number): unknown {
  if (name === undefined) return Array.isArray(value) ? value.slice(start, start + 1000) : value;
  return { ...Object(value), [name]: withStretch(Object(value)[name], path, start) };
}

/** The faults of the next faulty member of the list in which `fault` lies. */
function nextFaults(schema: Schema, value: unknown, fault: Issue): Issue[] {
  const depth = fault.path.findIndex((step) => typeof step === "number");
  if (depth < 0) return [];
  const list = fault.path.slice(0, depth);
  const start = Number(fault.path[depth]) + 1;
  const { error } = parseToFirstFault(schema, withStretch(value, list, start));
  // Our own rules relate members to each other, and so say nothing true of a stretch.
  return (error?.issues ?? []).flatMap((issue) => {
    const [index, ...inside] = issue.path.slice(depth);
    const isInList = typeof index === "number" && list.every((step, at) => step === issue.path[at]);
    return isInList && issue.code !== "custom"
      ? [{ ...issue, path: [...list, start + index, ...inside] }]
      : [];
  });
}

/** Like `safeParse`, but a large value is refused at its first few faults, so that faults cannot fill the memory. */
export function parseOrStop<S extends Schema>(
  schema: S,
  value: unknown,
): z.util.SafeParseResult<z.output<S>> {
  const parsed = parseToFirstFault(schema, value);
  if (parsed.success) return parsed;
  if (isSmall(value)) return z.safeParse(schema, value);
  const { issues } = parsed.error;
  // Runs on over the faults that it adds.
  for (const fault of issues) {
    if (issues.length < FAULTS_NAMED && fault === issues.at(-1))
      issues.push(...nextFaults(schema, value, fault));
  }
  return parsed;
}
