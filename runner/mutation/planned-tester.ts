import { classifyCase } from "../../core/kinds/mutation/classify-case.ts";
import { exitedWith } from "../../core/kinds/process-outcome.ts";
import type { CaseDefinition, Stage } from "../../schemas/mutation.ts";
import type { Workspace } from "../process/workspace.ts";
import { applyEdits } from "./edits.ts";
import type { Tester } from "./job.ts";
import {
  addIdleLines,
  checkCodeIsRun,
  editedCode,
  mayBeRead,
  OBJECTS_TO_TEXT,
  quoteOriginal,
} from "./source-text.ts";
import { readsReport, runStages, type StageRun, witnessesOf } from "./stages.ts";

const stagesOf = (runs: readonly StageRun[]): Stage[] => runs.map(({ stage }) => stage);

const allSucceed = (runs: readonly StageRun[]): boolean =>
  runs.every(({ stage }) => exitedWith(stage.outcome, 0));

const failuresIn = (stages: readonly Stage[]): string[] =>
  stages.find(({ stage }) => stage === "test")?.selection?.failedIds ?? [];

/** Runs each case's commands just as the plan gives them. */
export function plannedTester(workspace: Workspace, signal: AbortSignal | undefined): Tester {
  /** The files that each catch edited, and the tests that failed. */
  const catches = new Map<CaseDefinition, { paths: string[]; failures: string[] }>();
  const run = (definition: CaseDefinition): Promise<StageRun[]> =>
    runStages(workspace, definition, signal);
  const baseline: Tester["baseline"] = (cases) =>
    runStages(
      workspace,
      { ...(cases[0] as CaseDefinition), replay: undefined },
      signal,
      witnessesOf(cases),
    );

  return {
    baseline,
    control: (_, { cases }) => baseline(cases),
    mutant: async (definition) => ({ runs: await run(definition) }),

    async repeat(definition, first, failing) {
      if (readsReport(definition)) await checkCodeIsRun(workspace, failing, () => run(definition));
      const edited = readsReport(definition) ? editedCode(workspace) : [];
      const paths = edited.filter((path) => !definition.report || mayBeRead(workspace, path));
      if (paths.length === 0) return run(definition);
      catches.set(definition, { paths, failures: failuresIn(first.stages) });
      for (const path of paths) await quoteOriginal(workspace, path);
      const runs = await run(definition);
      const { verdict } = classifyCase(definition, { ...first, repeat: stagesOf(runs) });
      // Only the tests that got past this check may vouch for the catch at the next.
      if (verdict === "caught")
        catches.set(definition, { paths, failures: failuresIn(stagesOf(runs)) });
      if (verdict === "caught" || allSucceed(runs)) return runs;
      // The comments upset a linter, or satisfied only some of the tests.
      workspace.restore();
      applyEdits(workspace, definition.edits);
      return run(definition);
    },

    async closing(cases) {
      const caught = cases.flatMap((definition) => catches.get(definition) ?? []);
      await addIdleLines(
        workspace,
        caught.flatMap(({ paths }) => paths),
      );
      const commented = await baseline(cases);
      if (caught.length === 0 || allSucceed(commented)) return commented;
      workspace.restore();
      const plain = await baseline(cases);
      const objectors = new Set(failuresIn(stagesOf(commented)));
      const restsOnText = caught.some(({ failures }) => failures.every((id) => objectors.has(id)));
      if (restsOnText && allSucceed(plain)) throw new Error(OBJECTS_TO_TEXT);
      return plain;
    },
  };
}
