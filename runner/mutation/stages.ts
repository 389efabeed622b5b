import { existsSync } from "node:fs";
import { normalize } from "node:path";
import { ValidationError } from "../../core/errors.ts";
import { hasCommand, stageInQuestion, witnessOf } from "../../core/kinds/mutation/definition.ts";
import { exitedWith } from "../../core/kinds/process-outcome.ts";
import type { CaseDefinition, Stage, StageName } from "../../schemas/mutation.ts";
import { firstLine, isBreakdown } from "../formats/test-reports/failure-kind.ts";
import type { TestReport } from "../formats/test-reports/test-report.ts";
import { type ProcessOptions, type ProcessResult, runProcess } from "../process/run.ts";
import { runTests, uncached } from "../process/run-tests.ts";
import type { Workspace } from "../process/workspace.ts";
import { selectionFrom } from "./selection.ts";

const DEFAULT_TIMEOUT_SECONDS = 300;
const LONGEST_TOKEN = 2000;

/** A stage, with what the person at this machine may see but the evidence must not hold. */
export interface StageRun {
  stage: Stage;
  log: string;
  report: TestReport | null;
}

/** Other expectations rest on an ending and a text, and their runs may leave no report. */
export const readsReport = ({ expect }: Pick<CaseDefinition, "expect">): boolean =>
  expect.kind === "named-tests" || expect.kind === "any-test" || expect.kind === "control";

export const witnessesOf = (cases: readonly CaseDefinition[]): string[] => [
  ...new Set(cases.flatMap(({ expect }) => witnessOf(expect) ?? [])),
];

export const testRunOf = (runs: readonly StageRun[]): StageRun | undefined =>
  runs.find(({ stage }) => stage.stage === "test");

/** What `go test` would have printed without `-json`. */
const withoutGoEvents = (log: string): string =>
  log.replace(/^\{"Time".*\n?/gm, (line) => {
    try {
      const { Output = "" } = JSON.parse(line);
      return /^\s*(?:=== |--- PASS)/.test(Output) ? "" : Output;
    } catch {
      return line;
    }
  });

/** What a command's result shows. `report` is undefined if none was asked for. */
export function stageFrom(
  name: StageName,
  result: ProcessResult & { report?: TestReport | null | undefined; reportProblem?: string | null },
): StageRun {
  const { outcome, witnesses, durationSeconds, log, report, reportProblem } = result;
  const stage: Stage = {
    stage: name,
    outcome,
    witnesses,
    truncated: false,
    selection: null,
    replay: null,
    durationSeconds,
  };
  // Whatever a run that we cut short has written, its ending says all there is to say.
  const finished = outcome.kind === "exit" || outcome.kind === "signal";
  if (report === undefined || !finished) return { stage, log, report: null };

  const problems = report ? report.incomplete : [reportProblem];
  stage.truncated = problems.length > 0;
  stage.selection = report && selectionFrom(report);
  const broken = report?.setupErrors.map(({ where, message }) => `${where}: ${message}`) ?? [];
  // Only the end of a log is shown, and a runner may have printed its failures long before, or never.
  const failed = (report?.tests ?? []).flatMap(({ id, failure, todo }) =>
    failure && !todo && !isBreakdown(failure.kind) ? [`${id}: ${firstLine(failure.message)}`] : [],
  );
  const printed = report?.format === "go-test" ? withoutGoEvents(log) : log;
  return { stage, log: [printed.trimEnd(), ...failed, ...broken, ...problems].join("\n"), report };
}

function replayRecord(
  { replay }: CaseDefinition,
  texts: string[],
  failures: string[],
): Stage["replay"] {
  if (!replay) return null;
  const pattern = new RegExp(replay.tokenPattern);
  const match = texts.map((text) => pattern.exec(text)).find(Boolean);
  const token = match?.[1] ?? match?.[0];
  if (!token || token.length > LONGEST_TOKEN) return null;
  return { token: token.toWellFormed(), generator: replay.generator, failures };
}

async function runStage(
  name: StageName,
  argv: string[],
  definition: CaseDefinition,
  options: ProcessOptions,
): Promise<StageRun> {
  const { report: path, reportFormat } = definition;
  if (!path || !readsReport(definition) || (name !== "test" && name !== "replay"))
    return stageFrom(name, await runProcess(argv, { ...options, env: uncached(options.env) }));
  const run = stageFrom(name, await runTests(argv, { ...options, report: path, reportFormat }));
  const { stage, report, log } = run;
  if (report && stage.selection) {
    const said = report.tests.flatMap(({ failure }) =>
      failure ? [failure.message, failure.trace] : [],
    );
    stage.replay = replayRecord(definition, [...said, log], stage.selection.failedIds);
  }
  return run;
}

function directoryOf(workspace: Workspace, cwd = "."): string {
  if (/^\.[/\\]?$/.test(normalize(cwd))) return workspace.directory;
  const directory = workspace.resolve(cwd);
  if (existsSync(directory)) return directory;
  throw new ValidationError(`The project has no directory ${cwd}.`);
}

/** Runs a case's commands in order, as far as they succeed, and then always its teardown. */
export async function runStages(
  workspace: Workspace,
  definition: CaseDefinition,
  signal: AbortSignal | undefined,
  wanted: readonly string[] = witnessesOf([definition]),
): Promise<StageRun[]> {
  const { expect, replay, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = definition;
  const common = {
    cwd: directoryOf(workspace, definition.cwd),
    env: workspace.env,
    timeoutSeconds,
  };
  const caseOver = new AbortController();
  const runs: StageRun[] = [];
  const succeeds = async (
    name: StageName,
    argv: string[] | undefined,
    extra: Partial<ProcessOptions> = {},
  ): Promise<boolean> => {
    if (!hasCommand(argv)) return true;
    const witnesses = name === stageInQuestion(expect) ? wanted : [];
    const run = await runStage(name, argv, definition, { ...common, signal, witnesses, ...extra });
    runs.push(run);
    return exitedWith(run.stage.outcome, 0);
  };

  try {
    const built =
      (await succeeds("setup", definition.setup, { keepChildrenUntil: caseOver.signal })) &&
      (await succeeds("build", definition.build));
    if (built && stageInQuestion(expect) === "test" && !(await succeeds("test", definition.test))) {
      const token = runs.at(-1)?.stage.replay?.token;
      if (token && replay && expect.kind === "named-tests" && expect.replayRequired) {
        await succeeds(
          "replay",
          replay.command.map((word) => word.split("{token}").join(token)),
        );
      }
    }
  } finally {
    await succeeds("teardown", definition.teardown, { signal: undefined });
    caseOver.abort();
  }
  return runs;
}
