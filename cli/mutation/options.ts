import { quote } from "../../core/text/format.ts";
import type { Shard } from "../../runner/mutation/shards.ts";
import { LIMITS } from "../../schemas/limits.ts";
import { type Invocation, type Options, UsageError } from "../parsing/command.ts";
import { PROVENANCE_OPTIONS } from "../project/provenance.ts";

export const MUTATE_OPTIONS = {
  base: {
    type: "string",
    value: "REV",
    help: "Where the change began (default: the pull request's target, or the default branch)",
  },
  "max-mutants": {
    type: "integer",
    value: "N",
    min: 1,
    max: LIMITS.mutationCasesPerRun,
    help: "How many mutants to spread over the changed lines (default: 50)",
  },
  "max-survivors": {
    type: "integer",
    value: "N",
    min: 0,
    help: "How many of them may survive (default: 0)",
  },
  carry: {
    type: "strings",
    value: "PATH",
    help: "An ignored path that the tests need; may be repeated",
  },
  only: {
    type: "strings",
    value: "ID",
    help: "Run only this case; * stands for any text; may be repeated",
  },
  jobs: {
    type: "integer",
    value: "N",
    min: 1,
    max: 256,
    help: "Cases to run at once, each in its own copy (default: every core, or 1 with a plan)",
  },
  "baseline-runs": {
    type: "integer",
    value: "N",
    min: 1,
    help: "How often the tests must pass before any edit (default: 2)",
  },
  logs: {
    type: "string",
    value: "DIR",
    help: "Keep each case's output here; it is never uploaded",
  },
  record: { type: "boolean", help: "Write the observed failures into the plan; seal nothing" },
  local: { type: "boolean", help: "Classify here, even if a project is configured" },
  checker: {
    type: "string",
    value: "NAME",
    help: "The suite's name (default: the plan's, or tests)",
  },
  "seal-only": { type: "boolean", help: "Seal the plan and print the run's id, for shards" },
  run: {
    type: "string",
    value: "RUN",
    help: "Answer this sealed run instead of sealing a new one",
  },
  shard: {
    type: "string",
    value: "I/N",
    help: "With --run: take the Ith of N shares of the cases",
  },
  "from-stryker": {
    type: "string",
    value: "REPORT",
    help: "Make the plan from the kills and survivors in a StrykerJS report",
  },
  report: {
    type: "string",
    value: "PATH",
    help: "The test report that COMMAND writes; - if it prints it",
  },
  out: {
    type: "string",
    value: "FILE",
    help: "With --from-stryker or --record: write the plan here",
  },
  schema: { type: "boolean", help: "Print the JSON Schema of plan files" },
  ...PROVENANCE_OPTIONS,
} as const satisfies Options;

export type MutateInvocation = Invocation<typeof MUTATE_OPTIONS, readonly ["[PLAN]"]>;

type Name = keyof typeof MUTATE_OPTIONS;

const EXCLUSIVE: Name[][] = [
  ["record", "local", "seal-only", "run"],
  ["record", "from-stryker"],
];

const FOR_A_CHANGE: Name[] = ["base", "max-mutants", "max-survivors", "carry"];
const FOR_A_PLAN: Name[] = ["only", "record"];

const NEEDS: [Name, ...Name[]][] = [
  ["shard", "run"],
  ["out", "from-stryker", "record"],
];

export function checkOptions({ options, args: [plan], command }: MutateInvocation): void {
  const given = (name: Name): boolean =>
    [options[name] ?? false].flat().some((value) => value !== false);
  if (plan !== undefined && given("from-stryker"))
    throw new UsageError("Give either a PLAN file or --from-stryker REPORT.");
  if (plan !== undefined && (command.length > 0 || given("report")))
    throw new UsageError(
      'The test command and its report belong in the plan, as "test" and "report".',
    );
  if (given("report") && command.length === 0 && !given("from-stryker"))
    throw new UsageError("--report needs the command that writes it, after --.");
  const hasPlan = plan !== undefined || given("from-stryker");
  const misplaced = (hasPlan ? FOR_A_CHANGE : FOR_A_PLAN).find(given);
  if (misplaced)
    throw new UsageError(
      `--${misplaced} ${hasPlan ? "is for a run with no plan" : "needs a PLAN file"}.`,
    );
  for (const group of EXCLUSIVE) {
    const [one, another] = group.filter(given);
    if (another) throw new UsageError(`--${one} and --${another} cannot be used together.`);
  }
  for (const [name, ...anyOf] of NEEDS) {
    if (given(name) && !anyOf.some(given))
      throw new UsageError(`--${name} needs --${anyOf.join(" or --")}.`);
  }
}

export function parseShard(shard = "1/1"): Shard {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(shard)?.map(Number) ?? [];
  if (index < 1 || index > count)
    throw new UsageError(`--shard must be like 1/4 or 4/4, not ${quote(shard)}.`);
  return { index, count };
}
