import { type Bytes, utf8Pieces } from "../crypto/bytes.ts";
import { ValidationError } from "../errors.ts";
import { formatPath } from "./validate.ts";

/** Far above the wire limit and far below the stack's. It also stops cycles. */
const MAX_DEPTH = 1000;

/** Plans and verdicts keep what is large within this many objects of the top. */
const OUTER_DEPTH = 3;
/** Such a list is written this many items at a time. */
const SLICE = 100;
const PIECE_LENGTH = 65_536;

class Unencodable extends Error {
  readonly path: PropertyKey[] = [];
}

/**
 * The RFC 8785 form of a value. Throws ValidationError, with the place, for what JSON cannot hold:
 * undefined, non-finite numbers, bigints, lone surrogates and objects that are not plain.
 * @example
 * ```js
 * import { canonicalJson } from "catchproof";
 * console.log(canonicalJson({ b: 1.0, a: null }));
 * ```
 */
export const canonicalJson = (value: unknown): string => [...canonicalPieces(value)].join("");

export const canonicalBytes = (value: unknown): Bytes => utf8Pieces(canonicalPieces(value));

/** The same text a piece at a time, so that a large value is never copied whole. */
export function* canonicalPieces(value: unknown): Generator<string> {
  let piece = "";

  function* writeOuter(value: unknown, depth: number): Generator<string> {
    if (Array.isArray(value) && value.length > SLICE) {
      for (let start = 0; start < value.length; start += SLICE) {
        const items = value.slice(start, start + SLICE);
        const text = rewriteArray(items, depth, start) ?? JSON.stringify(items);
        yield* add((start === 0 ? "[" : ",") + text.slice(1, -1));
      }
      piece += "]";
    } else if (depth < OUTER_DEPTH && isPlain(value)) {
      piece += "{";
      let comma = "";
      for (const name of Object.keys(value).sort()) {
        const member = value[name];
        piece += `${comma}${JSON.stringify(checkName(name))}:`;
        comma = ",";
        try {
          if (typeof member === "object") yield* writeOuter(member, depth + 1);
          else piece += write(member, depth + 1);
        } catch (error) {
          throw within(name, error);
        }
      }
      piece += "}";
    } else {
      yield* add(write(value, depth));
    }
  }

  function add(text: string): string[] {
    piece += text;
    if (piece.length < PIECE_LENGTH) return [];
    const full = piece;
    piece = "";
    return [full];
  }

  try {
    yield* writeOuter(value, 0);
    yield piece;
  } catch (error) {
    if (!(error instanceof Unencodable)) throw error;
    const place = formatPath("value", error.path.reverse().slice(0, 20));
    throw new ValidationError(`${place} is ${error.message}, which canonical JSON cannot hold.`);
  }
}

const write = (value: unknown, depth: number): string =>
  rewrite(value, depth) ?? JSON.stringify(value);

/** Checks a value. Gives its text, or null where the far faster JSON.stringify would be right. */
function rewrite(value: unknown, depth: number): string | null {
  switch (typeof value) {
    case "string":
      if (!value.isWellFormed()) throw new Unencodable("text with a lone surrogate");
      return null;
    case "number":
      if (!Number.isFinite(value)) throw new Unencodable(String(value));
      return null;
    case "boolean":
      return null;
    case "object":
      if (value === null) return null;
      if (depth >= MAX_DEPTH) throw new Unencodable("circular or nested too deeply");
      return Array.isArray(value) ? rewriteArray(value, depth) : rewriteObject(value, depth);
    default:
      throw new Unencodable(value === undefined ? "undefined" : `a ${typeof value}`);
  }
}

function rewriteMember(value: unknown, step: PropertyKey, depth: number): string | null {
  try {
    return rewrite(value, depth + 1);
  } catch (error) {
    throw within(step, error);
  }
}

function rewriteArray(items: unknown[], depth: number, start = 0): string | null {
  let text = "toJSON" in items ? "" : null;
  for (let index = 0; index < items.length; index++) {
    const item = rewriteMember(items[index], start + index, depth);
    if (item === null && text === null) continue;
    text ??= JSON.stringify(items.slice(0, index)).slice(1, -1);
    text += (index === 0 ? "" : ",") + (item ?? JSON.stringify(items[index]));
  }
  return text === null ? null : `[${text}]`;
}

function rewriteObject(members: object, depth: number): string | null {
  if (!isPlain(members)) throw new Unencodable("not a plain object");
  const names = Object.keys(members);
  const pair = (name: string, text: string | null): string =>
    `${JSON.stringify(name)}:${text ?? JSON.stringify(members[name])}`;
  let text = sortNames(names) ? "" : null;
  for (let index = 0; index < names.length; index++) {
    const name = checkName(names[index] as string);
    const member = rewriteMember(members[name], name, depth);
    if (member === null && text === null) continue;
    text ??= names
      .slice(0, index)
      .map((earlier) => pair(earlier, null))
      .join(",");
    text += (index === 0 ? "" : ",") + pair(name, member);
  }
  return text === null ? null : `{${text}}`;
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

function isPlain(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

function checkName(name: string): string {
  if (name.isWellFormed()) return name;
  throw new Unencodable("an object with a lone surrogate in a name");
}

function within(step: PropertyKey, error: unknown): unknown {
  if (error instanceof Unencodable) error.path.push(step);
  return error;
}
