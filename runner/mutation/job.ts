import { readFileSync } from "node:fs";
import { classifyCase } from "../../core/kinds/mutation/classify-case.ts";
import {
  definitionFault,
  stageInQuestion,
  traitsOf,
  witnessOf,
} from "../../core/kinds/mutation/definition.ts";
import { exitedWith } from "../../core/kinds/process-outcome.ts";
import { quote } from "../../core/text/format.ts";
import type { CaseDefinition, CaseEvidence } from "../../schemas/mutation.ts";
import { tellsOfTimeout } from "../formats/test-reports/failure-kind.ts";
import type { Workspace } from "../process/workspace.ts";
import { buildErrorIn, otherCheckIn } from "../test-runners/load-errors.ts";
import type { Baseline } from "./baseline.ts";
import { firstUncompilable } from "./compiles.ts";
import { applyEdits, messageIn } from "./edits.ts";
import { editedCode, isOnlyEchoed } from "./source-text.ts";
import { readsReport, type StageRun, testRunOf } from "./stages.ts";
import { undefinedNameIn } from "./undefined-names.ts";

export interface MutantRuns {
  runs: StageRun[];
  /** The tests that load the edited file, if that was found out. */
  reachingIds?: string[] | undefined;
}

/** Chooses what to run in one copy. The job around it makes the edits and puts the copy back. */
export interface Tester {
  /** The whole of the tests, with no edit. `cases` all share their commands. */
  baseline(cases: readonly CaseDefinition[]): Promise<StageRun[]>;
  mutant(definition: CaseDefinition): Promise<MutantRuns>;
  /** What has just failed, once more. Null if the runner has already run it twice. */
  repeat(
    definition: CaseDefinition,
    first: CaseEvidence,
    runs: readonly StageRun[],
  ): Promise<StageRun[] | null>;
  /** What has just failed, with no edit. */
  control(definition: CaseDefinition, baseline: Baseline): Promise<StageRun[]>;
  /** At least the tests that caught something, with no edit. */
  closing(cases: readonly CaseDefinition[]): Promise<StageRun[]>;
  /** Ends whatever it kept running. */
  stop?(): void;
}

interface Progress {
  /** Below 0 the run can no longer pass, so the extra runs that only guard a pass are spared. */
  survivorsLeft: number;
}

export interface JobSettings {
  /** How often this copy runs a baseline before its first edit. */
  baselineRuns(baseline: Baseline): number;
  repeat: boolean;
  /** Shared by all the copies. */
  progress: Progress;
  onBaseline(baseline: Baseline, runs: StageRun[]): void;
}

export const noEvidence = (): CaseEvidence => ({
  baseline: { kind: "unavailable" },
  mutation: { kind: "unchanged" },
  stages: [],
  infrastructureErrors: [],
  cleanupErrors: [],
  stopped: null,
});

/** A case that expects such words breaks the syntax on purpose. */
const SYNTAX =
  /\b(?:syntax|pars(?:e|ing)|compil(?:e|er|ation)|indentation) ?error|invalid (?:syntax|json)|unexpected (?:token|indent|end)|(?:could not|cannot|failed to) (?:parse|compile)|\bTS\d/i;

/** Or it means to leave a name undefined, or to run out of time. A test's name may hold any word. */
const UNDEFINED_NAME =
  /\b(?:Reference|Name|UnboundLocal|Attribute)Error\b|is not (?:defined|a function)|has no attribute|before initialization|(?:positional|keyword)(?:-only)? argument/;
const OUT_OF_TIME = /^\W*(?:\w*Error: )?(?:Test |Exceeded )?time(?:d? ?out| limit)/i;

/** What the `timeout` program exits with. */
const TIMED_OUT = 124;

const timeoutIn = ({ stage, log }: StageRun): string | undefined =>
  exitedWith(stage.outcome, TIMED_OUT) || tellsOfTimeout(log) ? "a time limit ran out" : undefined;

/** `witness` is what the case expects to be printed, which may be the breakdown itself. */
const breakdownIn = async (
  workspace: Workspace,
  run: StageRun,
  witness = "",
): Promise<string | undefined> =>
  (UNDEFINED_NAME.test(witness) ? undefined : await undefinedNameIn(workspace, run)) ??
  (OUT_OF_TIME.test(witness) ? undefined : timeoutIn(run));

/** A command with no report is one test with no name. */
function passedIn(runs: readonly StageRun[]): string[] {
  const { report } = testRunOf(runs) ?? {};
  if (report) return report.tests.flatMap(({ id, status }) => (status === "passed" ? id : []));
  return runs.every(({ stage }) => exitedWith(stage.outcome, 0)) ? [""] : [];
}

/** Runs cases one after another in one copy. */
export class Job {
  readonly #workspace: Workspace;
  readonly #tester: Tester;
  readonly #settings: JobSettings;
  readonly #measured = new Set<Baseline>();
  readonly #withCatches = new Set<Baseline>();
  /** The tests that have passed since the last edit first ran, and so fail from nothing that it left. */
  readonly #unharmed = new Map<Baseline, string[]>();

  constructor(workspace: Workspace, tester: Tester, settings: JobSettings) {
    this.#workspace = workspace;
    this.#tester = tester;
    this.#settings = settings;
  }

  /** Never throws: what went wrong is in the evidence. */
  async run(definition: CaseDefinition, baseline: Baseline): Promise<[CaseEvidence, StageRun[]]> {
    const evidence = noEvidence();
    let runs: StageRun[] = [];
    try {
      if (!definitionFault(definition)) runs = await this.#attempt(definition, baseline, evidence);
    } catch (error) {
      evidence.infrastructureErrors.push(messageIn(this.#workspace, error));
    }
    try {
      this.#workspace.restore();
    } catch (error) {
      evidence.cleanupErrors.push(messageIn(this.#workspace, error));
    }
    return [evidence, runs];
  }

  /** A catch counts only if the tests pass again once the edits are gone. */
  async close(): Promise<void> {
    for (const baseline of this.#withCatches) {
      if (!baseline.holds) continue;
      const runs = await this.#tester.closing(baseline.cases);
      this.#workspace.restore();
      baseline.addClosing(runs);
      this.#settings.onBaseline(baseline, runs);
    }
  }

  async #measure(baseline: Baseline): Promise<void> {
    const rounds = this.#measured.has(baseline) ? 0 : this.#settings.baselineRuns(baseline);
    for (let round = 0; round < rounds && baseline.holds; round++) {
      const runs = await this.#tester.baseline(baseline.cases);
      // Whatever the first run built in carried paths is where every later run starts.
      if (this.#measured.size === 0) this.#workspace.keepCarried();
      this.#measured.add(baseline);
      this.#workspace.restore();
      if (!baseline.holds) return;
      baseline.add(runs);
      this.#unharmed.set(baseline, passedIn(runs));
      this.#settings.onBaseline(baseline, runs);
    }
  }

  /** A wrapper such as `make test` fails alike when a test objects and when the code does not build. */
  async #noteBuildError(runs: readonly StageRun[]): Promise<void> {
    const test = testRunOf(runs);
    if (!test || exitedWith(test.stage.outcome, 0)) return;
    const error = buildErrorIn(test.log) ?? (await breakdownIn(this.#workspace, test));
    const otherCheck = otherCheckIn(test.log);
    // It may hide a survivor, so the mutant cannot be set apart as one that does not build is.
    if (!error && otherCheck)
      throw new Error(
        `the command also checks coverage or style (${quote(otherCheck)}), so its exit code does not show that a test failed; give a command that only runs the tests`,
      );
    if (!error) return;
    const [counts, ids] = [
      { discovered: null, selected: null, executed: null },
      { executedIds: [], failedIds: [], skippedIds: [] },
    ];
    test.stage.selection = { ...counts, ...ids, setupErrors: [messageIn(this.#workspace, error)] };
  }

  async #noteUndefinedName(runs: readonly StageRun[]): Promise<void> {
    const test = testRunOf(runs);
    const complaint = test && (await undefinedNameIn(this.#workspace, test));
    if (!complaint || !test.stage.selection) return;
    test.stage.selection.failedIds = [];
    test.stage.selection.setupErrors.push(complaint);
  }

  /** What an earlier mutant left outside the copy may have given this catch, and a later one may clear it away. */
  async #checkLeftovers(definition: CaseDefinition, baseline: Baseline): Promise<void> {
    this.#workspace.restore();
    const runs = await this.#tester.control(definition, baseline);
    this.#unharmed.set(baseline, passedIn(runs));
    baseline.addClosing(runs);
    this.#settings.onBaseline(baseline, runs);
  }

  #editsHold(text: string): boolean {
    const workspace = this.#workspace;
    return editedCode(workspace).some((path) =>
      readFileSync(workspace.resolve(path)).includes(text),
    );
  }

  /** Fills in `evidence` as it goes, so that an error leaves what was learnt before it. */
  async #attempt(
    definition: CaseDefinition,
    baseline: Baseline,
    evidence: CaseEvidence,
  ): Promise<StageRun[]> {
    await this.#measure(baseline);
    Object.assign(evidence, baseline.findingsFor(definition));
    if (!baseline.holds) return [];

    const { mutation, isUndone, unparsable } = applyEdits(this.#workspace, definition.edits);
    evidence.mutation = mutation;
    if (definition.edits.length > 0 && mutation.kind !== "changed") return [];
    const unharmed = new Set(this.#unharmed.get(baseline));
    this.#unharmed.clear();
    const { runs, reachingIds } = await this.#tester.mutant(definition);
    if (reachingIds) evidence.baseline.reachingIds = reachingIds;
    evidence.stages = runs.map(({ stage }) => stage);
    if (definition.expect.kind === "any-test" && !definition.report)
      await this.#noteBuildError(runs);
    else await this.#noteUndefinedName(runs);
    if (isUndone()) evidence.mutation = { kind: "unchanged", message: "a command undid it" };

    const { verdict, control } = classifyCase(definition, evidence);
    if (verdict === "survived") this.#settings.progress.survivorsLeft--;
    if (verdict !== "caught" || control) return runs;
    // A test that only starts the program fails too, when the program cannot be read.
    // And its error quotes the broken line, which may hold the very words that a case expects.
    const witness = witnessOf(definition.expect);
    const isChecked = readsReport(definition) || (witness && this.#editsHold(witness));
    const isAboutSyntax =
      stageInQuestion(definition.expect) === "build" || SYNTAX.test(witness ?? "");
    const broken =
      ((isChecked || !isAboutSyntax) && (await unparsable())) ||
      (isChecked && (await firstUncompilable(this.#workspace)));
    if (broken) {
      evidence.mutation = {
        kind: "rejected",
        message: `it leaves a syntax or build error in ${broken}`,
      };
      return runs;
    }
    const printer = runs.find(({ stage }) => stage.witnesses.length > 0);
    if (witness && printer && isOnlyEchoed(this.#workspace, witness, printer.log)) {
      printer.stage.witnesses = [];
      return runs;
    }
    // Words such as a test's name are printed however that test came to fail.
    const breakdown =
      witness &&
      printer &&
      traitsOf(definition).semantic &&
      (await breakdownIn(this.#workspace, printer, witness));
    if (breakdown) throw new Error(breakdown);
    this.#withCatches.add(baseline);
    // A replay has repeated the failure already, which a fresh random input might not.
    if (this.#settings.repeat && !evidence.stages.some(({ stage }) => stage === "replay")) {
      this.#workspace.restoreAroundEdits();
      const again = await this.#tester.repeat(definition, evidence, runs);
      if (again) evidence.repeat = again.map(({ stage }) => stage);
      this.#unharmed.set(baseline, passedIn(again ?? runs));
      const failed = testRunOf(again ?? runs)?.stage.selection?.failedIds ?? [];
      const isOwnFailure = (failed.length > 0 ? failed : [""]).every((id) => unharmed.has(id));
      if (!isOwnFailure && this.#settings.progress.survivorsLeft >= 0)
        await this.#checkLeftovers(definition, baseline);
    }
    return runs;
  }
}
