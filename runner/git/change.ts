import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { type Base, findBase } from "./base.ts";
import { changesBetween, type FileChange } from "./diff.ts";
import { git, type Repository } from "./git.ts";

/** What the working tree, with its uncommitted and untracked files, changes in a base commit. */
export interface Change extends Base {
  /** HEAD's commit. If the working tree differs from it, `-dirty-` and git's id of that tree follow. */
  head: string;
  files: FileChange[];
}

/** No part of a change, even in a project that forgot to ignore them. */
const INSTALLED = ["node_modules", ".venv", "__pycache__"].map(
  (folder) => `:(exclude,glob)**/${folder}/**`,
);

export async function readChange(
  repository: Repository,
  options: { base?: string | undefined } = {},
): Promise<Change> {
  const { root } = repository;
  const base = await findBase(repository, options.base);
  const asked = ["--git-path", "index", "--git-path", "objects", "HEAD", "HEAD^{tree}"];
  const [index = "", objects = "", commit = "", committedTree] = (
    await git(root, ["rev-parse", ...asked])
  ).split("\n");

  // The working tree is staged in an index and object store of our own, so the user's stay as they are.
  const scratch = mkdtempSync(join(tmpdir(), "catchproof-git-"));
  const env = {
    GIT_INDEX_FILE: join(scratch, "index"),
    GIT_OBJECT_DIRECTORY: join(scratch, "objects"),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(resolve(root, objects)),
  };
  try {
    mkdirSync(env.GIT_OBJECT_DIRECTORY);
    if (existsSync(resolve(root, index)))
      cpSync(resolve(root, index), env.GIT_INDEX_FILE, { preserveTimestamps: true });
    await git(root, ["add", "--all", "--", ".", ...INSTALLED], env);
    const tree = (await git(root, ["write-tree"], env)).trim();
    return {
      ...base,
      head: tree === committedTree ? commit : `${commit}-dirty-${tree}`,
      files: await changesBetween(repository, base.base, tree, env),
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
