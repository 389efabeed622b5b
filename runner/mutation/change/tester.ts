import { readFileSync } from "node:fs";
import { exitedWith } from "../../../core/kinds/process-outcome.ts";
import type { CaseDefinition, Edit } from "../../../schemas/mutation.ts";
import type { Workspace } from "../../process/workspace.ts";
import type { Selection } from "../../test-runners/adapter.ts";
import type { MutantRuns, Tester } from "../job.ts";
import { type StageRun, stageFrom } from "../stages.ts";
import type { Files, Suite } from "./suite.ts";

/** No parser takes this, so whatever loads a file that holds it fails. */
const UNLOADABLE = ")(\n";

function placeOf({ edits }: CaseDefinition): { path: string; line: number } {
  const { path, line = 1 } = edits[0] as Edit & { kind: "replace" };
  return { path, line };
}

const failedIn = ({ stage }: StageRun): string[] => stage.selection?.failedIds ?? [];

function missingFrom({ stage }: StageRun, ids: readonly string[]): string[] {
  const executed = new Set(stage.selection?.executedIds);
  return ids.filter((id) => !executed.has(id));
}

/** Tests generated mutants: the likeliest file first, and then only the tests that load the edit. */
export class ChangeTester implements Tester {
  readonly #workspace: Workspace;
  readonly #suiteOf: (path: string) => Suite;
  readonly #signal: AbortSignal | undefined;
  readonly #originals = new Map<string, Buffer>();
  readonly #objectors = new Set<string>();
  /** What showed the latest failure. */
  #failing: Selection = {};

  constructor(workspace: Workspace, suiteOf: (path: string) => Suite, signal?: AbortSignal) {
    this.#workspace = workspace;
    this.#suiteOf = suiteOf;
    this.#signal = signal;
  }

  async baseline(cases: readonly CaseDefinition[]): Promise<StageRun[]> {
    const paths = [...new Set(cases.map((definition) => placeOf(definition).path))];
    // Written anew, so that the baseline's time includes the compiling that a mutant will need.
    for (const path of paths) {
      this.#originals.set(path, readFileSync(this.#workspace.resolve(path)));
      this.#workspace.write(path, this.#originals.get(path) as Buffer);
    }
    const suite = this.#suiteOf(paths[0] as string);
    const run = await this.#run(suite, {});
    suite.noteBaseline(run);
    return [run];
  }

  async mutant(definition: CaseDefinition): Promise<MutantRuns> {
    const { path, line } = placeOf(definition);
    const suite = this.#suiteOf(path);
    const isProbed = suite.reach.has(path);
    let reachingIds = await suite.reach.get(path);
    if (reachingIds?.length === 0) return { runs: [], reachingIds };

    const reaching = (): Files => (reachingIds ? suite.filesOf(reachingIds) : []);
    const likeliest = suite.likeliest(path, line, reachingIds);
    const first = suite.isWorthTryingFirst(likeliest, reaching()) ? likeliest : reaching();
    let run = await this.#runTrusted(suite, path, first);
    if (exitedWith(run.stage.outcome, 0)) {
      if (!isProbed) reachingIds = await this.#reach(suite, path);
      if (reachingIds?.length === 0) return { runs: [], reachingIds };
      if (missingFrom(run, reachingIds ?? suite.idsIn([])).length > 0 && first.length > 0)
        run = await this.#runTrusted(suite, path, reaching());
    }

    const failed = failedIn(run);
    if (failed.length > 0) {
      suite.noteCatch(path, line, failed);
      for (const id of failed) this.#objectors.add(id);
      const files = suite.likeliest(path, line, failed);
      const only = run.report?.tests.filter(
        ({ id }) => id === failed.find((one) => suite.idsIn(files).includes(one)),
      );
      this.#failing = { files, only };
      // A panic, or another file that did not load, hid some tests. Those that failed can be asked alone.
      if (missingFrom(run, run.stage.selection?.wantedIds ?? suite.idsIn([])).length > 0)
        run = await this.#run(suite, this.#failing);
    } else this.#failing = {};
    return { runs: [run], reachingIds };
  }

  async repeat(definition: CaseDefinition): Promise<StageRun[]> {
    const suite = this.#suiteOf(placeOf(definition).path);
    const { files = [] } = this.#failing;
    const mayNarrow = (await suite.passesAlone.get(files.join())) !== false;
    return [await this.#run(suite, mayNarrow ? this.#failing : {})];
  }

  async closing([first]: readonly CaseDefinition[]): Promise<StageRun[]> {
    const suite = this.#suiteOf(placeOf(first as CaseDefinition).path);
    const files = suite.filesOf([...this.#objectors]);
    const run = await this.#run(suite, { files });
    if (files.length === 0 || this.#isClean(suite, run, files)) return [run];
    // They may need the others' company.
    this.#workspace.restore();
    return [await this.#run(suite, {})];
  }

  #isClean(suite: Suite, run: StageRun, files: Files): boolean {
    return exitedWith(run.stage.outcome, 0) && missingFrom(run, suite.idsIn(files)).length === 0;
  }

  async #run(suite: Suite, selection: Selection): Promise<StageRun> {
    const { runner } = suite;
    const { files = [], only = [] } = selection;
    const limits = { timeoutSeconds: suite.limitFor(files), signal: this.#signal };
    const result = await runner.run(this.#workspace, { ...selection, ...limits });
    const run = stageFrom("test", !runner.hasReport ? { ...result, report: undefined } : result);
    const byName = runner.command(selection).join() !== runner.command({ files }).join();
    if (run.stage.selection && (byName || files.length > 0))
      run.stage.selection.wantedIds = byName ? only.map(({ id }) => id) : suite.idsIn(files).sort();
    if (exitedWith(result.outcome, 0) && !byName) suite.noteTime(files, result.durationSeconds);
    return run;
  }

  /** Runs some files, or the whole suite if they turn out to fail by themselves with no edit too. */
  async #runTrusted(suite: Suite, path: string, files: Files): Promise<StageRun> {
    const key = files.join();
    if ((await suite.passesAlone.get(key)) === false) return this.#run(suite, {});
    const run = await this.#run(suite, { files });
    if (files.length === 0) return run;
    if (this.#isClean(suite, run, files)) {
      this.#workspace.restoreAroundEdits();
      return run;
    }
    if (!suite.passesAlone.has(key)) {
      const unedited = this.#runWith(suite, path, this.#originals.get(path) as Buffer, files);
      suite.passesAlone.set(
        key,
        unedited.then((again) => this.#isClean(suite, again, files)),
      );
    }
    if (await suite.passesAlone.get(key)) return run;
    this.#workspace.restoreAroundEdits();
    return this.#run(suite, {});
  }

  /** The tests that notice when a file cannot be loaded. No other test can notice an edit to it. */
  #reach(suite: Suite, path: string): Promise<string[] | undefined> {
    const probe = async (): Promise<string[] | undefined> => {
      const run = await this.#runWith(suite, path, UNLOADABLE, []);
      if (this.#isClean(suite, run, [])) return [];
      const files = suite.filesOf([...failedIn(run), ...missingFrom(run, suite.idsIn([]))]);
      return files.length > 0 ? suite.idsIn(files).sort() : undefined;
    };
    if (!suite.reach.has(path)) suite.reach.set(path, probe());
    return suite.reach.get(path) as Promise<string[] | undefined>;
  }

  /** Runs with other content in the edited file, and then puts the edit back. */
  async #runWith(
    suite: Suite,
    path: string,
    content: Buffer | string,
    files: Files,
  ): Promise<StageRun> {
    const edited = readFileSync(this.#workspace.resolve(path));
    this.#workspace.restore();
    this.#workspace.write(path, content);
    const run = await this.#run(suite, { files });
    this.#workspace.restore();
    this.#workspace.write(path, edited);
    return run;
  }
}
