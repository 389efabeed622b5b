import { diffArrays } from "diff";
import type { Hunk } from "../../git/diff.ts";

// A catch of a whole hunk may rest on one of its lines, so its parts are also undone by themselves.

const GUARD = /^\s*(?:(?:if|assert|throw|raise|defer)\b|(?:await )?[\w$.]+!?\()/;
const KEYWORD = /^(?:if|else|return|not|and|or|is|in|await)$/;
const DECLARES = /^(?:export|const|let|var|self|this)$/;
/** Such a line is only the start of something, as a signature is. */
const OPENS = /[:{(=+]\s*$/;
const CONDITION = /^[\s}]*(?:else )?(?:if|elif|while)\b.*[:{]\s*$/;
/** Pairing the lines of a rewrite would be slow, and mean little. */
const MOST_LINES = 60;

const wordsOf = (lines: readonly string[]): string[] => lines.join(" ").match(/[\w$]+/g) ?? [];

const startAlike = (old: string, now: string): boolean => {
  const [first, other] = [old, now].map((line) =>
    wordsOf([line]).find((word) => !DECLARES.test(word)),
  );
  return first !== undefined && first === other;
};

/** Each line that took the place of one like it, and each check that was dropped and not just moved. */
export function partsOfHunk(
  { oldStart, newStart, added, removed }: Hunk,
  fileHunks: readonly Hunk[],
): Hunk[] {
  const longer = Math.max(added.length, removed.length);
  if (added.length === 0 || longer < 2 || longer > MOST_LINES) return [];
  const kept = new Set(fileHunks.flatMap((hunk) => wordsOf(hunk.added)));
  const parts: Hunk[] = [];
  let [from, to] = [0, 0];
  const take = (olds: number, news: number): Hunk => {
    const part = {
      oldStart: oldStart + from,
      newStart: newStart + to,
      removed: removed.slice(from, from + olds),
      added: added.slice(to, to + news),
    };
    [from, to] = [from + olds, to + news];
    return part;
  };
  const runs =
    added.length === removed.length
      ? [{ count: longer, added: false, removed: false }]
      : diffArrays([...removed], [...added], { comparator: startAlike });
  for (const [at, run] of runs.entries()) {
    if (run.added) take(0, run.count);
    else if (!run.removed) for (let line = 0; line < run.count; line++) parts.push(take(1, 1));
    else {
      const part = take(run.count, 0);
      const isLost = wordsOf(part.removed).some((word) => !kept.has(word) && !KEYWORD.test(word));
      const isWhole = !runs[at + 1]?.added && !OPENS.test(part.removed.at(-1) as string);
      if (isLost && isWhole && GUARD.test(part.removed[0] as string)) parts.push(part);
    }
  }
  return parts;
}

/** Whether one line gives another value to the same thing, or another condition to the same branch. */
export const isRewording = ({ added: [now = ""], removed: [old = ""] }: Hunk): boolean =>
  startAlike(old, now) && [old, now].every((line) => !OPENS.test(line) || CONDITION.test(line));

/** Whether an old line could come back by itself: no other was folded into it, and its variables are still there. */
export function standsAlone(part: Hunk, whole: Hunk, source: string): boolean {
  const names = new Set(wordsOf([source]));
  const code = part.removed.map((line) => line.replace(/(["']).*?\1|\.[\w$]+|\b\d\w*/g, ""));
  return (
    whole.added.length >= whole.removed.length && wordsOf(code).every((word) => names.has(word))
  );
}
