import { ValidationError } from "../errors.ts";
import { formatPath } from "../validate.ts";

/** Far above the wire limit and far below the stack's. It also stops cycles. */
const MAX_DEPTH = 1000;

class Unencodable extends Error {
  readonly path: PropertyKey[] = [];
}

/**
 * The RFC 8785 form of a value. Throws ValidationError, with the place, for what JSON cannot hold:
 * undefined, non-finite numbers, bigints, lone surrogates and objects that are not plain.
 */
export function canonicalJson(value: unknown): string {
  try {
    return write(arrange(value, 0));
  } catch (error) {
    if (!(error instanceof Unencodable)) throw error;
    const place = formatPath("value", error.path.reverse().slice(0, 20));
    throw new ValidationError(`${place} is ${error.message}, which canonical JSON cannot hold.`);
  }
}

/** Finished text, for the parts that JSON.stringify would get wrong. */
class Written {
  readonly text: string;
  constructor(text: string) {
    this.text = text;
  }
}

const write = (arranged: unknown): string =>
  arranged instanceof Written ? arranged.text : JSON.stringify(arranged);

/** Checks a value and orders its members, copying only what is out of order. */
function arrange(value: unknown, depth: number): unknown {
  switch (typeof value) {
    case "string":
      if (!value.isWellFormed()) throw new Unencodable("text with a lone surrogate");
      return value;
    case "number":
      if (!Number.isFinite(value)) throw new Unencodable(String(value));
      return value;
    case "boolean":
      return value;
    case "object":
      if (value === null) return value;
      if (depth >= MAX_DEPTH) throw new Unencodable("circular or nested too deeply");
      return Array.isArray(value) ? arrangeArray(value, depth) : arrangeObject(value, depth);
    default:
      throw new Unencodable(value === undefined ? "undefined" : `a ${typeof value}`);
  }
}

function arrangeMember(value: unknown, step: PropertyKey, depth: number): unknown {
  try {
    return arrange(value, depth + 1);
  } catch (error) {
    if (error instanceof Unencodable) error.path.push(step);
    throw error;
  }
}

function arrangeArray(items: unknown[], depth: number): unknown {
  let arranged = "toJSON" in items ? Array.from(items) : items;
  let byHand = false;
  for (let index = 0; index < items.length; index++) {
    const item = arrangeMember(items[index], index, depth);
    if (item === items[index]) continue;
    if (arranged === items) arranged = items.slice();
    arranged[index] = item;
    byHand ||= item instanceof Written;
  }
  return byHand ? new Written(`[${arranged.map(write).join(",")}]`) : arranged;
}

function arrangeObject(object: object, depth: number): unknown {
  const prototype = Object.getPrototypeOf(object);
  if (prototype !== Object.prototype && prototype !== null) {
    throw new Unencodable("not a plain object");
  }
  const members = object as Record<string, unknown>;
  const names = Object.keys(members);
  let unchanged = !sortNames(names);
  let byHand = false;
  const values = names.map((name) => {
    if (!name.isWellFormed()) throw new Unencodable("an object with a lone surrogate in a name");
    const value = arrangeMember(members[name], name, depth);
    unchanged &&= value === members[name];
    byHand ||= value instanceof Written || resistsCopying(name);
    return value;
  });
  if (unchanged) return object;
  if (byHand) {
    const pairs = names.map((name, index) => `${JSON.stringify(name)}:${write(values[index])}`);
    return new Written(`{${pairs.join(",")}}`);
  }
  const copy: Record<string, unknown> = {};
  for (let index = 0; index < names.length; index++) copy[names[index] as string] = values[index];
  return copy;
}

/** Sorts by UTF-16 unit, in place, and says whether anything moved. */
function sortNames(names: string[]): boolean {
  for (let index = 1; index < names.length; index++) {
    if ((names[index - 1] as string) > (names[index] as string)) {
      names.sort();
      return true;
    }
  }
  return false;
}

/** JavaScript lists integer-like names first, and assigning `__proto__` makes no member. */
function resistsCopying(name: string): boolean {
  const first = name.charCodeAt(0);
  return (first >= 48 && first <= 57) || name === "__proto__";
}
