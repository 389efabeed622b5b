import { createHash } from "node:crypto";
import { posix } from "node:path";

export interface TextEdit {
  find: string;
  replace: string;
}

/** Steps back from the middle of a surrogate pair. */
const characterStart = (source: string, at: number): number =>
  (source.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;

/** Puts `text` between two offsets, quoting as little of the source as will find the place. */
export function editAt(source: string, start: number, end: number, text: string): TextEdit {
  for (let margin = 0; ; margin = margin * 2 || 4) {
    const from = characterStart(source, Math.max(0, start - margin));
    const to = characterStart(source, Math.min(source.length, end + margin));
    const find = source.slice(from, to);
    if (source.indexOf(find) === source.lastIndexOf(find)) {
      return { find, replace: source.slice(from, start) + text + source.slice(end, to) };
    }
  }
}

/** An id that people can place, and that is the same for the same `identity` in every run. */
export function caseIdAt(path: string, line: number | undefined, identity: unknown[]): string {
  const digest = createHash("sha256")
    .update(JSON.stringify([path, ...identity]))
    .digest("hex");
  const name = posix.basename(path).replace(/[^\w.-]/g, "_");
  return `${name.slice(-60)}:${line}:${digest.slice(0, 8)}`;
}
