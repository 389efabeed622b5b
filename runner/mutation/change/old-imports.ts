import type { Hunk } from "../../git/diff.ts";
import type { Replacement } from "../../syntax/mutants.ts";
import { spanOf } from "./undo.ts";

/** An import, or one line of an import in brackets. */
const IMPORT =
  /^\s*(?:(?:import|from|use) |(?:const|let|var) .*= require\(|(?:\w+ )?"[\w./-]+"\s*$|[\w$]+,\s*$)/;

const wordsOf = (text: string): Set<string> => new Set(text.match(/[\w$]+/g));

/** The imports that a hunk's old lines need and the change took away, the last first. Without them, no test is asked. */
export function oldImportsFor(source: string, undone: Hunk, hunks: readonly Hunk[]): Replacement[] {
  const present = wordsOf(source);
  const lacking = [...wordsOf(undone.removed.join("\n"))].filter((word) => !present.has(word));
  const own = spanOf(source, undone);
  return hunks.toReversed().flatMap((hunk) => {
    const supplies = (line: string): boolean =>
      IMPORT.test(line) && lacking.some((word) => wordsOf(line).has(word));
    const old = hunk.removed.filter(supplies);
    if (old.length === 0) return [];
    const { start, end } = spanOf(source, hunk);
    if (start >= own.start || end > own.start) return [];
    // Go refuses an import that nothing uses, and JavaScript one that is made twice.
    const used = wordsOf(source.slice(end, own.start) + source.slice(own.end));
    const known = wordsOf(hunk.removed.join("\n"));
    const stays = (line: string): boolean =>
      !IMPORT.test(line) || [...wordsOf(line)].some((word) => used.has(word) && !known.has(word));
    const lines = hunk.added.some(stays) ? [...old, ...hunk.added] : hunk.removed;
    return { start, end, text: lines.map((line) => `${line}\n`).join("") };
  });
}
