import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync } from "node:fs";
import { join, normalize, sep } from "node:path";
import { CatchproofError } from "../../core/errors.ts";
import { childEnvironment } from "./run.ts";

/** Compiled Python is matched to its source by size and whole seconds, so it could hide an edit. */
const NEVER_COPIED = new Set([".git", "__pycache__"]);

/** Git's hooks set these, and they would point every git command at the working copy. */
const GIT_LOCATIONS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

export const withoutGitLocations = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !GIT_LOCATIONS.test(name)));

/** With these on, reading a tree would run the repository's hooks or write into it. */
const READ_ONLY = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
].flatMap((setting) => ["-c", setting]);

function git(cwd: string, args: string[], extra: NodeJS.ProcessEnv = {}): string {
  const env = { ...withoutGitLocations(childEnvironment()), ...extra };
  return execFileSync("git", [...READ_ONLY, ...args], {
    cwd,
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: "pipe",
  });
}

function listedByGit(directory: string): string[] {
  try {
    const listing = git(directory, [
      "ls-files",
      "-z",
      "--cached",
      "--others",
      "--exclude-standard",
    ]);
    return [...new Set(listing.split("\0").filter(Boolean))].map((path) => normalize(path));
  } catch {
    return [];
  }
}

/**
 * The files and links of a project, relative to it: those that git does not ignore, or all of them
 * where git knows none. Installed packages are not sources.
 */
export function listSources(root: string, which: "unignored" | "everything"): string[] {
  const sources: string[] = [];
  const visit = (directory: string, askGit: boolean): void => {
    const listed = askGit ? listedByGit(join(root, directory)) : [];
    const known = listed.length > 0;
    for (const entry of known ? listed : readdirSync(join(root, directory))) {
      if (entry.split(sep).some((name) => NEVER_COPIED.has(name))) continue;
      if (which === "unignored" && !known && entry === "node_modules") continue;
      const path = join(directory, entry);
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      // Git lists a directory only when it is a repository of its own.
      if (stats?.isDirectory()) visit(path, known);
      else if (stats?.isFile() || stats?.isSymbolicLink()) sources.push(path);
    }
  };
  visit("", which === "unignored");
  return sources;
}

/** Writes out `root` as it was at a revision, without touching the repository. Gives the place. */
export function exportRevision(root: string, revision: string, scratch: string): string {
  const index = { GIT_INDEX_FILE: join(scratch, "index") };
  const tree = join(scratch, "revision");
  try {
    const [top = root, prefix = ""] = git(root, [
      "rev-parse",
      "--show-toplevel",
      "--show-prefix",
    ]).split("\n");
    const id = git(root, [
      "rev-parse",
      "--verify",
      "--end-of-options",
      `${revision}^{tree}`,
    ]).trim();
    git(top, ["read-tree", "--no-sparse-checkout", `${id}:${prefix}`], index);
    git(top, ["checkout-index", "--all", `--prefix=${tree}/`], index);
    return tree;
  } catch (cause) {
    const said = String((cause as { stderr?: string }).stderr ?? cause).trim();
    throw new CatchproofError("bad_revision", `Git cannot check out ${revision}: ${said}`, {
      cause,
    });
  }
}
