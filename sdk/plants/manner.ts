import type { Content, WorkItem } from "./blind.ts";

// Plants are written in the manner of the real items, so that a grader cannot tell them apart
// by where they came from. Real items are never changed.

export const isFilled = (value: unknown): boolean =>
  value !== undefined && value !== null && !(typeof value === "string" && value.trim() === "");

export const isPlain = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** The type that a value has in JSON. */
export function typeOf(value: unknown): string {
  if (Array.isArray(value)) return "array";
  return typeof (isPlain(value) ? value : ((value as { toJSON?(): unknown })?.toJSON?.() ?? value));
}

export interface Manner {
  /** One real value of each type that the field takes. */
  samples: Map<string, unknown>;
  /** The ways in which real items leave it empty: undefined, null or "". */
  blanks: Set<unknown>;
}

export function mannerOf(items: readonly WorkItem[], field: string): Manner {
  const manner: Manner = { samples: new Map(), blanks: new Set() };
  for (const { content } of items) {
    const value = Object.hasOwn(content, field) ? content[field] : undefined;
    if (value === undefined || value === null || value === "") manner.blanks.add(value);
    else manner.samples.set(typeOf(value), value);
  }
  return manner;
}

function inOrderOf(sample: unknown, value: unknown): unknown {
  if (Array.isArray(sample) && Array.isArray(value))
    return value.map((element) => inOrderOf(sample[0], element));
  if (!isPlain(sample) || !isPlain(value)) return value;
  const shared = Object.keys(sample).filter((key) => Object.hasOwn(value, key));
  const names = [...new Set([...shared, ...Object.keys(value)])];
  return Object.fromEntries(names.map((key) => [key, inOrderOf(sample[key], value[key])]));
}

/** A plant's content with the real items' blanks, and their order of nested keys. */
export function inManner(content: Content, manners: ReadonlyMap<string, Manner>): Content {
  // An empty field that only plants have would mark them as surely as a filled one.
  const members = new Map(
    Object.entries(content).filter(([field, value]) => manners.has(field) || isFilled(value)),
  );
  for (const [field, { samples, blanks }] of manners) {
    const own = members.get(field);
    const isOddBlank = (own ?? null) === null && blanks.size > 0 && !blanks.has(own);
    const value = isOddBlank ? [...blanks][0] : inOrderOf(samples.get(typeOf(own)), own);
    if (value === undefined) members.delete(field);
    else members.set(field, value);
  }
  return Object.fromEntries(members);
}
