import { posix } from "node:path";
import type { TestRunner } from "../../test-runners/index.ts";
import type { StageRun } from "../stages.ts";
import { canStayResident } from "./resident.ts";

/** Test files to run. None stands for the whole suite. */
export type Files = readonly string[];

/** Before the first run, nothing says how long the tests take. */
const FIRST_LIMIT_SECONDS = 3600;
/** Room for a busy machine, since a timeout could hide a survivor. */
const SLOWDOWN = 3;
const SPARE_SECONDS = 2;
/** A first try at one file must be this much quicker than the whole suite to be worth a second run. */
const WORTHWHILE_SHARE = 0.7;
const MANY_MUTANTS = 10;
const QUICK_SECONDS = 1.5;

const keyOf = (files: Files): string => files.join("\0");

const wordsOf = (path: string): string[] =>
  path
    .replace(/\.\w+$/, "")
    .replace(/Tests?$/, "")
    .toLowerCase()
    .split(/[/._-]/);

/** What all the copies have learnt of one runner's tests. */
export class Suite {
  readonly runner: TestRunner;
  /** Whether some files pass by themselves, as they do among the others. */
  readonly passesAlone = new Map<string, Promise<boolean>>();
  /** Whether a file passes twice over in one thread. */
  readonly passesTwice = new Map<string, boolean>();
  /** By source file: the tests that break with it, if that could be told. */
  readonly reach = new Map<string, Promise<string[] | undefined>>();
  /** Whether the runner is kept running between mutants. It stops being so if that changes a result. */
  isResident: boolean;
  /** Set once two copies have wanted the same port. */
  takesTurns = false;
  readonly #running = new Set<Promise<unknown>>();
  readonly #searched = new Set<string>();
  readonly #changedTests: readonly string[];
  /** The baseline's tests. */
  readonly #fileOf = new Map<string, string | null>();
  readonly #catches: { path: string; line: number; file: string | undefined }[] = [];
  readonly #slowest = new Map<string, number>();
  readonly #quickest = new Map<string, number>();

  constructor(runner: TestRunner, changedTests: readonly string[]) {
    this.runner = runner;
    this.isResident = canStayResident(runner.command());
    this.#changedTests = changedTests;
  }

  async inTurn<Result>(start: () => Promise<Result>): Promise<Result> {
    while (this.takesTurns && this.#running.size > 0) await Promise.allSettled(this.#running);
    const running = start();
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }

  /**
   * Finding what loads a file takes one run of the whole suite. That pays if the file has a second
   * survivor, as one with many mutants may, or if nothing shows yet that any test loads it.
   */
  isWorthProbing(path: string, mutants: number): boolean {
    const hasSecond = this.#searched.has(path) || mutants >= MANY_MUTANTS;
    this.#searched.add(path);
    return hasSecond || !this.#catches.some((one) => one.path === path);
  }

  /** Whether a run found no test though the change has some, and so looked in the wrong place. */
  missedEveryTest({ report }: StageRun): boolean {
    return report?.tests.length === 0 && this.#changedTests.some(this.runner.covers);
  }

  noteBaseline({ stage, report }: StageRun): void {
    const executed = new Set(stage.selection?.executedIds);
    const isFirst = this.#fileOf.size === 0;
    for (const test of isFirst ? (report?.tests ?? []) : [])
      if (executed.has(test.id)) this.#fileOf.set(test.id, this.runner.fileOf(test));
    for (const id of this.#fileOf.keys()) if (!executed.has(id)) this.#fileOf.delete(id);
  }

  /** Takes the time of a run that passed. */
  noteTime(files: Files, seconds: number): void {
    const key = keyOf(files);
    this.#slowest.set(key, Math.max(seconds, this.#slowest.get(key) ?? 0));
    this.#quickest.set(key, Math.min(seconds, this.#quickest.get(key) ?? seconds));
  }

  noteCatch(path: string, line: number, failedIds: readonly string[]): void {
    const files = failedIds.flatMap((id) => this.#fileOf.get(id) ?? []);
    const likeliest = this.#rank(path, line).find((file) => files.includes(file));
    this.#catches.push({ path, line, file: likeliest });
  }

  limitFor(files: Files): number {
    const seconds = this.#slowest.get(keyOf(files)) ?? this.#slowest.get("");
    return seconds === undefined ? FIRST_LIMIT_SECONDS : seconds * SLOWDOWN + SPARE_SECONDS;
  }

  idsIn(files: Files): string[] {
    const wanted = new Set<string | null>(files);
    return [...this.#fileOf].flatMap(([id, file]) =>
      files.length === 0 || wanted.has(file) ? [id] : [],
    );
  }

  /** The files that hold these tests, or none if only the whole suite is known to. */
  filesOf(ids: readonly string[]): Files {
    const files = [...new Set(ids.map((id) => this.#fileOf.get(id) ?? null))].sort();
    if (!files.every((file) => file !== null)) return [];
    const isWhole =
      this.idsIn(files).length === this.#fileOf.size ||
      keyOf(this.runner.command({ files })) === keyOf(this.runner.command());
    return isWhole ? [] : files;
  }

  /** The file to try first, of those that hold one of `ids`. */
  likeliest(path: string, line: number, ids = this.idsIn([])): Files {
    const holders = new Set(ids.map((id) => this.#fileOf.get(id)));
    const file = this.#rank(path, line).find((one) => holders.has(one));
    return file ? this.filesOf(this.idsIn([file])) : [];
  }

  isWorthTryingFirst(files: Files, rest: Files): boolean {
    const [part = 0, whole = Infinity] = [files, rest].map((one) => this.#quickest.get(keyOf(one)));
    return files.length > 0 && keyOf(files) !== keyOf(rest) && part < whole * WORTHWHILE_SHARE;
  }

  /** A catch needs a second run, which for a quick file is cheaper straight after the first. */
  isWorthRunningTwice(files: Files): boolean {
    const seconds = this.#quickest.get(keyOf(files)) ?? 0;
    return seconds < QUICK_SECONDS && this.passesTwice.get(files.join()) !== false;
  }

  /** First what caught the nearest mutant, then what the change touched, then what is named alike. */
  #rank(path: string, line: number): string[] {
    const [nearest] = this.#catches
      .filter((one) => one.path === path)
      .sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line));
    const words = wordsOf(path);
    const score = (file: string): number =>
      8 * Number(file === nearest?.file) +
      4 * Number(this.#changedTests.includes(file)) +
      2 * Number(wordsOf(posix.basename(file)).includes(words.at(-1) as string)) +
      Number(posix.dirname(file) === posix.dirname(path));
    const files = [...new Set(this.#fileOf.values())].filter((file) => file !== null);
    return files.sort().sort((a, b) => score(b) - score(a));
  }
}
