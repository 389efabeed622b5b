import { otherCheckout } from "../../schemas/keyless.ts";
import type { ProvenanceInput } from "../../sdk/session.ts";
import { currentPullRequest, type PullRequest } from "../ci/github.ts";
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

/** On a pull request GitHub checks out a temporary merge, which nobody can look up later. */
function nameOfMerge(commit: string | undefined, pullRequest?: PullRequest): string | undefined {
  const merge = variable("GITHUB_SHA");
  const isMerge = variable("GITHUB_EVENT_NAME") === "pull_request" && merge !== pullRequest?.commit;
  return pullRequest && merge && isMerge
    ? commit?.replace(merge, `${pullRequest.commit}-merged`)
    : commit;
}

function branchInCi(commit: string | undefined, pullRequest?: PullRequest): string | undefined {
  const other = otherCheckout(variable("GITHUB_EVENT_NAME"), variable("GITHUB_SHA") ?? "", commit);
  if (other) return other;
  const tag =
    variable("GITHUB_REF_TYPE") === "tag" ? variable("GITHUB_REF_NAME") : variable("CI_COMMIT_TAG");
  if (tag) return `refs/tags/${tag}`;
  const source = variable("CI_MERGE_REQUEST_SOURCE_PROJECT_PATH");
  const fork = source && source !== variable("CI_MERGE_REQUEST_PROJECT_PATH");
  if (fork) return `${source}:${variable("CI_COMMIT_REF_NAME")}`;
  return (
    pullRequest?.branch ??
    variable("GITHUB_HEAD_REF") ??
    variable("GITHUB_REF_NAME") ??
    variable("CI_COMMIT_REF_NAME")
  );
}

/**
 * An experiment that was never committed does not speak for its branch. In CI, changes are the
 * build's.
 */
async function branchHere(commit: string | undefined, cwd: string): Promise<string | undefined> {
  const branch = await askGit(cwd, ["branch", "--show-current"]);
  return branch && commit?.endsWith("-dirty") && !variable("CI") ? `${branch}-dirty` : branch;
}

/** Fills in the commit and the branch that `given` leaves out, from CI's variables and from git. */
export async function findProvenance(
  given: ProvenanceInput = {},
  cwd = process.cwd(),
): Promise<ProvenanceInput> {
  const pullRequest = await currentPullRequest();
  const codeSha = given.codeSha ?? nameOfMerge(await headCommit(cwd), pullRequest);
  const branch =
    given.branch ?? branchInCi(codeSha, pullRequest) ?? (await branchHere(codeSha, cwd));
  return { ...given, codeSha, branch };
}
