import { existsSync, lstatSync, mkdirSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { describeEnding, neverStarted } from "../../core/kinds/repro/runs.ts";
import type { ReproRun } from "../../schemas/repro.ts";
import { fields, git, type Repository } from "../git/git.ts";
import { runTests, type TestRun } from "../process/run-tests.ts";
import { type Snapshot, takeSnapshot } from "../process/snapshot.ts";
import type { Workspace } from "../process/workspace.ts";
import { type Layout, withSlashes } from "./frames.ts";
import type { ReportingCommand } from "./reporter.ts";
import { readResults, type Scrutiny } from "./results.ts";
import { type Files, testDigestOf } from "./test-files.ts";

/** What is the same for every run of one reproduction. */
export interface Bench {
  repository: Repository;
  command: ReportingCommand;
  testFiles: Files;
  scrutiny: Scrutiny;
  carry: readonly string[];
  timeoutSeconds: number;
  signal: AbortSignal | undefined;
}

/** How one run departs from the plain one. */
export interface Variation {
  testFiles?: Files;
  /** Edits the sources. What it changes is not held against the run. */
  mutate?: (workspace: Workspace) => void | Promise<void>;
  timeoutSeconds?: number;
}

export type Attempt = TestRun & { testDigest: string; touched: string[] };

const MOST_NAMED = 20;

function stampOf(file: string): string | null {
  try {
    const { ino, mtimeMs, ctimeMs } = lstatSync(file);
    return `${ino} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return null;
  }
}

function contentOf(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch {
    return Buffer.from("(gone)");
  }
}

/** One revision in a disposable copy, which is put back as it was before each run. */
export class Checkout {
  readonly workspace: Workspace;
  readonly layout: Layout;
  readonly #bench: Bench;
  readonly #snapshot: Snapshot;

  private constructor(bench: Bench, snapshot: Snapshot, workspace: Workspace, tracked: string[]) {
    this.#bench = bench;
    this.#snapshot = snapshot;
    this.workspace = workspace;
    const files = new Set([...tracked, ...bench.testFiles.keys()]);
    this.layout = { root: workspace.directory, prefix: bench.repository.prefix, files };
  }

  static async open(bench: Bench, revision: string): Promise<Checkout> {
    const { repository, carry, signal } = bench;
    const tracked = fields(await git(repository.root, ["ls-tree", "-rz", "--name-only", revision]));
    const snapshot = await takeSnapshot({ root: repository.root, revision, carry, signal });
    try {
      return new Checkout(bench, snapshot, await snapshot.checkout(), tracked);
    } catch (error) {
      snapshot.dispose();
      throw error;
    }
  }

  dispose(): void {
    this.#snapshot.dispose();
  }

  async attempt(variation: Variation = {}): Promise<Attempt> {
    const { command, signal } = this.#bench;
    const { testFiles = this.#bench.testFiles, timeoutSeconds = this.#bench.timeoutSeconds } =
      variation;
    const { root, prefix, files } = this.layout;
    const cwd = resolve(root, prefix);
    this.workspace.restore();
    await variation.mutate?.(this.workspace);
    for (const [path, content] of testFiles) this.workspace.write(path, content);
    mkdirSync(cwd, { recursive: true });

    const ours = new Set(this.workspace.changedSources());
    // Times as well as contents, to see a test that edits a source and then puts it back.
    const stamps = [...files].map((path) => [path, stampOf(join(root, path))] as const);
    const env = this.#environment(cwd);
    const run = await runTests(command.argv, {
      cwd,
      env,
      report: command.report,
      timeoutSeconds,
      signal,
    });
    const touched = new Set([
      ...stamps.filter(([path, stamp]) => this.#wasWritten(path, stamp)).map(([path]) => path),
      ...this.workspace
        .changedSources()
        .filter((path) => !ours.has(path))
        .map(withSlashes),
    ]);
    const left = new Map([...testFiles.keys()].map((path) => [path, contentOf(join(root, path))]));
    return { ...run, testDigest: await testDigestOf(left), touched: [...touched] };
  }

  /** An attempt as the judge takes it. */
  evidenceOf(attempt: Attempt, tests: readonly string[]): ReproRun {
    const { outcome, report, testDigest, touched } = attempt;
    const ending = `The command ${describeEnding(outcome)}.`;
    const results = report
      ? readResults(report, tests, this.layout, this.#bench.scrutiny)
      : {
          tests: [],
          setupErrors: [neverStarted(outcome) ? ending : `${ending} ${attempt.reportProblem}`],
        };
    return { outcome, testDigest, sourcesTouched: touched.slice(0, MOST_NAMED), ...results };
  }

  async run(tests: readonly string[], variation?: Variation): Promise<ReproRun> {
    return this.evidenceOf(await this.attempt(variation), tests);
  }

  #wasWritten(path: string, stamp: string | null): boolean {
    return stampOf(join(this.layout.root, path)) !== stamp;
  }

  /** Python must import this revision, not an installed or editable copy of the working one. */
  #environment(cwd: string): NodeJS.ProcessEnv {
    const { env } = this.workspace;
    if (![...this.#bench.testFiles.keys()].some((path) => path.endsWith(".py"))) return env;
    const roots = [cwd, join(cwd, "src")].filter(
      (root) => existsSync(root) && !existsSync(join(root, "__init__.py")),
    );
    return { ...env, PYTHONPATH: [env.PYTHONPATH, ...roots].filter(Boolean).join(delimiter) };
  }
}
