import { readFileSync } from "node:fs";
import { join } from "node:path";
import { exitedWith } from "../../../core/kinds/process-outcome.ts";
import type { CaseDefinition, CaseEvidence, Edit } from "../../../schemas/mutation.ts";
import { withoutColour } from "../../formats/test-reports/assemble.ts";
import type { Workspace } from "../../process/workspace.ts";
import { Project, type Selection } from "../../test-runners/adapter.ts";
import { withLintsCapped } from "../../test-runners/cargo.ts";
import type { MutantRuns, Tester } from "../job.ts";
import {
  addIdleLines,
  checkCodeIsRun,
  isHelper,
  mayBeRead,
  OBJECTS_TO_TEXT,
  quoteOriginal,
} from "../source-text.ts";
import type { StageRun } from "../stages.ts";
import { CopyRunner, failedIn, ifKnown, missingFrom } from "./copy-runner.ts";
import type { Files, Suite } from "./suite.ts";

function placeOf(definition: CaseDefinition | undefined): { path: string; line: number } {
  const { path, line = 1 } = (definition as CaseDefinition).edits[0] as Edit & { kind: "replace" };
  return { path, line };
}

const READS_FILE = /readFile|\?raw|child_process|execa/;
const READS_TEXT = new RegExp(`${READS_FILE.source}|\\.toString\\(\\)|\\bString\\(`);

const NO_CHECK = "// @ts-nocheck\n";

/** TypeScript's codes for something that is declared and not used. */
const UNUSED = /^6(?:133|138|192|196|198)$/;

/**
 * An emptied value is often a line's only mutant, and never fits its type. Any other that the
 * compiler refuses, such as a dropped guard, needs no test.
 */
function isFairDespiteTypes({ edits }: CaseDefinition, { stage, log, report }: StageRun): boolean {
  if (exitedWith(stage.outcome, 0)) return false;
  const errors = report?.setupErrors.map(({ message, trace }) => `${message}\n${trace}`) ?? [];
  const codes = withoutColour([log, ...errors].join("\n")).match(/(?<=\berror TS)\d+(?=:)/g);
  const { find, replace } = edits[0] as Edit & { kind: "replace" };
  const isEmptied = replace.split("undefined").length > find.split("undefined").length;
  return !!codes && (isEmptied || codes.every((code) => UNUSED.test(code)));
}

/** Tests generated mutants: the likeliest file first, and then only the tests that load the edit. */
export class ChangeTester implements Tester {
  readonly #workspace: Workspace;
  readonly #suiteOf: (path: string) => Suite;
  readonly #signal: AbortSignal | undefined;
  readonly #runners = new Map<Suite, CopyRunner>();
  /** The tests that have shown a catch twice. */
  readonly #objectors = new Set<string>();
  /** The least that should show the latest failure again. */
  #failing: Selection = {};
  /** The test that has shown it twice already, if one has. */
  #repeater: string | undefined;
  #helperReadsFiles: boolean | undefined;
  /** The file of each mutant that the latest baseline stands for. */
  #paths: readonly string[] = [];

  constructor(workspace: Workspace, suiteOf: (path: string) => Suite, signal?: AbortSignal) {
    this.#workspace = workspace;
    this.#suiteOf = suiteOf;
    this.#signal = signal;
  }

  async baseline(cases: readonly CaseDefinition[]): Promise<StageRun[]> {
    this.#paths = cases.map((definition) => placeOf(definition).path);
    // Written anew, so that the baseline's time includes the compiling that a mutant will need.
    for (const path of new Set(this.#paths))
      this.#workspace.write(path, readFileSync(this.#workspace.resolve(path)));
    const runner = this.#runnerFor(cases[0]);
    const { suite } = runner;
    const { isResident } = suite;
    const run = await runner.run({});
    if (isResident && !exitedWith(run.stage.outcome, 0)) {
      suite.isResident = false;
      this.#workspace.restore();
      return this.baseline(cases);
    }
    if (exitedWith(run.stage.outcome, 0) && suite.missedEveryTest(run))
      run.stage.selection?.setupErrors.push("the command ran no test at all");
    suite.noteBaseline(run);
    return [run];
  }

  async mutant(definition: CaseDefinition): Promise<MutantRuns> {
    const { path, line } = placeOf(definition);
    const runner = this.#runnerFor(definition);
    const { suite } = runner;
    let reachingIds = await ifKnown(suite.reach.get(path));
    if (reachingIds?.length === 0) return { runs: [], reachingIds };

    const { isResident } = suite;
    const reaching = (): Files => (reachingIds ? suite.filesOf(reachingIds) : []);
    const likeliest = suite.likeliest(path, line, reachingIds);
    const first = suite.isWorthTryingFirst(likeliest, reaching()) ? likeliest : reaching();
    let run = await runner.runEdit(path, first);
    if (isFairDespiteTypes(definition, run) && this.#stopTypeCheck(path))
      run = await runner.runEdit(path, first);
    if (exitedWith(run.stage.outcome, 0)) {
      const mutants = this.#paths.filter((one) => one === path).length;
      if (!suite.reach.has(path) && suite.isWorthProbing(path, mutants))
        suite.reach.set(path, runner.probe(path));
      reachingIds = await suite.reach.get(path);
      if (reachingIds?.length === 0) return { runs: [], reachingIds };
      const isPartial =
        first.length > 0 && missingFrom(run, reachingIds ?? suite.idsIn([])).length > 0;
      if (isPartial || isResident !== suite.isResident)
        run = await runner.runEdit(path, reaching());
    }
    return { runs: [await this.#narrowed(runner, run, definition)], reachingIds };
  }

  async repeat(
    definition: CaseDefinition,
    _: CaseEvidence,
    runs: readonly StageRun[],
  ): Promise<StageRun[] | null> {
    const { path } = placeOf(definition);
    const runner = this.#runnerFor(definition);
    await checkCodeIsRun(this.#workspace, runs, async (only) => [
      await runner.run({ files: runner.suite.filesOf(only.map(({ id }) => id)), only }),
    ]);
    if (this.#repeater !== undefined) {
      this.#objectors.add(this.#repeater);
      return null;
    }
    // A command with no report may be any script.
    if (!runner.suite.runner.hasReport || mayBeRead(this.#workspace, path))
      await quoteOriginal(this.#workspace, path);
    const run = await runner.run(this.#failing);
    for (const id of failedIn(run)) this.#objectors.add(id);
    return [run];
  }

  async control(definition: CaseDefinition): Promise<StageRun[]> {
    return [await this.#runnerFor(definition).runUnedited(this.#failing.files ?? [])];
  }

  async closing(cases: readonly CaseDefinition[]): Promise<StageRun[]> {
    const runner = this.#runnerFor(cases[0]);
    const files = runner.suite.filesOf([...this.#objectors]);
    const paths = cases.map((definition) => placeOf(definition).path);
    const runCommented = async (selection: Selection): Promise<StageRun> => {
      this.#workspace.restore();
      await addIdleLines(this.#workspace, paths);
      return runner.run(selection);
    };
    const run = await runCommented({ files });
    if (runner.isClean(run, files)) return [run];

    // Or the files may need the others' company.
    this.#workspace.restore();
    const plain = await runner.run({});
    if (!runner.isClean(plain, [])) return [plain];
    const commented = files.length > 0 ? await runCommented({}) : run;
    const objects = runner.suite.runner.hasReport
      ? failedIn(commented).some((id) => this.#objectors.has(id))
      : !runner.isClean(commented, []);
    if (objects) throw new Error(OBJECTS_TO_TEXT);
    return [plain];
  }

  stop(): void {
    for (const { resident } of this.#runners.values()) resident.stop();
  }

  /** Tells whether there was a check to stop. */
  #stopTypeCheck(path: string): boolean {
    const text = readFileSync(this.#workspace.resolve(path), "latin1");
    if (!/\.[cm]?tsx?$/.test(path)) return false;
    const unchecked = text.replace(/^(?:\xef\xbb\xbf)?(?:#!.*\n)?/, `$&${NO_CHECK}`);
    this.#workspace.write(path, Buffer.from(unchecked, "latin1"));
    return true;
  }

  /** A panic, or another file that did not load, may have hidden some tests. One that failed is then asked alone. */
  async #narrowed(
    runner: CopyRunner,
    run: StageRun,
    definition: CaseDefinition,
  ): Promise<StageRun> {
    const { path, line } = placeOf(definition);
    const { suite } = runner;
    const failed = failedIn(run);
    const likeliest = suite.likeliest(path, line, failed);
    const files = (await suite.passesAlone.get(likeliest.join())) === false ? [] : likeliest;
    const there = new Set(suite.idsIn(files));
    const objector = run.report?.tests.find(({ id }) => there.has(id) && failed.includes(id));
    const isWhole =
      missingFrom(run, run.stage.selection?.wantedIds ?? suite.idsIn([])).length === 0;
    this.#failing = objector ? { files, ...(!isWhole && { only: [objector] }) } : {};
    if (run.stage.outcome.kind === "exit" && run.stage.outcome.code > 0)
      suite.noteCatch(path, line, failed);
    const isRepeated =
      objector &&
      isWhole &&
      runner.wasRepeated(run) &&
      !this.#mayReadSource(suite.runner.fileOf(objector));
    this.#repeater = isRepeated ? objector.id : undefined;
    if (!objector || isWhole) return run;
    this.#workspace.restoreAroundEdits();
    return runner.run(this.#failing, 1);
  }

  /** Such a test's second run must also meet the quoted line. */
  #mayReadSource(file: string | null): boolean {
    const workspace = this.#workspace;
    this.#helperReadsFiles ??= workspace.sources.some(
      (path) => isHelper(path) && READS_FILE.test(`${workspace.original(path)}`),
    );
    const text = file && workspace.sources.includes(file) && workspace.original(file);
    return this.#helperReadsFiles || !text || READS_TEXT.test(`${text}`);
  }

  #runnerFor(definition: CaseDefinition | undefined): CopyRunner {
    const suite = this.#suiteOf(placeOf(definition).path);
    const runner = this.#runners.get(suite) ?? new CopyRunner(suite, this.#workspace, this.#signal);
    if (!this.#runners.has(suite)) {
      const { directory, env } = this.#workspace;
      Object.assign(
        env,
        withLintsCapped(new Project(join(directory, suite.runner.directory)), env),
      );
    }
    this.#runners.set(suite, runner);
    return runner;
  }
}
