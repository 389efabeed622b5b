export type { Row, Table, TableFormat } from "./files/rows.ts";
export { readPlainTable as readTable, type TableOptions } from "./files/table.ts";
export type { JudgeChoices } from "./formats/judges/choices.ts";
export {
  type JudgeOutput,
  parseJudgeOutput,
} from "./formats/judges/judge-output.ts";
export { parseTestReport, readTestReport } from "./formats/tests/read-tests.ts";
export type {
  FailureKind,
  SetupError,
  TestFailure,
  TestFormat,
  TestReport,
  TestReportOptions,
  TestResult,
  TestStatus,
} from "./formats/tests/test-report.ts";
export { readMutationPlan } from "./mutation/plan-file.ts";
export {
  type MutationRunEvidence,
  type MutationRunOptions,
  runMutationPlan,
} from "./mutation/runner.ts";
export {
  planFromStryker,
  type StrykerPlan,
  type StrykerPlanOptions,
} from "./mutation/stryker/plan.ts";
export { type PlantInputs, readPlantInputs } from "./plants/inputs.ts";
export type { ReproOptions } from "./repro/options.ts";
export { type Reproduction, reproduce } from "./repro/reproduce.ts";
