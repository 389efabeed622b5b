import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { messageOf, option, ValidationError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { childEnvironment } from "../process/run.ts";

/** Git's hooks set these, and they would point every git command at the working copy. */
const GIT_LOCATIONS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

export const withoutGitLocations = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !GIT_LOCATIONS.test(name)));

/** Without these, reading a tree would run the repository's hooks or write into it. */
const READ_ONLY = [
  "--no-optional-locks",
  ...["-c", "core.hooksPath=/dev/null"],
  ...["-c", "core.fsmonitor=false"],
  ...["-c", "core.splitIndex=false"],
];

/** Runs git and gives what it printed. Throws ValidationError, in git's words, if it fails. */
export async function git(cwd: string, args: string[], extra?: NodeJS.ProcessEnv): Promise<string> {
  const env = { ...withoutGitLocations(childEnvironment()), LC_ALL: "C", ...extra };
  try {
    const options = { cwd, env, maxBuffer: 2 ** 30 };
    return (await promisify(execFile)("git", [...READ_ONLY, ...args], options)).stdout;
  } catch (cause) {
    const { code, stderr = "" } = cause as { code?: unknown; stderr?: string };
    const why = code === "ENOENT" ? "git is not installed" : stderr.trim() || messageOf(cause);
    throw new ValidationError(`git ${args[0]} failed: ${why}`, "invalid_input", { cause });
  }
}

/** One line of git's, or undefined where it has no answer. */
export const askGit = (cwd: string, args: string[]): Promise<string | undefined> =>
  git(cwd, args).then(
    (output) => output.trim() || undefined,
    () => undefined,
  );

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
  const answer = await git(cwd, ["rev-parse", "--show-toplevel", "--show-prefix"]).catch(
    (error: unknown) => {
      if (!/not a git repository/.test(messageOf(error))) throw error;
      throw new ValidationError(`${cwd} is not in a git repository, so it has no revisions.`);
    },
  );
  const [root = "", prefix = ""] = answer.split("\n");
  return { root: resolve(root), prefix };
}

export const isShallow = async ({ root }: Repository): Promise<boolean> =>
  (await askGit(root, ["rev-parse", "--is-shallow-repository"])) === "true";

export async function findCommit({ root }: Repository, name: string): Promise<string | undefined> {
  const verify = (text: string): Promise<string | undefined> =>
    askGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", text]);
  // In two steps, because a suffix would become part of a name such as `:/message`.
  const object = await verify(name);
  return object && verify(`${object}^{commit}`);
}

/** Gives the commit that `revision` names. `optionName` is for the error. */
export async function resolveRevision(
  repository: Repository,
  revision: string,
  optionName: string,
): Promise<string> {
  const commit = await findCommit(repository, revision);
  if (commit) return commit;
  const remote = `origin/${revision}`;
  let advice = "";
  if (await findCommit(repository, remote)) advice = ` It has ${quote(remote)}.`;
  else if (await isShallow(repository))
    advice = " This clone is shallow: run `git fetch --unshallow` first.";
  throw new ValidationError(
    `This repository has no revision ${quote(revision)}, which ${option(optionName)} names.${advice}`,
  );
}
