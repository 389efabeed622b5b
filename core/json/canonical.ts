import { ValidationError } from "../errors.ts";
import { formatPath } from "../validate.ts";

/** Far above the wire limit and far below the stack's. It also stops cycles. */
const MAX_DEPTH = 1000;

/** A longer list is written this many items at a time. */
const SLICE = 500;
/** Plans and verdicts keep their long lists within this many objects of the top. */
const LIST_DEPTH = 3;

class Unencodable extends Error {
  readonly path: PropertyKey[] = [];
}

/**
 * The RFC 8785 form of a value. Throws ValidationError, with the place, for what JSON cannot hold:
 * undefined, non-finite numbers, bigints, lone surrogates and objects that are not plain.
 */
export const canonicalJson = (value: unknown): string => [...canonicalPieces(value)].join("");

/** The same text a piece at a time, so that a large value can be hashed with no copy of it made. */
export function* canonicalPieces(value: unknown): Generator<string> {
  try {
    yield* piecesOf(value, 0);
  } catch (error) {
    if (!(error instanceof Unencodable)) throw error;
    const place = formatPath("value", error.path.reverse().slice(0, 20));
    throw new ValidationError(`${place} is ${error.message}, which canonical JSON cannot hold.`);
  }
}

const isLongList = (value: unknown): value is unknown[] =>
  Array.isArray(value) && value.length > SLICE;

function holdsLongList(value: unknown, depth: number): value is Record<string, unknown> {
  if (depth >= LIST_DEPTH || !isPlain(value)) return false;
  return Object.values(value).some((one) => isLongList(one) || holdsLongList(one, depth + 1));
}

function* piecesOf(value: unknown, depth: number): Generator<string> {
  if (isLongList(value)) {
    for (let start = 0; start < value.length; start += SLICE) {
      const slice = write(arrangeArray(value.slice(start, start + SLICE), depth, start));
      yield (start === 0 ? "[" : ",") + slice.slice(1, -1);
    }
    yield "]";
  } else if (holdsLongList(value, depth)) {
    for (const [index, name] of Object.keys(value).sort().entries()) {
      yield `${index === 0 ? "{" : ","}${JSON.stringify(checkName(name))}:`;
      try {
        yield* piecesOf(value[name], depth + 1);
      } catch (error) {
        throw within(name, error);
      }
    }
    yield "}";
  } else {
    yield write(arrange(value, depth));
  }
}

function within(step: PropertyKey, error: unknown): unknown {
  if (error instanceof Unencodable) error.path.push(step);
  return error;
}

function isPlain(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

function checkName(name: string): string {
  if (name.isWellFormed()) return name;
  throw new Unencodable("an object with a lone surrogate in a name");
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
    throw within(step, error);
  }
}

function arrangeArray(items: unknown[], depth: number, start = 0): unknown {
  let arranged = "toJSON" in items ? Array.from(items) : items;
  let byHand = false;
  for (let index = 0; index < items.length; index++) {
    const item = arrangeMember(items[index], start + index, depth);
    if (item === items[index]) continue;
    if (arranged === items) arranged = items.slice();
    arranged[index] = item;
    byHand ||= item instanceof Written;
  }
  return byHand ? new Written(`[${arranged.map(write).join(",")}]`) : arranged;
}

function arrangeObject(members: object, depth: number): unknown {
  if (!isPlain(members)) throw new Unencodable("not a plain object");
  const names = Object.keys(members);
  let unchanged = !sortNames(names);
  let byHand = false;
  const values = names.map((name) => {
    const value = arrangeMember(members[checkName(name)], name, depth);
    unchanged &&= value === members[name];
    byHand ||= value instanceof Written || resistsCopying(name);
    return value;
  });
  if (unchanged) return members;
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
