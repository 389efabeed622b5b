import { fields, git, type Repository } from "./git.ts";
import { type FileRole, isCode, isOnlyNamedAsTest, type Mention, roleOf } from "./roles.ts";
import { mayHoldTestSettings, splitManifest } from "./test-settings.ts";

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

const DIFF = ["diff-tree", "-r", "-M", "--diff-filter=AMDR"];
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
    git(root, [...DIFF, ...format, from, to], env);
  const searches = new Map<string, Mention[]>();
  async function mentioning(tree: string, text: string): Promise<Mention[]> {
    const key = `${tree} ${text}`;
    if (!searches.has(key) && searches.size < MOST_SEARCHES) {
      const plain = ["--no-line-number", "--no-column", "--no-color"];
      const search = ["grep", "-zIFw", ...plain, "-e", text, tree];
      const found = await git(root, search, env).catch(() => "");
      searches.set(
        key,
        found.split("\n").map((match) => {
          const [name = "", line = ""] = match.split("\0");
          return { path: name.slice(tree.length + 1), line };
        }),
      );
    }
    return searches.get(key) ?? [];
  }
  const roleIn = (tree: string, path: string): Promise<FileRole> =>
    roleOf(path, (text) => mentioning(tree, text));

  async function changesOnlyTestSettings(path: string): Promise<boolean> {
    if (!mayHoldTestSettings(path)) return false;
    const productIn = async (tree: string): Promise<string> =>
      splitManifest(path, await read(tree, path)).product;
    return (await productIn(from)) === (await productIn(to));
  }

  const read = (tree: string, path: string): Promise<string> =>
    git(root, ["cat-file", "blob", `${tree}:${path}`], env);

  /** Cargo goes by how a module is declared, and not by its name. */
  async function roleInRust(path: string, named: FileRole): Promise<FileRole> {
    const [, folder, name] = /^(.*\/)(\w+)\.rs$/.exec(path.replace(/\/mod\.rs$/, ".rs")) ?? [];
    if (!name || (named !== "source" && !isOnlyNamedAsTest(path))) return named;
    const parents = [
      `${folder}lib.rs`,
      `${folder}main.rs`,
      `${folder}mod.rs`,
      `${folder?.slice(0, -1)}.rs`,
    ];
    const search = [
      "grep",
      "-hF",
      "-B1",
      "--no-line-number",
      "--no-column",
      "--no-color",
      "-e",
      `mod ${name};`,
      to,
      "--",
      ...parents,
    ];
    const found = await git(root, search, env).catch(() => "");
    if (new RegExp(`#\\[cfg\\((?:all\\()?test\\b.*\\]\\s*(?:pub\\S* )?mod ${name};`).test(found))
      return named === "source" ? "support" : named;
    if (named === "source" || !found) return named;
    const text = await read(to, path).catch(() => "");
    return /^#(?:!\[cfg\(test|\[[\w:]*test\b)/m.test(text) ? named : "source";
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
    // To git, code is binary if it holds a NUL or is marked `-diff`.
    const isHidden = isCode(path) && /^Binary files /m.test(section);
    const text = isHidden
      ? await git(
          root,
          [
            ...DIFF,
            "-p",
            "-U0",
            "--text",
            from,
            to,
            "--",
            ...[oldPath, path].map((one) => `:(literal)${one}`),
          ],
          env,
        )
      : section;
    const hunks = text.split("\n@@ ").slice(1).map(readHunk);
    const isSetting = status === "modified" && (await changesOnlyTestSettings(path));
    const named = isSetting ? "support" : await roleIn(status === "deleted" ? from : to, path);
    const role = await roleInRust(path, named);
    // What leaves the product for the tests was the product's on the older revision.
    if (status === "renamed" && role !== "source" && (await roleIn(from, oldPath)) === "source")
      changes.push(
        { path: oldPath, oldPath, status: "deleted", role: "source", hunks: [] },
        { path, oldPath: path, status: "added", role, hunks },
      );
    else changes.push({ path, oldPath, status, role, hunks });
  }
  return changes;
}
