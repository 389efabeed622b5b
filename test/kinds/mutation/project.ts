import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { classifyMutation } from "../../../core/kinds/mutation/classify.ts";
import { planFromChange } from "../../../runner/mutation/change/plan.ts";
import { expandPlan } from "../../../runner/mutation/plan-file.ts";
import { gatherEvidence, runMutationPlan } from "../../../runner/mutation/runner.ts";

/** A directory with these files, removed after the test. */
export function project(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "project-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

export const contents = (root) =>
  Object.fromEntries(
    readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((file) => [file.slice(root.length + 1), readFileSync(file, "latin1")]),
  );

export const sh = (script) => ["sh", "-c", script];

export async function mutate(root, planFile, options = {}) {
  const plan = expandPlan(planFile);
  const evidence = await runMutationPlan(plan, { root, ...options });
  const judged = classifyMutation(plan, evidence);
  const verdicts = Object.fromEntries(judged.result.cases.map(({ id, verdict }) => [id, verdict]));
  return { ...judged, evidence, verdicts };
}

/** Mutates what is not committed yet. */
export async function mutateChange(root, options = {}, jobs = 2) {
  const { plan, testerFor } = await planFromChange({ directory: root, base: "HEAD", ...options });
  return classifyMutation(plan, await gatherEvidence(plan, { root, testerFor, jobs }));
}

/** A killed process stays in the table until something reaps it. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
