import { basename, dirname, normalize } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { option } from "../../core/errors.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import type { TestResult } from "../formats/test-reports/test-report.ts";
import { roleByName } from "../git/roles.ts";
import { languageOf } from "../syntax/parse.ts";
import type { TestRunner } from "../test-runners/index.ts";
import { commandsOf } from "../test-runners/package-scripts.ts";
import type { Attempt, Checkout } from "./checkout.ts";

const DEFINES_TESTS =
  /^\s*(?:(?:test|it|describe)(?:\.\w+)*\(|(?:async )?def test|func Test(?!Main)|#\[[\w:]*test\b|@Test\b)/m;

/** The ways in which the runners are told to run only some tests of a file. */
const FILTER =
  / (?:-[ktg]|-run|-Dtest|--(?:f?grep|test-name-pattern|testNamePattern|tests|match|deselect))[ =]|\.py::|\bpytest\b.* -m |^cargo test(?: --(?:lib|release|workspace|all\S*|))* \w/;

/** The files whose tests a report does not show. Where it names no files, a test is known by its function. */
function unreported(
  paths: readonly string[],
  tests: readonly TestResult[],
  { workspace }: Checkout,
  { fileOf }: TestRunner,
): string[] {
  const files = new Set(tests.map(fileOf));
  const names = new Set(tests.map(({ name }) => /^(?:\w+::)*(\w+)/.exec(name)?.[1]));
  const namesScripts = paths.some((path) => files.has(path));
  return paths.filter((path) => {
    const text = `${workspace.original(path)}`;
    // Tests of types are for the compiler.
    if (files.has(path) || path.includes(".test-d.") || !DEFINES_TESTS.test(text)) return false;
    if (languageOf(path) === "javascript") return namesScripts;
    return !text.match(/(?<=\b(?:def|func|fn|void) )\w+/g)?.some((name) => names.has(name));
  });
}

function testScriptOf({ workspace }: Checkout, directory: string): string[][] {
  try {
    return commandsOf(JSON.parse(`${workspace.original(`${directory}package.json`)}`), "test");
  } catch {
    return [];
  }
}

/** A warning for each part of the project's tests that a run of the whole suite did not reach. */
export function gapsInSuite(
  { report, log }: Attempt,
  { buggy, fixed }: Record<"buggy" | "fixed", Checkout>,
  runner: TestRunner,
  command: readonly string[],
): string[] {
  const { directory, covers, skippedSteps, leftOut } = runner;
  const { workspace } = fixed;
  const testFiles = workspace.sources.filter((path) => roleByName(path) === "test");
  // `go test ./...` stops at a folder that is a module of its own.
  const modules = workspace.sources.flatMap((path) =>
    command.length === 0 && path.slice(directory.length).endsWith("/go.mod")
      ? `${dirname(path)}/`
      : [],
  );
  const isElsewhere = (path: string): boolean =>
    modules.some((module) => path.startsWith(module) && path.endsWith(".go")) ||
    !path.startsWith(directory) ||
    (!!languageOf(path) && !covers(path));
  const named = testFiles.filter((path) =>
    command.some((word) => `/${path}`.endsWith(`/${normalize(word)}`)),
  );
  const tests = report?.tests ?? [];
  const here = testFiles.filter((path) => languageOf(path) && !isElsewhere(path));
  const elsewhere = [
    ...(named.length === 0 && tests.length > 0 ? unreported(here, tests, fixed, runner) : []),
    ...testFiles.filter(isElsewhere),
  ];
  const [was, is] = [testScriptOf(buggy, directory), testScriptOf(fixed, directory)];
  const { setupErrors = [], incomplete = [], notes = [] } = report ?? {};
  const [unrun] = [
    ...setupErrors.map(
      ({ where }) =>
        `Some tests could not run, for an error in ${quote(where.replace(/ > Test suite failed to run$/, ""), 200)}.`,
    ),
    ...incomplete,
    ...notes.filter((note) => note.includes("never started")),
  ];
  const skips = tests.some(({ status }) => status === "skipped");
  const texts = skips ? here.map((path) => `${workspace.original(path)}`).join("\n") : "";
  const isAskedFor = (name: string): boolean =>
    new RegExp(`["'/]${name.replace(/\W/g, "\\$&")}["']`).test(texts);
  const missed = leftOut.filter(
    (path) => (unrun && log.includes(basename(path))) || isAskedFor(basename(path)),
  );
  return [
    elsewhere.length > 0 &&
      `Some test files were not run, so the change may break them unseen: ${nameSome(elsewhere)}.`,
    skippedSteps.length > 0 &&
      `The test script's other steps were not run, so the change may break their tests unseen: ${nameSome(skippedSteps)}.`,
    command.length === 0 &&
      was.length > 0 &&
      !isDeepStrictEqual(was, is) &&
      "The change edits the test script, and both revisions run with the new one. Check that it leaves out no test that the old one ran.",
    named.length > 0 &&
      named.length < testFiles.length &&
      "The command names some test files, so the change may break the others unseen.",
    FILTER.test(command.join(" ")) &&
      "The command picks some tests by name, so the change may break the others unseen.",
    !!unrun && `Part of the suite did not run, so the change may break it unseen. ${unrun}`,
    missed.length > 0 &&
      `Git ignores ${nameSome(missed)}, so the copies lack that. If the tests need it, add it with ${option("carry")}.`,
  ].filter((gap) => typeof gap === "string");
}
