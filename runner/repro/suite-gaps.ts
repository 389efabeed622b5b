import { normalize } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { option } from "../../core/errors.ts";
import { nameSome } from "../../core/text/format.ts";
import { roleByName } from "../git/roles.ts";
import { languageOf } from "../syntax/parse.ts";
import type { TestRunner } from "../test-runners/index.ts";
import { commandsOf } from "../test-runners/package-scripts.ts";
import type { Attempt, Checkout } from "./checkout.ts";

/** `go test ./...` stops at a folder that is a module of its own. */
const innerModules = (sources: readonly string[], directory: string): string[] =>
  sources.flatMap((path) =>
    path.endsWith("/go.mod") && path !== `${directory}go.mod` ? path.replace(/go\.mod$/, "") : [],
  );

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
  { directory, covers, skippedSteps, leftOut }: TestRunner,
  command: readonly string[],
): string[] {
  const { sources } = fixed.workspace;
  const testFiles = sources.filter((path) => roleByName(path) === "test");
  const modules = innerModules(sources, directory).filter((one) => one.startsWith(directory));
  const elsewhere = testFiles.filter(
    (path) =>
      !path.startsWith(directory) ||
      (languageOf(path) && !covers(path)) ||
      (command.length === 0 && modules.some((module) => path.startsWith(module))),
  );
  const named = testFiles.filter((path) =>
    command.some((word) => `/${path}`.endsWith(`/${normalize(word)}`)),
  );
  const [was, is] = [testScriptOf(buggy, directory), testScriptOf(fixed, directory)];
  const { setupErrors = [], incomplete = [], notes = [] } = report ?? {};
  const [unrun] = [
    ...setupErrors.map(({ where }) => `${where} broke before its tests could run.`),
    ...incomplete,
    ...notes.filter((note) => note.includes("never started")),
  ];
  const missed = leftOut.filter((path) => log.includes(path.replace(/.*\//, "")));
  return [
    elsewhere.length > 0 &&
      `The tests of other packages or languages were not run, so the change may break them unseen: ${nameSome(elsewhere)}.`,
    skippedSteps.length > 0 &&
      `The test script's other steps were not run, so the change may break their tests unseen: ${nameSome(skippedSteps)}.`,
    command.length === 0 &&
      was.length > 0 &&
      !isDeepStrictEqual(was, is) &&
      "The change edits the test script, and both revisions run with the new one. Check that it leaves out no test that the old one ran.",
    named.length > 0 &&
      named.length < testFiles.length &&
      "The command names some test files, so the change may break the others unseen.",
    !!unrun && `Part of the suite did not run, so the change may break it unseen. ${unrun}`,
    !!unrun &&
      missed.length > 0 &&
      `Git ignores ${nameSome(missed)}, so the copies lack that. If the tests need it, add it with ${option("carry")}.`,
  ].filter((gap) => typeof gap === "string");
}
