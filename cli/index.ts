export { readTable } from "./files/table.ts";
export { readMutationPlan } from "./mutation/plan-file.ts";
export { runMutationPlan } from "./mutation/runner.ts";
export { type PlantInputs, readPlantInputs } from "./plants/inputs.ts";
export { type JudgeChoices, type JudgeOutput, parseJudgeOutput } from "./reports/judge-output.ts";
export { parseTestReport, readTestReport } from "./reports/read-tests.ts";
export { planFromStryker } from "./reports/stryker-plan.ts";
export type { SetupError, TestFailure, TestReport, TestResult } from "./reports/test-report.ts";
export { type Reproduction, type ReproOptions, reproduce } from "./repro/reproduce.ts";
