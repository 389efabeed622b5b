import type { ProvenanceInput } from "../../sdk/session.ts";
import { askGit, git } from "../git/git.ts";
import { variable } from "./config.ts";

/** The commit alone would claim code that is not what ran, so only a tree known to be clean gets it. */
async function headCommit(cwd: string): Promise<string | undefined> {
  const [sha, clean] = await Promise.all([
    askGit(cwd, ["rev-parse", "--verify", "HEAD"]),
    git(cwd, ["status", "--porcelain", "--untracked-files=no"]).then(
      (changes) => changes === "",
      () => false,
    ),
  ]);
  return sha && !clean ? `${sha}-dirty` : sha;
}

/** Fills in the commit and the branch that `given` leaves out, from CI's variables and from git. */
export async function findProvenance(
  given: ProvenanceInput = {},
  cwd = process.cwd(),
): Promise<ProvenanceInput> {
  const inCi =
    variable("GITHUB_HEAD_REF") ?? variable("GITHUB_REF_NAME") ?? variable("CI_COMMIT_REF_NAME");
  const [codeSha, branch] = await Promise.all([
    given.codeSha ?? headCommit(cwd),
    given.branch ?? inCi ?? askGit(cwd, ["branch", "--show-current"]),
  ]);
  return { ...given, codeSha, branch };
}
