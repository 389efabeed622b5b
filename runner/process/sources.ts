import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, normalize, sep } from "node:path";
import { CatchproofError, messageOf } from "../../core/errors.ts";
import { askGit, fields, git, openRepository } from "../git/git.ts";
import { roleByName } from "../git/roles.ts";

/** Compiled Python is matched to its source by size and whole seconds, so it could hide an edit. */
const NEVER_COPIED = new Set([".git", "__pycache__"]);

const GIT_LISTS = {
  tracked: ["--cached"],
  unignored: ["--cached", "--others", "--exclude-standard"],
};

async function listedByGit(directory: string, which: keyof typeof GIT_LISTS): Promise<string[]> {
  const listing = await git(directory, ["ls-files", "-z", ...GIT_LISTS[which]]).catch(() => "");
  return [...new Set(fields(listing))].map((path) => normalize(path));
}

/**
 * The files and links of a project, relative to it: those that git lists, or all of them where git
 * knows none. Installed packages are not sources.
 */
export async function listSources(
  root: string,
  which: keyof typeof GIT_LISTS | "everything",
): Promise<string[]> {
  const sources: string[] = [];
  const visit = async (directory: string, askGit: boolean): Promise<void> => {
    const listed =
      askGit && which !== "everything" ? await listedByGit(join(root, directory), which) : [];
    const known = listed.length > 0;
    for (const entry of known ? listed : readdirSync(join(root, directory))) {
      if (entry.split(sep).some((name) => NEVER_COPIED.has(name))) continue;
      if (which !== "everything" && !known && entry === "node_modules") continue;
      const path = join(directory, entry);
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      // Git lists a directory only when it is a repository of its own.
      if (stats?.isDirectory()) await visit(path, known);
      else if (stats?.isFile() || stats?.isSymbolicLink()) sources.push(path);
    }
  };
  await visit("", true);
  return sources;
}

/** Names the tracked files and all tests as they stand. A job's own logs and reports do not change it. */
export async function digestSources(root: string): Promise<string> {
  const digest = createHash("sha256");
  const tests = (await listSources(root, "unignored")).filter((one) => roleByName(one) === "test");
  for (const path of [...new Set([...(await listSources(root, "tracked")), ...tests])].sort()) {
    const file = join(root, path);
    const content = lstatSync(file).isSymbolicLink() ? readlinkSync(file) : readFileSync(file);
    digest.update(`${path}\0${content.length}\0`).update(content);
  }
  return digest.digest("hex");
}

/**
 * Writes out `root` as it was at a revision, with these of its submodules, without touching the
 * repository. Gives the place.
 */
export async function exportRevision(
  root: string,
  revision: string,
  scratch: string,
  submodules: readonly string[] = [],
): Promise<string> {
  const index = { GIT_INDEX_FILE: join(scratch, "index") };
  const tree = join(scratch, "revision");
  try {
    const { root: top, prefix } = await openRepository(root);
    const id = await git(root, ["rev-parse", "--verify", "--end-of-options", `${revision}^{tree}`]);
    await git(top, ["read-tree", "--no-sparse-checkout", `${id.trim()}:${prefix}`], index);
    await git(top, ["checkout-index", "--all", `--prefix=${tree}/`], index);
    for (const path of submodules) {
      const pin = await askGit(root, ["rev-parse", "--verify", "--quiet", `${revision}:${path}`]);
      if (!pin) continue;
      await git(join(root, path), ["read-tree", pin], index);
      await git(
        join(root, path),
        ["checkout-index", "--all", `--prefix=${join(tree, path)}/`],
        index,
      );
    }
    return tree;
  } catch (cause) {
    const message = `Git cannot check out ${revision}: ${messageOf(cause)}`;
    throw new CatchproofError("bad_revision", message, { cause });
  }
}
