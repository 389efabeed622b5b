import { readFileSync } from "node:fs";
import { exitedWith } from "../../../core/kinds/process-outcome.ts";
import type { runProcess } from "../../process/run.ts";
import type { Workspace } from "../../process/workspace.ts";
import type { Selection } from "../../test-runners/adapter.ts";
import { type StageRun, stageFrom } from "../stages.ts";
import { Resident, type Twice } from "./resident.ts";
import type { Files, Suite } from "./suite.ts";

/** No parser takes this, so whatever loads a file that holds it fails. */
const UNLOADABLE = ")(\n";
const PORT_TAKEN = /EADDRINUSE|address already in use/i;
/** A test that ignores its server's failure to listen fails as that server's client. */
const SERVER_GONE =
  /ECONNRE(?:FUSED|SET)|connection re(?:fused|set)|(?:localhost|127\.0\.0\.1):\d{4}\b/i;
/** For a run that is known to end, the limit only guards against a hang. */
const PATIENCE = 10;

export const failedIn = ({ stage }: StageRun): string[] => stage.selection?.failedIds ?? [];

/** What another copy has found out, without waiting for one that is still at it. */
export const ifKnown = <Fact>(fact: Promise<Fact> | undefined): Promise<Fact | undefined> =>
  Promise.race([fact, undefined]);

export function missingFrom({ stage }: StageRun, ids: readonly string[]): string[] {
  const executed = new Set(stage.selection?.executedIds);
  return ids.filter((id) => !executed.has(id));
}

const lostPort = ({ log, report }: StageRun): boolean =>
  PORT_TAKEN.test(log) ||
  !!report?.tests.some(({ failure }) =>
    [PORT_TAKEN, SERVER_GONE].some((pattern) => pattern.test(failure?.message ?? "")),
  );

/** Runs one suite in one copy, and makes sure that a failure is not of our own making. */
export class CopyRunner {
  readonly suite: Suite;
  readonly resident: Resident;
  readonly #workspace: Workspace;
  readonly #signal: AbortSignal | undefined;
  readonly #ranTwice = new WeakMap<StageRun, Files>();

  constructor(suite: Suite, workspace: Workspace, signal: AbortSignal | undefined) {
    this.suite = suite;
    this.resident = new Resident(workspace);
    this.#workspace = workspace;
    this.#signal = signal;
  }

  isClean(run: StageRun, files: Files): boolean {
    return (
      exitedWith(run.stage.outcome, 0) && missingFrom(run, this.suite.idsIn(files)).length === 0
    );
  }

  /** Whether a run has had its repeat already, of a file that is known to pass such a repeat. */
  wasRepeated(run: StageRun): boolean {
    const files = this.#ranTwice.get(run);
    return files !== undefined && this.suite.passesTwice.get(files.join()) === true;
  }

  async run(selection: Selection, patience = PATIENCE): Promise<StageRun> {
    const { suite } = this;
    const { runner, takesTurns, isResident } = suite;
    const { files = [], only = [] } = selection;
    const byName = runner.command(selection).join() !== runner.command({ files }).join();
    const wantsTwice = !byName && suite.isWorthRunningTwice(files);
    let twice = undefined as Twice;
    const viaResident: typeof runProcess = async (argv, options) => {
      const result = await this.resident.run(argv, options, wantsTwice);
      twice = result.twice;
      return result;
    };
    const result = await suite.inTurn(() =>
      runner.run(this.#workspace, {
        ...selection,
        timeoutSeconds: suite.limitFor(files) * patience,
        signal: this.#signal,
        via: isResident ? viaResident : undefined,
      }),
    );
    const run = stageFrom("test", runner.hasReport ? result : { ...result, report: undefined });
    const passed = exitedWith(result.outcome, 0);
    if (!passed && !takesTurns && lostPort(run)) {
      suite.takesTurns = true;
      this.#workspace.restoreAroundEdits();
      return this.run(selection, patience);
    }
    if (twice && (passed || twice === "unlike"))
      suite.passesTwice.set(files.join(), twice === "alike");
    if (twice === "unlike") {
      this.#workspace.restoreAroundEdits();
      return this.run(selection, patience);
    }
    if (twice) this.#ranTwice.set(run, files);
    if (run.stage.selection && (byName || files.length > 0))
      run.stage.selection.wantedIds = byName ? only.map(({ id }) => id) : suite.idsIn(files);
    if (passed && !byName) suite.noteTime(files, result.durationSeconds);
    return run;
  }

  /** Runs some files against the edit to `path`, or all if those fail by themselves with no edit too. */
  async runEdit(path: string, files: Files): Promise<StageRun> {
    const { suite } = this;
    const key = files.join();
    if ((await ifKnown(suite.passesAlone.get(key))) === false) return this.runEdit(path, []);
    const limit = suite.limitFor(files);
    this.#workspace.restoreAroundEdits();
    let run = await this.run({ files }, 1);
    if (run.stage.outcome.kind === "timeout") {
      // The machine may have become busy, and then the mutant is owed more time.
      await this.#runWith(path, null, files);
      if (suite.limitFor(files) > 1.5 * limit) run = await this.run({ files }, 1);
    }
    if (files.length === 0 || this.isClean(run, files)) return run;
    if (!suite.passesAlone.has(key)) {
      const unedited = this.#runWith(path, null, files);
      suite.passesAlone.set(
        key,
        unedited.then((again) => this.isClean(again, files)),
      );
    }
    return (await suite.passesAlone.get(key)) ? run : this.runEdit(path, []);
  }

  /** Runs some files with no edit, or all if those fail merely because they need the others' company. */
  async runUnedited(files: Files): Promise<StageRun> {
    const { passesAlone } = this.suite;
    const runAfresh = (some: Files): Promise<StageRun> => {
      this.#workspace.restore();
      return this.run({ files: some });
    };
    const alone = await runAfresh(files);
    if (files.length === 0 || this.isClean(alone, files) || (await passesAlone.get(files.join())))
      return alone;
    const together = await runAfresh([]);
    // If they pass alone now, the others have cleared away what made them fail.
    if (this.isClean(await runAfresh(files), files)) return alone;
    passesAlone.set(files.join(), Promise.resolve(false));
    return together;
  }

  /** The tests that notice when a file cannot be loaded. No other test can notice an edit to it. */
  async probe(path: string): Promise<string[] | undefined> {
    const { suite } = this;
    const run = await this.#runWith(path, UNLOADABLE, []);
    if (!this.isClean(run, [])) {
      const files = suite.filesOf([...failedIn(run), ...missingFrom(run, suite.idsIn([]))]);
      return files.length > 0 ? suite.idsIn(files) : undefined;
    }
    if (!suite.isResident) return [];
    // The runner may have built the file once, at its start.
    suite.isResident = false;
    const reaching = await this.probe(path);
    suite.isResident = reaching?.length === 0;
    return reaching;
  }

  /** Runs with other content in the edited file, or with null its own, and then puts the edit back. */
  async #runWith(path: string, content: string | null, files: Files): Promise<StageRun> {
    const edited = readFileSync(this.#workspace.resolve(path));
    this.#workspace.restore();
    if (content !== null) this.#workspace.write(path, content);
    const run = await this.run({ files });
    this.#workspace.restore();
    this.#workspace.write(path, edited);
    return run;
  }
}
