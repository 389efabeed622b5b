import { ValidationError } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { plural } from "../../core/text/format.ts";
import { visible } from "../../core/text/visible.ts";
import { readTextFile, writeTextFile } from "../../runner/files/text.ts";
import { parsePlanFile } from "../../runner/mutation/plan-file.ts";
import {
  asObserved,
  planToRecord,
  type Recording,
  recordFailures,
} from "../../runner/mutation/record.ts";
import { runMutationPlan } from "../../runner/mutation/runner.ts";
import { EXIT, type Output } from "../parsing/command.ts";
import type { MutateInvocation } from "./options.ts";
import { progressOf } from "./progress.ts";

function checkRewritable(text: string, path: string): void {
  try {
    parseJson(text, path);
  } catch {
    throw new ValidationError(
      `${path} is not plain JSON, and rewriting it would lose its comments. Give --out FILE.`,
    );
  }
}

function describe(recording: Recording): string[] {
  if (!recording.failures)
    return [`${recording.id}: not recorded, ${recording.verdict}. ${recording.reason}`];
  return recording.changed
    ? [`${recording.id}:`, ...recording.failures.map((id) => `  ${id}`)]
    : [];
}

export async function recordPlan(
  path: string,
  { options, ui, signal }: MutateInvocation,
): Promise<Output> {
  const text = await readTextFile(path);
  const written = parsePlanFile(text, path);
  const { out = path, jobs, logs, only } = options;
  if (out === path) checkRewritable(text, path);
  const plan = planToRecord(written, only);
  if (plan.cases.length === 0)
    throw new ValidationError(`${path} has no case whose failures could be recorded.`);
  plan.baselineRuns = options["baseline-runs"] ?? plan.baselineRuns;

  const progress = progressOf(ui, { total: plan.cases.length, logs, judgeAs: asObserved });
  const evidence = await runMutationPlan(plan, { root: ".", jobs, signal, ...progress });
  if (out === path && (await readTextFile(path)) !== text) {
    throw new ValidationError(`${path} was edited while its cases ran, so it is left as it is.`);
  }
  const cases = recordFailures(written, plan, evidence);
  const changed = cases.filter((one) => one.failures && one.changed).length;
  const missed = cases.filter((one) => !one.failures).length;
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  if (changed > 0 || out !== path)
    await writeTextFile(out, `${JSON.stringify(written, null, indent)}\n`);

  const ending = [
    changed > 0
      ? `Wrote the failures of ${plural(changed, "case")} to ${out}. Check that these are the tests that should fail.`
      : "No failure set changed.",
    ...(missed > 0
      ? [`${plural(missed, "case")} could not be recorded: add a test, or mend or remove the case.`]
      : []),
    "Nothing was sealed.",
  ];
  return {
    json: { plan: out, changed, cases },
    text: [...cases.flatMap(describe), ending.join(" ")].map(visible).join("\n"),
    exitCode: missed > 0 ? EXIT.failed : EXIT.ok,
  };
}
