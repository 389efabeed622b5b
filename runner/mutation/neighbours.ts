import { type StageRun, testRunOf } from "./stages.ts";

// Copies that share a database can fail each other: one mutant spoils a row, and a test in the next
// copy then fails just as it does in the mutant's own.

interface Failing<Case> {
  one: Case;
  to: number;
  failures: Set<string>;
}

/** Each copy has paths of its own. A command with no report has one failure, with no name. */
const failuresIn = (runs: readonly StageRun[]): string[] =>
  testRunOf(runs)?.report?.tests.flatMap(({ id, failure }) =>
    failure ? `${id}\n${failure.message.replace(/\/\S+/g, "")}` : [],
  ) ?? [""];

/** Finds the catches that may be a neighbour's doing. */
export class Neighbours<Case> {
  readonly #caught: Failing<Case>[] = [];
  readonly suspects = new Set<Case>();

  /** Takes in a catch that has just ended, and that began at `from`. */
  add(one: Case, from: number, runs: readonly StageRun[]): void {
    const failures = new Set(failuresIn(runs));
    for (const other of this.#caught) {
      if (other.to < from || ![...failures].some((failure) => other.failures.has(failure)))
        continue;
      this.suspects.add(other.one).add(one);
    }
    this.#caught.push({ one, to: performance.now(), failures });
  }
}
