import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type {
  SetupError,
  TestFailure,
  TestFormat,
  TestReport,
  TestResult,
  TestStatus,
} from "./test-report.ts";

export const ID_SEPARATOR = " > ";

/** How Jest and AVA fail a test that was marked as failing, and whose checks all held. */
const UNEXPECTED_PASS =
  /^(?:Error: )?(?:Failing test passed even though|Test was expected to fail, but succeeded)/;

/** A test as one format's reader found it. */
export interface FoundTest {
  /** From the outermost file or suite to the test's own name. */
  path: string[];
  status: TestStatus;
  file?: string | null | undefined;
  failure?: TestFailure | null;
  retries?: number;
  flaky?: boolean;
  todo?: boolean;
}

export interface Findings {
  tests: FoundTest[];
  /** Those that belong to no entry of `tests`. */
  setupErrors: SetupError[];
  incomplete: string[];
  notes: string[];
}

export const noFindings = (): Findings => ({
  tests: [],
  setupErrors: [],
  incomplete: [],
  notes: [],
});

/** What all formats share: unique ids, no trace of the checkout's place, and the setup errors. */
export function assembleReport(format: TestFormat, found: Findings, root?: string): TestReport {
  const clean = cleaner(root);
  const cleanFailure = <Failure extends TestFailure>(failure: Failure): Failure => ({
    ...failure,
    type: failure.type === null ? null : clean(failure.type),
    message: clean(failure.message),
    trace: clean(failure.trace),
  });
  const { ids, ambiguousIds } = uniqueIds(
    found.tests.map(({ path }) => clean(path.filter(Boolean).join(ID_SEPARATOR)) || "(unnamed)"),
  );
  const tests = found.tests.map(
    (test, index): TestResult => ({
      id: ids[index] as string,
      name: clean(test.path.at(-1) ?? ""),
      file: test.file ? clean(test.file) : null,
      status: test.status,
      failure: test.failure ? cleanFailure(test.failure) : null,
      retries: test.retries ?? 0,
      flaky: test.flaky ?? false,
      todo: test.todo === true || UNEXPECTED_PASS.test(test.failure?.message ?? ""),
    }),
  );
  const setupErrors = found.setupErrors.map((error) => ({
    ...cleanFailure(error),
    where: clean(error.where),
  }));
  for (const { id, failure, todo } of tests) {
    if (!todo && (failure?.kind === "hook" || failure?.kind === "load")) {
      setupErrors.push({ ...failure, kind: failure.kind, where: id });
    }
  }
  const incomplete = [...new Set(found.incomplete.map(clean))];
  const notes = found.notes.map(clean);
  const complete = incomplete.length === 0;
  return { format, complete, incomplete, tests, ambiguousIds, setupErrors, notes };
}

function cleaner(root: string | undefined): (text: string) => string {
  const directory = root?.replace(/[\\/]+$/, "");
  const prefixes = directory
    ? [`${pathToFileURL(directory).href}/`, `${directory}/`, directory + sep]
    : [];
  // A title may hold the working directory itself. A short one, such as /app, could be a route.
  const bare = directory && directory.split(/[\\/]/).length > 3 ? directory : undefined;
  return (text) => {
    const rest = prefixes.reduce(
      (left, prefix) => left.replaceAll(prefix, ""),
      withoutColour(text),
    );
    return (bare ? rest.replaceAll(bare, ".") : rest).toWellFormed();
  };
}

export const withoutColour = (text: string): string =>
  text.includes("\x1b") ? stripVTControlCharacters(text) : text;

function uniqueIds(names: readonly string[]): { ids: string[]; ambiguousIds: string[] } {
  const uses = new Map<string, number>();
  for (const name of names) uses.set(name, (uses.get(name) ?? 0) + 1);
  const lastNumber = new Map<string, number>();
  const ambiguousIds: string[] = [];
  const ids = names.map((name) => {
    if (uses.get(name) === 1) return name;
    let number = (lastNumber.get(name) ?? 0) + 1;
    // A real test may already be called "name #2".
    while (number > 1 && uses.has(`${name} #${number}`)) number++;
    lastNumber.set(name, number);
    const id = number === 1 ? name : `${name} #${number}`;
    ambiguousIds.push(id);
    return id;
  });
  return { ids, ambiguousIds };
}
