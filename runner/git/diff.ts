import { fields, git, type Repository } from "./git.ts";
import { type FileRole, type Mention, roleOf } from "./roles.ts";

/** Lines that took the place of others. Where a side is empty, its start is the line that follows. */
export interface Hunk {
  oldStart: number;
  removed: string[];
  newStart: number;
  added: string[];
}

/** One changed file. Paths are from the repository's root, and differ only if it was renamed. */
export interface FileChange {
  path: string;
  oldPath: string;
  status: "added" | "modified" | "deleted" | "renamed";
  role: FileRole;
  hunks: Hunk[];
}

const STATUSES = { A: "added", M: "modified", D: "deleted", R: "renamed" } as const;
/** Beyond this many files, a change is not worth a search of the tree for each. */
const MOST_SEARCHES = 300;

const range = (start: number, length: number): number[] =>
  Array.from({ length }, (_, offset) => start + offset);

export const addedLines = ({ hunks }: FileChange): number[] =>
  hunks.flatMap(({ newStart, added }) => range(newStart, added.length));

/** Old lines that were removed or replaced, and the line after an insertion, which it guards. */
export const replacedLines = ({ hunks }: FileChange): number[] =>
  hunks.flatMap(({ oldStart, removed }) => range(oldStart, removed.length || 1));

function readHunk(text: string): Hunk {
  const [header = "", ...lines] = text.split("\n");
  const [, from, to] = /^-(\d+)\S* \+(\d+)/.exec(header) ?? [];
  const marked = (sign: string): string[] =>
    lines.filter((line) => line.startsWith(sign)).map((line) => line.slice(1));
  const [removed, added] = [marked("-"), marked("+")];
  const start = (given: unknown, side: string[]): number => Number(given) + (side.length ? 0 : 1);
  return { oldStart: start(from, removed), removed, newStart: start(to, added), added };
}

/** The difference between two commits or trees. `env` tells git where else to find objects. */
export async function changesBetween(
  { root }: Repository,
  from: string,
  to: string,
  env?: NodeJS.ProcessEnv,
): Promise<FileChange[]> {
  // Plumbing, so that the user's diff settings change nothing.
  const diff = (...format: string[]): Promise<string> =>
    git(root, ["diff-tree", "-r", "-M", "--diff-filter=AMDR", ...format, from, to], env);
  const searches = new Map<string, Mention[]>();
  async function mentioning(text: string): Promise<Mention[]> {
    if (!searches.has(text) && searches.size < MOST_SEARCHES) {
      const plain = ["--no-line-number", "--no-column", "--no-color"];
      const search = ["grep", "-zIFw", ...plain, "-e", text, to];
      const found = await git(root, search, env).catch(() => "");
      searches.set(
        text,
        found.split("\n").map((match) => {
          const [name = "", line = ""] = match.split("\0");
          return { path: name.slice(to.length + 1), line };
        }),
      );
    }
    return searches.get(text) ?? [];
  }

  // Names come from a second listing, in the same order, because a patch quotes and escapes them.
  const [listing, patch] = await Promise.all([diff("--name-status", "-z"), diff("-p", "-U0")]);
  const names = fields(listing).values();
  const next = (): string => names.next().value ?? "";
  const changes: FileChange[] = [];
  for (const section of `\n${patch}`.split("\ndiff --git ").slice(1)) {
    const status = STATUSES[next()[0] as keyof typeof STATUSES];
    const oldPath = next();
    const path = status === "renamed" ? next() : oldPath;
    const hunks = section.split("\n@@ ").slice(1).map(readHunk);
    changes.push({ path, oldPath, status, role: await roleOf(path, mentioning), hunks });
  }
  return changes;
}
