import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ReproPlan, ReproRun } from "../../schemas/repro.ts";
import type { Repository } from "../git/git.ts";
import type { TestRun } from "../process/run-tests.ts";
import { type Snapshot, takeSnapshot } from "../process/snapshot.ts";
import type { Workspace } from "../process/workspace.ts";
import type { Selection } from "../test-runners/adapter.ts";
import type { TestRunner } from "../test-runners/index.ts";
import { type Layout, withSlashes } from "./frames.ts";
import { inlineTestsOf, withInlineTests } from "./inline-tests.ts";
import type { NewParameter } from "./new-parameters.ts";
import type { Program } from "./programs.ts";
import { readResults } from "./results.ts";
import {
  NO_TESTS,
  readEntry,
  type SharedTests,
  type TestFile,
  testDigestOf,
} from "./shared-tests.ts";

/** What is the same for every run of one reproduction. */
export interface RunSettings {
  repository: Repository;
  runner: TestRunner;
  carry: readonly string[];
  /** The submodules that the change moves, of which each commit gets its own. */
  submodules: readonly string[];
  linkPackages: boolean;
  /** Texts to look for in the output, for a runner that has no report. */
  witnesses: readonly string[];
  timeoutSeconds: number;
  signal: AbortSignal | undefined;
}

/** How one run departs from the plain one. */
export interface Variation {
  tests?: SharedTests;
  only?: Selection["only"];
  /** Edits the sources. What it changes is not held against the run. */
  edit?: (workspace: Workspace) => void | Promise<void>;
  timeoutSeconds?: number;
}

export type Attempt = TestRun & { testDigest: string; touched: string[] };

const MOST_NAMED = 20;
/** Cargo brings this up to date by itself, in a library that tracks it. */
const isLockFile = (path: string): boolean => basename(path) === "Cargo.lock";

function stampOf(file: string): string | null {
  try {
    const { ino, mtimeMs, ctimeMs } = fs.lstatSync(file);
    return `${ino} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return null;
  }
}

/** One revision in a disposable copy, which is put back as it was before each run. */
export class Checkout {
  readonly workspace: Workspace;
  readonly root: string;
  /** What a run holds unless it is told otherwise. */
  tests = NO_TESTS;
  /** The names that this revision lacks and the fixed one has. */
  newNames: readonly string[] = [];
  programs: readonly Program[] = [];
  newParameters: readonly NewParameter[] = [];
  /** The tests that further runs have shown to fail for want of a new name, with that name. */
  readonly lacking = new Map<string, string>();
  /** The tests that fail only because their set-up was fitted to the fixed revision. */
  followers: ReadonlySet<string> = new Set();
  /** The sources whose doctests may not be those of the fixed revision. */
  editedDoctests: readonly string[] = [];
  readonly #settings: RunSettings;
  readonly #snapshot: Snapshot;
  readonly #sources: string[];
  /** The last content put at each path, and its time, so that putting it back rebuilds nothing. */
  #placed = new Map<string, { content: Buffer; mtime: Date }>();

  private constructor(settings: RunSettings, snapshot: Snapshot, workspace: Workspace) {
    this.#settings = settings;
    this.#snapshot = snapshot;
    this.workspace = workspace;
    this.root = workspace.directory;
    this.#sources = workspace.sources.map(withSlashes);
  }

  /** With no revision, it copies the working tree. */
  static async open(
    settings: RunSettings,
    revision: string | undefined,
    changed?: ReadonlySet<string>,
  ): Promise<Checkout> {
    const { repository, runner, carry, submodules, linkPackages, signal } = settings;
    const snapshot = await takeSnapshot({
      root: repository.root,
      revision,
      changed,
      carry,
      submodules,
      caches: runner.caches,
      linkPackages,
      signal,
    });
    try {
      return new Checkout(settings, snapshot, await snapshot.checkout());
    } catch (error) {
      snapshot.dispose();
      throw error;
    }
  }

  get layout(): Layout {
    const files = new Set([...this.#sources, ...this.tests.files.keys()]);
    return { root: this.root, prefix: this.#settings.runner.directory, files };
  }

  dispose(): void {
    this.#snapshot.dispose();
  }

  async attempt(variation: Variation = {}): Promise<Attempt> {
    const { runner, witnesses, signal } = this.#settings;
    const { tests = this.tests, timeoutSeconds = this.#settings.timeoutSeconds } = variation;
    this.workspace.restore();
    await variation.edit?.(this.workspace);
    await this.#place(tests);

    const ours = new Set(this.workspace.changedSources());
    // Times as well as contents, to see a test that edits a source and then puts it back.
    const stamps = [...this.layout.files].map(
      (path) => [path, stampOf(join(this.root, path))] as const,
    );
    const run = await runner.run(this.workspace, {
      files: tests.chosen,
      only: variation.only,
      witnesses,
      timeoutSeconds,
      signal,
    });
    const touched = new Set([
      ...stamps
        .filter(([path, stamp]) => stampOf(join(this.root, path)) !== stamp)
        .map(([path]) => path),
      ...this.workspace
        .changedSources()
        .filter((path) => !ours.has(path))
        .map(withSlashes),
    ]);
    const files = new Map(
      [...tests.files.keys()].map((path) => [path, readEntry(this.root, path)]),
    );
    const testDigest = await testDigestOf({ ...tests, files });
    return { ...run, testDigest, touched: [...touched].filter((path) => !isLockFile(path)) };
  }

  /** An attempt as the judge takes it. */
  evidenceOf(attempt: Attempt, plan: ReproPlan): ReproRun {
    const { outcome, testDigest, touched } = attempt;
    return {
      outcome,
      testDigest,
      sourcesTouched: touched.slice(0, MOST_NAMED),
      ...readResults(attempt, plan, this),
    };
  }

  async run(plan: ReproPlan, variation?: Variation): Promise<ReproRun> {
    return this.evidenceOf(await this.attempt(variation), plan);
  }

  async #place({ files, inline }: SharedTests): Promise<void> {
    const wanted = new Map(files);
    for (const [path, tests] of inline) {
      const own = readEntry(this.root, path);
      if (!own || (await inlineTestsOf(path, `${own.content}`)) === tests) continue;
      const content = Buffer.from(await withInlineTests(path, `${own.content}`, tests));
      wanted.set(path, { ...own, content });
    }
    const earlier = this.#placed;
    this.#placed = new Map();
    for (const [path, file] of wanted) {
      const present = readEntry(this.root, path);
      if (present?.mode === file?.mode && (!file || present?.content.equals(file.content)))
        continue;
      const place = this.#write(path, file);
      if (!file || file.isLink) continue;
      const last = earlier.get(path);
      if (last?.content.equals(file.content)) fs.utimesSync(place, last.mtime, last.mtime);
      this.#placed.set(path, { content: file.content, mtime: fs.statSync(place).mtime });
    }
  }

  #write(path: string, file: TestFile | null): string {
    // A link is replaced, never followed.
    const folder = path.includes("/") ? this.workspace.resolve(dirname(path)) : this.root;
    const place = join(folder, basename(path));
    if (file?.isLink || readEntry(this.root, path)?.isLink) fs.rmSync(place, { force: true });
    if (file?.isLink) {
      fs.mkdirSync(folder, { recursive: true });
      fs.symlinkSync(file.content, place);
    } else {
      this.workspace.write(path, file?.content ?? null);
      if (file) fs.chmodSync(place, file.mode);
    }
    return place;
  }
}
