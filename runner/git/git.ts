import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { messageOf, ValidationError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { withoutGitLocations } from "../process/sources.ts";

export async function git(cwd: string, ...args: string[]): Promise<string> {
  const options = {
    cwd,
    env: { ...withoutGitLocations(process.env), LC_ALL: "C" },
    maxBuffer: 2 ** 28,
  };
  try {
    return (await promisify(execFile)("git", ["-c", "core.fsmonitor=false", ...args], options))
      .stdout;
  } catch (cause) {
    const { code, stderr } = cause as { code?: unknown; stderr?: string };
    const why = code === "ENOENT" ? "git is not installed" : stderr?.trim() || messageOf(cause);
    throw new ValidationError(`git ${args[0]} failed: ${why}`, "invalid_input", { cause });
  }
}

/** Splits what git prints under `-z`. */
export const fields = (output: string): string[] => output.split("\0").slice(0, -1);

/** The user's repository. It is only ever read. */
export interface Repository {
  root: string;
  /** The user's directory, relative to `root`: empty, or ending in a slash. */
  prefix: string;
}

export async function openRepository(directory: string): Promise<Repository> {
  const cwd = await realpath(directory);
  const answer = await git(cwd, "rev-parse", "--show-toplevel", "--show-prefix").catch(
    (error: unknown) => {
      if (!/not a git repository/.test(messageOf(error))) throw error;
      throw new ValidationError(`${cwd} is not in a git repository, so it has no revisions.`);
    },
  );
  const [root = "", prefix = ""] = answer.split("\n");
  return { root: resolve(root), prefix };
}

/** Gives the commit that `revision` names. `option` is for the error. */
export async function resolveRevision(
  { root }: Repository,
  revision: string,
  option: string,
): Promise<string> {
  const verify = async (name: string): Promise<string> =>
    (await git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name)).trim();
  try {
    // In two steps, because a suffix would become part of a name such as `:/message`.
    return await verify(`${await verify(revision)}^{commit}`);
  } catch {
    const shallow = (await git(root, "rev-parse", "--is-shallow-repository")).trim() === "true";
    const advice = shallow ? " This clone is shallow: run `git fetch --unshallow` first." : "";
    throw new ValidationError(
      `${option}: this repository has no revision ${quote(revision)}.${advice}`,
    );
  }
}
