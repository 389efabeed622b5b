import * as z from "zod/mini";
import { messageOf, option, ValidationError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import {
  definitionFault,
  hasCommand,
  stageInQuestion,
} from "../../core/kinds/mutation/definition.ts";
import { checkSelection } from "../../core/kinds/mutation/selection.ts";
import { quote } from "../../core/text/format.ts";
import {
  type CaseDefinition,
  CaseSettings,
  type Edit,
  type Expectation,
  MutationPlan,
} from "../../schemas/mutation.ts";
import { MutationPlanFile, type MutationPlanFileInput } from "../../schemas/mutation-plan-file.ts";
import { JsonReader } from "../files/json.ts";
import { readTextFile } from "../files/text.ts";
import { matchesWildcard } from "../process/wildcard.ts";
import { Project } from "../test-runners/adapter.ts";
import { withReport } from "../test-runners/given-command.ts";
import { describeEdits } from "./edits.ts";
import { readsReport } from "./stages.ts";

export type ShortCase = MutationPlanFile["cases"][number];

/** Gives the plan as it was written, without defaults, once it is known to be well formed. */
export function parsePlanFile(text: string, name: string): MutationPlanFileInput {
  const [first, second] = new JsonReader(text, name).readAll();
  if (!first) throw new ValidationError(`${name} is empty.`);
  if (second) throw new ValidationError(`${name}, line ${second.line}: a plan is one JSON object.`);
  const written = JSON.parse(JSON.stringify(first.value));
  try {
    validate(MutationPlanFile, written, "plan");
  } catch (error) {
    throw new ValidationError(`${name}: ${messageOf(error)}`);
  }
  return written;
}

function expectationOf({ id, expect }: ShortCase, file: MutationPlanFile): Expectation {
  if (!expect) {
    throw new ValidationError(
      `The case ${quote(id)} has no "expect". Name the tests that must fail, or let ${option("record")} fill them in.`,
    );
  }
  if (!("failures" in expect)) return expect;
  return { ...expect, kind: "named-tests", exitCode: expect.exitCode ?? file.exitCode ?? 1 };
}

function patternFault(pattern: string): string | null {
  try {
    new RegExp(pattern);
    return null;
  } catch (error) {
    return `"tokenPattern" is wrong: ${messageOf(error)}.`;
  }
}

/** Why the runner could never gather the evidence that a valid definition asks for. */
function runnerFault({ expect, report, replay }: CaseDefinition): string | null {
  if (expect.kind !== "named-tests") return null;
  if (!report)
    return 'Named tests need "report": the file that the test command writes, or "-" if it prints it.';
  if (expect.replayRequired && !hasCommand(replay?.command))
    return '"replayRequired" needs a "replay" command.';
  return replay ? patternFault(replay.tokenPattern) : null;
}

/** Asks a test runner that we know for its report, so that a plan need not say how. */
function withKnownReport(definition: CaseDefinition): CaseDefinition {
  const { test, report, replay, cwd = "." } = definition;
  if (report !== undefined || !hasCommand(test) || !readsReport(definition)) return definition;
  const known = withReport(test, new Project(cwd));
  if (known.report === null) return definition;
  return {
    ...definition,
    test: known.argv,
    report: known.report,
    replay: replay && { ...replay, command: withReport(replay.command, new Project(cwd)).argv },
  };
}

function definitionOf(
  short: ShortCase,
  file: MutationPlanFile,
  defaults: CaseSettings,
): CaseDefinition {
  const expect = expectationOf(short, file);
  const edits = short.edits.map(
    (edit): Edit => ("find" in edit ? { ...edit, kind: "replace" } : edit),
  );
  // A case inherits only what it uses, so that the sealed plan says what was run.
  const { test, report, reportFormat, replay, ...always } = defaults;
  const inherited = {
    ...always,
    ...(stageInQuestion(expect) === "test" && { test }),
    ...(readsReport({ expect }) && { report, reportFormat }),
    ...("replayRequired" in expect && expect.replayRequired && { replay }),
  };
  const description = short.description ?? describeEdits(edits);
  const definition = withKnownReport({ ...inherited, ...short, description, edits, expect });
  const fault = definitionFault(definition) ?? runnerFault(definition);
  if (fault) throw new ValidationError(`The case ${quote(short.id)} cannot be run. ${fault}`);
  return definition;
}

function filterCases(cases: ShortCase[], patterns: readonly string[]): ShortCase[] {
  const unused = patterns.find((pattern) => !cases.some(({ id }) => matchesWildcard(pattern, id)));
  if (unused !== undefined) throw new ValidationError(`No case has an id like ${quote(unused)}.`);
  return cases.filter(({ id }) => patterns.some((pattern) => matchesWildcard(pattern, id)));
}

/** The JSON Schema of plan files, in the draft that editors understand best. */
export const planJsonSchema = (): unknown =>
  z.toJSONSchema(MutationPlanFile, { io: "input", target: "draft-7" });

/** Spells out a plan file's defaults. `only` keeps the ids that match, with `*` for any text. */
export function expandPlan(
  written: MutationPlanFileInput,
  only: readonly string[] = [],
): MutationPlan {
  const file = validate(MutationPlanFile, written, "plan");
  checkSelection(file.cases.map(({ id }) => id));
  const kept = only.length > 0 ? filterCases(file.cases, only) : file.cases;
  const defaults = z.object(CaseSettings.shape).parse(file);
  const plan = {
    cases: kept.map((short) => definitionOf(short, file, defaults)),
    leftOut: file.leftOut + file.cases.length - kept.length,
    carry: file.carry,
    caches: file.caches,
    baselineRuns: file.baselineRuns,
    repeat: file.repeat,
  };
  // Through JSON, which drops the settings that were never given.
  return validate(MutationPlan, JSON.parse(JSON.stringify(plan)), "plan");
}

/**
 * Reads a plan file and spells out its defaults, which gives a plan to run or seal.
 *
 * @example
 * ```js
 * import { readMutationPlan } from "catchproof/node";
 *
 * const plan = await readMutationPlan("docs/examples/mutation/plan.json");
 * console.log(plan.cases.map(({ id }) => id));
 * ```
 */
export async function readMutationPlan(path: string): Promise<MutationPlan> {
  return expandPlan(parsePlanFile(await readTextFile(path), path));
}
