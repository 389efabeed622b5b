import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { quote } from "../../core/text/format.ts";
import { variable } from "../../runner/project/config.ts";
import type { ProvenanceInput } from "../../sdk/session.ts";
import { type Options, UsageError, type Values } from "../parsing/command.ts";

export const PROVENANCE_OPTIONS = {
  model: {
    type: "strings",
    value: "ROLE=VERSION",
    help: "A model that took part, such as judge=gpt-4o-2024-08-06; may be repeated",
  },
  commit: { type: "string", value: "SHA", help: "The code's commit (default: git's HEAD)" },
  branch: {
    type: "string",
    value: "NAME",
    help: "The branch, to filter runs by (default: from CI or git)",
  },
} as const satisfies Options;

async function git(...args: string[]): Promise<string | undefined> {
  const output = await promisify(execFile)("git", ["--no-optional-locks", ...args]).catch(
    () => undefined,
  );
  return output?.stdout.trim() || undefined;
}

async function headCommit(): Promise<string | undefined> {
  const [sha, changes] = await Promise.all([
    git("rev-parse", "--verify", "HEAD"),
    git("status", "--porcelain", "--untracked-files=no"),
  ]);
  // The commit alone would claim code that is not what ran.
  return sha && changes ? `${sha}-dirty` : sha;
}

function parseModel(text: string): [string, string] {
  const at = text.indexOf("=");
  if (at === 0 || at === text.length - 1)
    throw new UsageError(`--model needs ROLE=VERSION, not ${quote(text)}.`);
  return at < 0 ? ["model", text] : [text.slice(0, at), text.slice(at + 1)];
}

export async function collectProvenance(
  options: Values<typeof PROVENANCE_OPTIONS>,
): Promise<ProvenanceInput> {
  const inCi =
    variable("GITHUB_HEAD_REF") ?? variable("GITHUB_REF_NAME") ?? variable("CI_COMMIT_REF_NAME");
  const [codeSha, branch] = await Promise.all([
    options.commit ?? headCommit(),
    options.branch ?? inCi ?? git("branch", "--show-current"),
  ]);
  return { codeSha, branch, modelVersions: Object.fromEntries(options.model.map(parseModel)) };
}
