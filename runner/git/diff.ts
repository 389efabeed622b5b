import { fields, git, type Repository } from "./git.ts";

export interface Side {
  path: string;
  lines: number[];
}

/** One file that the fix changed. A side is null where the file does not exist. */
export interface FileChange {
  /** Lines removed or replaced, and the line that follows an insertion, which it guards. */
  buggy: Side | null;
  /** Lines added. */
  fixed: Side | null;
}

const HUNK = /\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g;

const range = (start: number, length: number): number[] =>
  Array.from({ length }, (_, offset) => start + offset);

function changedLines(patch: string): { before: number[]; after: number[] } {
  const hunks = [...patch.matchAll(HUNK)];
  return {
    before: hunks.flatMap(([, start, count = "1"]) =>
      count === "0" ? [Number(start) + 1] : range(Number(start), Number(count)),
    ),
    after: hunks.flatMap(([, , , start, count = "1"]) => range(Number(start), Number(count))),
  };
}

export async function changesBetween(
  { root }: Repository,
  buggy: string,
  fixed: string,
): Promise<FileChange[]> {
  // Plumbing, so that the user's diff settings change nothing.
  const diff = (...format: string[]): Promise<string> =>
    git(root, "diff-tree", "-r", "-M", "--diff-filter=AMDR", ...format, buggy, fixed);
  // Names come from a second listing, in the same order, because a patch quotes and escapes them.
  const [listing, patch] = await Promise.all([diff("--name-status", "-z"), diff("-p", "-U0")]);
  const names = fields(listing).values();
  const next = (): string => names.next().value ?? "";
  return `\n${patch}`
    .split("\ndiff --git ")
    .slice(1)
    .map((section) => {
      const status = next();
      const oldPath = next();
      const newPath = status.startsWith("R") ? next() : oldPath;
      const { before, after } = changedLines(section);
      return {
        buggy: status === "A" ? null : { path: oldPath, lines: before },
        fixed: status === "D" ? null : { path: newPath, lines: after },
      };
    });
}
