import { CatchproofError, option } from "../../core/errors.ts";
import { variable } from "../project/config.ts";
import { askGit, findCommit, isShallow, type Repository, resolveRevision } from "./git.ts";

/** The commit that a change starts from, and the branch or revision that led to it. */
export interface Base {
  base: string;
  baseName: string;
}

/** Where each CI service names the branch that a pull request is to be merged into. */
const TARGET_VARIABLES = [
  "GITHUB_BASE_REF",
  "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
  "BITBUCKET_PR_DESTINATION_BRANCH",
  "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
  "SYSTEM_PULLREQUEST_TARGETBRANCH",
  "CHANGE_TARGET",
];
const USUAL_BRANCHES = ["main", "master", "trunk", "develop"];
const REMOTES = ["upstream", "origin"];

async function defaultBranches({ root }: Repository): Promise<string[]> {
  const heads = await Promise.all(
    REMOTES.map((remote) => askGit(root, ["symbolic-ref", `refs/remotes/${remote}/HEAD`])),
  );
  const stated = heads.find(Boolean)?.split("/").slice(3).join("/");
  const branch = stated ?? variable("CI_DEFAULT_BRANCH");
  return branch ? [branch] : USUAL_BRANCHES;
}

const mergeBase = ({ root }: Repository, commits: string[]): Promise<string | undefined> =>
  askGit(root, ["merge-base", "HEAD", ...commits]);

async function noBase(repository: Repository, branch: string | undefined): Promise<never> {
  const shallow = await isShallow(repository);
  const refspec = branch
    ? `${branch}:refs/remotes/origin/${branch}`
    : "HEAD:refs/remotes/origin/main";
  const fetch = `git fetch ${shallow ? "--unshallow " : ""}origin ${refspec}`;
  const problem = shallow
    ? `This clone is shallow, and lacks the commit where the change began. Run \`${fetch}\` (in GitHub Actions, check out with \`fetch-depth: 0\`), or`
    : branch
      ? `This clone shares no commit with a branch ${branch}. Run \`${fetch}\`, or`
      : `There is no branch ${USUAL_BRANCHES.join(", ")} to compare with, so`;
  throw new CatchproofError(
    "no_base",
    `${problem} name the base with ${option("base")}, such as HEAD~1.`,
  );
}

/**
 * Where the present branch left `given`. By default that is the pull request's target in CI, and
 * otherwise the default branch.
 */
export async function findBase(repository: Repository, given?: string): Promise<Base> {
  if (given !== undefined) {
    const commit = await resolveRevision(repository, given, "base");
    return { base: (await mergeBase(repository, [commit])) ?? commit, baseName: given };
  }
  const target = TARGET_VARIABLES.map(variable)
    .find(Boolean)
    ?.replace(/^refs\/heads\//, "");
  const branches = target ? [target] : await defaultBranches(repository);
  const current = await askGit(repository.root, ["branch", "--show-current"]);
  for (const branch of branches) {
    const tips = (names: string[]): Promise<string[]> =>
      Promise.all(names.map((name) => findCommit(repository, name))).then((found) =>
        found.filter((commit) => commit !== undefined),
      );
    const remote = await tips(REMOTES.map((name) => `refs/remotes/${name}/${branch}`));
    // Any copy of the branch may be stale, and git takes the latest fork from them all. On the
    // branch itself, the commits that are not pushed yet are the change.
    const local =
      current === branch && remote.length > 0 ? [] : await tips([`refs/heads/${branch}`]);
    if (remote.length + local.length === 0) continue;
    const base = await mergeBase(repository, [...remote, ...local]);
    return base ? { base, baseName: branch } : noBase(repository, branch);
  }
  return noBase(repository, branches.length === 1 ? branches[0] : undefined);
}
