export type { JudgeChoices } from "./formats/eval-tools/choices.ts";
export type { JudgeOutput } from "./formats/eval-tools/judge-output.ts";
export type { Row, Table, TableFormat } from "./formats/tables/rows.ts";
export { readPlainTable as readTable, type TableOptions } from "./formats/tables/table.ts";
export { parseTestReport, readTestReport } from "./formats/test-reports/read-tests.ts";
export type {
  FailureKind,
  SetupError,
  TestFailure,
  TestFormat,
  TestReport,
  TestReportOptions,
  TestResult,
  TestStatus,
} from "./formats/test-reports/test-report.ts";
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
export { parseJudgeOutput } from "./plants/tool-results.ts";
export type { ReproOptions } from "./repro/options.ts";
export { type Reproduction, reproduce } from "./repro/reproduce.ts";
