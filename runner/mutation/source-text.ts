import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { structuredPatch } from "diff";
import { withoutColour } from "../formats/test-reports/assemble.ts";
import type { TestResult } from "../formats/test-reports/test-report.ts";
import { isCode, roleByName } from "../git/roles.ts";
import type { Workspace } from "../process/workspace.ts";
import { inPlace } from "../repro/commented.ts";
import { asComments, asIdleText, hasComments, withoutComments } from "../syntax/comments.ts";
import { withDeadCode } from "../syntax/dead-code.ts";
import { type Language, languageOf } from "../syntax/parse.ts";
import { mayInspect, printsFunction, withTraps } from "../syntax/traps.ts";
import { type StageRun, testRunOf } from "./stages.ts";

// A test that reads the source as text fails for every edit, and runs none. One that searches
// for a line passes once a comment quotes it, and one that compares fails for any idle line.

const QUOTED_LINES = 15;
const COMPILED = /\.(?:go|rs|java)$/;
const NAMES_SOURCE = /\.(?:go|rs|java)\$?["`]|go:embed|"go\/\w+"|runtime\.Caller|\bfile!/;

export const OBJECTS_TO_TEXT =
  "tests that caught a mutant also fail when only a comment and an untidy line that does nothing are added, as a test that runs a linter would";

const namesSource = new WeakMap<Workspace, boolean>();

/** Quoting takes a second build, which a compiled project is spared if none of its files names a source file. */
export function mayBeRead(workspace: Workspace, path: string): boolean {
  if (!COMPILED.test(path)) return true;
  const names = (source: string): boolean =>
    COMPILED.test(source) && NAMES_SOURCE.test(`${workspace.original(source)}`);
  if (!namesSource.has(workspace)) namesSource.set(workspace, workspace.sources.some(names));
  return namesSource.get(workspace) as boolean;
}

/** The source files whose code, and not only their comments, is now edited. */
export const editedCode = (workspace: Workspace): string[] =>
  workspace.changedSources().filter((path) => {
    if (!hasComments(path) || !existsSync(join(workspace.directory, path))) return false;
    const [was, is] = [workspace.original(path), readFileSync(workspace.resolve(path))];
    return withoutComments(path, `${was}`) !== withoutComments(path, `${is}`);
  });

/** A file's content with the lines of another version as comments, both in their place and at its end. */
async function quoting(path: string, content: Buffer, other: string): Promise<Buffer> {
  const lines = other.split("\n");
  const { hunks } = structuredPatch("", "", `${content}`, other, "", "", { context: 0 });
  const around = hunks.flatMap(({ newStart, newLines }) =>
    lines.slice(Math.max(0, newStart - QUOTED_LINES), newStart + newLines + QUOTED_LINES),
  );
  const lost = hunks
    // A compiler's directive must stay on the line before its own.
    .filter(({ newStart }) => !lines[newStart - 2]?.includes("@ts-"))
    .map(({ oldStart, newStart, newLines }) => ({
      oldStart,
      added: lines.slice(newStart - 1, newStart - 1 + newLines),
    }));
  if (!languageOf(path)) return Buffer.from([content, ...asComments(path, around), ""].join("\n"));
  const quoted = await withDeadCode(path, await inPlace(path, content, lost), other);
  return Buffer.concat([quoted, Buffer.from(asIdleText(path, around))]);
}

/** Gives an edited file its original lines back as comments. */
export async function quoteOriginal(workspace: Workspace, path: string): Promise<void> {
  const edited = readFileSync(workspace.resolve(path));
  workspace.write(path, await quoting(path, edited, `${workspace.original(path)}`));
}

/** A runner may print a failed test's lines, and with them the message of a check that never fired. */
export function isOnlyEchoed(workspace: Workspace, words: string, log: string): boolean {
  const isInString = (line: string): boolean =>
    line.includes(words) && /\w.*["'`][^"'`]*$/.test(line.slice(0, line.indexOf(words)));
  const lines = workspace.sources
    .filter(isCode)
    .map((path) => join(workspace.directory, path))
    .flatMap((file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n") : []))
    .filter(isInString);
  const printed = withoutColour(log)
    .split("\n")
    .filter((line) => line.includes(words));
  return (
    printed.length > 0 && printed.every((line) => lines.some((own) => line.includes(own.trim())))
  );
}

export const isHelper = (path: string): boolean =>
  isCode(path) && roleByName(path) !== "source" && !/\.(?:test|spec)\.\w+$/.test(path);

const testsIn = (runs: readonly StageRun[]): TestResult[] => testRunOf(runs)?.report?.tests ?? [];

/** What a plugin of pytest reports as a test, and one of Jest or Vitest. */
const STATIC_CHECKS = {
  python:
    / > (?:mypy(?:-status)?|pyright|ruff|flake-?8|flakes|pylint|black|isort|py(?:code|doc)style)$|\.ruff > format$/i,
  others: / > ESLint$|\.(?:test|spec)-d\.[cm]?tsx? > /,
};

/** Throws if the tests that failed in `runs` need not run the edited code to pass. Leaves the edits in place. */
export async function checkCodeIsRun(
  workspace: Workspace,
  runs: readonly StageRun[],
  rerun: (failed: readonly TestResult[]) => Promise<StageRun[]>,
): Promise<void> {
  const [failed, paths] = [testsIn(runs).filter(({ failure }) => failure), editedCode(workspace)];
  const holdsFailure = (path: string): boolean =>
    failed.some(({ file }) => file === null || path.endsWith(file));
  const isSuspect = (test: string): boolean =>
    (isHelper(test) || holdsFailure(test)) &&
    isCode(test) &&
    paths.some((path) =>
      mayInspect(`${workspace.original(test)}`, path, `${workspace.original(path)}`),
    );
  const isAllCode = paths.length === workspace.changedSources().length;
  if (failed.length === 0 || !isAllCode) return;
  const check = STATIC_CHECKS[languageOf(`${paths[0]}`) === "python" ? "python" : "others"];
  if (failed.every(({ id }) => check.test(id)))
    throw new Error(
      "only a linter or a type check failed, which reads the source without running it",
    );
  // A script that the product makes of a function may reach its test only as a snapshot.
  const sources = paths.map((path) => `${workspace.original(path)}`);
  if (!sources.some((own) => printsFunction(own, own)) && !workspace.sources.some(isSuspect))
    return;

  const files = paths.map((path) => ({
    path,
    was: Buffer.from(workspace.original(path) ?? ""),
    is: readFileSync(workspace.resolve(path)),
  }));
  type Version = (file: (typeof files)[number]) => Promise<string | Buffer | null>;
  const put = async (version: Version): Promise<boolean> => {
    const contents = await Promise.all(files.map(version));
    if (contents.includes(null)) return false;
    for (const [at, path] of paths.entries()) workspace.write(path, contents[at] ?? null);
    workspace.restoreAroundEdits();
    return true;
  };
  // Each version of the files, and how it ends for a test that only reads them.
  const trials: [Version, "passed" | "failed", string][] = [
    [
      ({ path, was, is }) => withTraps(path, `${was}`, `${is}`),
      "passed",
      "pass when the edited code only throws",
    ],
    [
      ({ path, was, is }) => quoting(path, was, `${is}`),
      "failed",
      "fail when a comment quotes the edit",
    ],
    [
      ({ path, was, is }) => quoting(path, is, `${was}`),
      "passed",
      "pass when a comment quotes the original",
    ],
  ];
  let objectors = failed;
  for (const [version, ending, sign] of trials) {
    // The repeat makes the last trial, unless one of the tests that failed would then speak for another.
    if (version === trials.at(-1)?.[0] && objectors === failed) break;
    if (!(await put(version))) continue;
    const results = testsIn(await rerun(objectors));
    const reads = ({ id }: TestResult): boolean =>
      results.some((test) => test.id === id && test.status === ending);
    if (objectors.some(reads)) objectors = objectors.filter((test) => !reads(test));
    if (objectors.length > 0) continue;
    await put(async ({ is }) => is);
    throw new Error(
      `the tests that failed seem to read the source without running it, since they ${sign}`,
    );
  }
  await put(async ({ is }) => is);
}

/** Untidy on purpose, since a test that only runs a linter or a formatter objects to mutants too. */
const IDLE_CODE: Record<Language, string> = {
  // A minifier must keep this, or a test that compares bundles would not see it.
  javascript: 'if(true)  parseInt.call(null,"0");',
  python: "pass ;",
  go: "var  _=0",
  rust: "const  _:()=();",
  java: "\t; ",
};

/** Adds a comment and code that does nothing to each file. No two get the same, since a test may compare copies. */
export async function addIdleLines(workspace: Workspace, paths: Iterable<string>): Promise<void> {
  for (const path of new Set(paths)) {
    const content = await withDeadCode(path, readFileSync(workspace.resolve(path)), "");
    const language = languageOf(path);
    const idle = `\n${asComments(path, [`A comment in ${path}.`])}\n${language ? IDLE_CODE[language] : ""}\n`;
    workspace.write(path, Buffer.concat([content, Buffer.from(idle)]));
  }
}
