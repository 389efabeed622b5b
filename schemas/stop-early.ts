import * as z from "zod/mini";
// By name, since `z.core` would bring every locale into a bundle.
import { _check } from "zod/v4/core";

type Schema = z.core.$ZodType;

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

/** Like `safeParse`, but a large value is refused at its first fault, so that faults cannot fill the memory. */
export function parseOrStop<S extends Schema>(
  schema: S,
  value: unknown,
): z.util.SafeParseResult<z.output<S>> {
  const parsed = z.safeParse(stoppingCopy(schema), value, { abortEarly: true } as object);
  return parsed.success || !isSmall(value) ? parsed : z.safeParse(schema, value);
}
