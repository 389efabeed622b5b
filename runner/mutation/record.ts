import { option, ValidationError } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { classifyCase } from "../../core/kinds/mutation/classify-case.ts";
import type {
  CaseDefinition,
  CaseEvidence,
  MutationPlan,
  NamedTests,
} from "../../schemas/mutation.ts";
import type { MutationPlanFileInput } from "../../schemas/mutation-plan-file.ts";
import type { CaseVerdict } from "../../schemas/mutation-result.ts";
import { readTextFile, writeTextFile } from "../files/text.ts";
import { expandPlan, parsePlanFile } from "./plan-file.ts";
import type { MutationRunEvidence } from "./runner.ts";

type WrittenCase = MutationPlanFileInput["cases"][number];

export type Recording = { id: string; changed: boolean } & (
  | { failures: string[] }
  | { failures: null; verdict: CaseVerdict; reason: string }
);

export interface RecordOptions {
  /** Where to write the plan; by default, in its place. */
  out?: string | undefined;
  only: readonly string[];
  run(plan: MutationPlan): Promise<MutationRunEvidence>;
}

const ANY_TEST = { kind: "any-test" } as const;

const isRecordable = ({ expect }: WrittenCase): boolean =>
  !expect || "failures" in expect || expect.kind === "any-test";

/** The cases that name tests or are yet to. Names that merely let them run make the plan ask for a report. */
function planToRecord(written: MutationPlanFileInput, only: readonly string[]): MutationPlan {
  const cases = written.cases.map((short) =>
    isRecordable(short) ? { ...short, expect: { failures: ["?"] } } : short,
  );
  const plan = expandPlan({ ...written, cases }, only);
  const named = plan.cases.filter(({ expect }) => expect.kind === "named-tests");
  return { ...plan, cases: named.map((definition) => ({ ...definition, expect: ANY_TEST })) };
}

/** The expectation that fits what happened. The classifier still decides whether that is a catch. */
function observedExpectation({ stages }: CaseEvidence): NamedTests {
  const test = stages.find(({ stage }) => stage === "test");
  const { failedIds = [], executedIds = [] } = test?.selection ?? {};
  const failures = failedIds.length > 0 ? failedIds : [executedIds[0] ?? "?"];
  const exitCode = test?.outcome.kind === "exit" && test.outcome.code > 0 ? test.outcome.code : 1;
  return { kind: "named-tests", failures, exitCode, replayRequired: false };
}

/** Writes what was observed into `short`. A mutant that no test caught stays, so the plan fails until one does. */
function recordCase(
  short: WrittenCase,
  definition: CaseDefinition,
  evidence: CaseEvidence,
  usualExitCode = 1,
): Recording {
  const { id } = short;
  const expect = observedExpectation(evidence);
  const { verdict, reason } = classifyCase({ ...definition, expect }, evidence);
  if (verdict !== "caught") {
    const changed =
      !short.expect && evidence.baseline.kind === "passed" && evidence.stopped === null;
    if (changed) short.expect = ANY_TEST;
    return {
      id,
      changed,
      failures: null,
      verdict,
      reason: verdict === "survived" ? "No test failed." : reason,
    };
  }
  const { failures, exitCode } = expect;
  const before = short.expect && "failures" in short.expect ? short.expect : undefined;
  const usual = before?.exitCode ?? usualExitCode;
  const same = JSON.stringify([...new Set(before?.failures)].sort()) === JSON.stringify(failures);
  const changed = !same || exitCode !== usual;
  if (changed) short.expect = { ...before, failures, ...(exitCode !== usual && { exitCode }) };
  return { id, failures, changed };
}

function checkRewritable(text: string, path: string): void {
  try {
    parseJson(text, path);
  } catch {
    throw new ValidationError(
      `${path} is not plain JSON, and rewriting it would lose its comments. Name another file with ${option("out")}.`,
    );
  }
}

/** Runs a plan file's mutants, and writes the tests that fail into it. */
export async function recordFailures(
  path: string,
  { out = path, only, run }: RecordOptions,
): Promise<Recording[]> {
  const text = await readTextFile(path);
  const written = parsePlanFile(text, path);
  if (out === path) checkRewritable(text, path);
  const plan = planToRecord(written, only);
  if (plan.cases.length === 0)
    throw new ValidationError(`${path} has no case whose failures could be recorded.`);

  const { cases } = await run(plan);
  if (out === path && (await readTextFile(path)) !== text) {
    throw new ValidationError(`${path} was edited while its cases ran, so it is left as it is.`);
  }
  const byId = new Map(written.cases.map((short) => [short.id, short]));
  const recordings = cases.map(({ id, evidence }, at) =>
    recordCase(
      byId.get(id) as WrittenCase,
      plan.cases[at] as CaseDefinition,
      evidence,
      written.exitCode,
    ),
  );
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  if (out !== path || recordings.some(({ changed }) => changed))
    await writeTextFile(out, `${JSON.stringify(written, null, indent)}\n`);
  return recordings;
}
