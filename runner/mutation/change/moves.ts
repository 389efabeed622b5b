import { diffArrays } from "diff";
import type { Hunk } from "../../git/diff.ts";
import { kindOf, lineOf, type SyntaxNode, walk } from "../../syntax/parse.ts";
import { onlyDeclare } from "./undo.ts";

// Git shows a move as two hunks. Undoing one runs the lines twice and undoing the other never, so
// tests may catch both and still pass with the old order.

const FUNCTION = /(?:^|_)(?:function|method|constructor|closure|lambda)(?:_|$)|^func_literal$/;

/** The innermost function that holds the gap before a line. */
function functionAt(root: SyntaxNode, line: number): number | undefined {
  let found: number | undefined;
  walk(root, (node) => {
    // Python's functions end with their last statement, and the gap may follow it.
    const isAround = lineOf(node) < line && node.range().end.line + 2 >= line;
    if (isAround && FUNCTION.test(kindOf(node)) && node.field("body")) found = node.id();
    return isAround || !node.parent();
  });
  return found;
}

interface Move {
  /** The lines as they were. */
  lines: string[];
  /** The numbers of the line before which they stood, and of the one at which they now start. */
  from: number;
  to: number;
}

const codeOf = (lines: readonly string[]): string[] => lines.filter((line) => line.trim());

/** The lines that one hunk lost and another gained, if they are all that one of the two lost or gained. */
function moveBetween(loser: Hunk, gainer: Hunk): Move | undefined {
  const wanted = Math.min(codeOf(loser.removed).length, codeOf(gainer.added).length);
  if (wanted === 0) return undefined;
  const comparator = (old: string, now: string): boolean => old.trim() === now.trim();
  let [oldAt, newAt] = [0, 0];
  for (const { count, added, removed } of diffArrays([...loser.removed], [...gainer.added], {
    comparator,
  })) {
    const lines = loser.removed.slice(oldAt, oldAt + count);
    if (!added && !removed && codeOf(lines).length === wanted && /\w/.test(lines.join("")))
      return {
        lines,
        from: loser.newStart + Math.min(oldAt, loser.added.length),
        to: gainer.newStart + newAt,
      };
    [oldAt, newAt] = [oldAt + (added ? 0 : count), newAt + (removed ? 0 : count)];
  }
  return undefined;
}

/** For each statement that moved within its function, one hunk from its old place to its new. */
export function movesIn(hunks: readonly Hunk[], source: string, root: SyntaxNode): Hunk[] {
  const all = source.split("\n");
  const between = (first: number, next: number): string[] => all.slice(first - 1, next - 1);
  return hunks
    .flatMap((loser) =>
      hunks.flatMap((gainer) => (gainer !== loser && moveBetween(loser, gainer)) || []),
    )
    .filter(
      ({ lines, from, to }) =>
        functionAt(root, from) === functionAt(root, to) &&
        !onlyDeclare(root, to, to + lines.length - 1),
    )
    .map(({ lines, from, to }) => {
      const [newStart, after] = [Math.min(from, to), to + lines.length];
      const removed =
        from < to ? [...lines, ...between(from, to)] : [...between(after, from), ...lines];
      return {
        oldStart: newStart,
        newStart,
        added: between(newStart, Math.max(from, after)),
        removed,
      };
    });
}
