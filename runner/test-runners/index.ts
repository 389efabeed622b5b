import { mkdirSync } from "node:fs";
import { delimiter, join, posix, resolve } from "node:path";
import { exitedWith } from "../../core/kinds/process-outcome.ts";
import type { TestResult } from "../formats/test-reports/test-report.ts";
import { fields, git, type Repository } from "../git/git.ts";
import { isCode } from "../git/roles.ts";
import { type ProcessOptions, runProcess } from "../process/run.ts";
import { runTests, STANDARD_OUTPUT, type TestRun } from "../process/run-tests.ts";
import { languageOf } from "../syntax/parse.ts";
import { Project, type Selection } from "./adapter.ts";
import { editableFolders } from "./editable.ts";
import { type Found, findAdapter } from "./find.ts";
import { givenCommand } from "./given-command.ts";
import { notLoaded } from "./load-errors.ts";
import { ENVIRONMENTS } from "./pytest.ts";
import { isUnchangedBuild } from "./workspaces.ts";

export type RunOptions = Selection & Omit<ProcessOptions, "cwd" | "env">;

/** A project's way to run its tests. Every path is from the repository's root. */
export interface TestRunner {
  name: string;
  /** Where the command runs: empty, or ending in a slash. */
  directory: string;
  /** If false, a run has a report only where the command happens to print one. */
  hasReport: boolean;
  /** Where the command leaves it. */
  report: string | null;
  /** Ignored paths that a copy needs: installed packages and generated code. */
  carry: string[];
  /** Ignored folders that only make builds quicker. */
  caches: string[];
  /** Ignored paths that are in neither list. */
  leftOut: string[];
  /** The steps of the project's test script that run other tests than these. */
  skippedSteps: string[];
  /** Whether a test file is one that this runner could run. */
  covers(path: string): boolean;
  command(selection?: Selection): string[];
  /** What `files` must hold to run a test again, if that is known. */
  fileOf(test: TestResult): string | null;
  /** Runs in a copy of the repository. Code that does not build gives a setup error of kind `load`. */
  run(copy: { directory: string; env: NodeJS.ProcessEnv }, options: RunOptions): Promise<TestRun>;
}

export interface TestRunnerOptions {
  /** The changed files, which tell the language and, in a monorepo, the package. */
  paths: readonly string[];
  /** Every changed source, so that the builds of the other packages can be carried. */
  sources?: readonly string[] | undefined;
  /** The user's own command, to run in the user's directory, and where it leaves its report. */
  command?: readonly string[] | undefined;
  report?: string | undefined;
}

const INSTALLED = ["node_modules", ...ENVIRONMENTS];
const GENERATED = /(?:\.(?:so|pyd|node)|(?:^|\/)Cargo\.lock|\.egg-info\/)$/;
/** Finds how a repository's tests are run. Throws an error that says what to type if it cannot. */
export async function findTestRunner(
  repository: Repository,
  { paths, sources = paths, command, report }: TestRunnerOptions,
): Promise<TestRunner> {
  const { root, prefix } = repository;
  const { adapter, directory, language }: Found = command?.length
    ? { adapter: givenCommand(command, report, new Project(join(root, prefix))), directory: prefix }
    : await findAdapter(repository, paths);
  const covers = (path: string): boolean =>
    language === undefined || (path.startsWith(directory) && languageOf(path) === language);
  const argvIn = (top: string, { files = [], only }: Selection): string[] => {
    const own = files.filter((file) => file.startsWith(directory) && covers(file));
    const relative = own.map((file) => file.slice(directory.length));
    return adapter.command(relative, new Project(resolve(top, directory)), only);
  };

  const ignored = fields(
    await git(root, ["ls-files", "-zoi", "--exclude-standard", "--directory"]),
  );
  const isNeeded = (path: string): boolean =>
    isCode(path) ||
    GENERATED.test(path) ||
    INSTALLED.includes(posix.basename(path)) ||
    (path.endsWith("/") && isUnchangedBuild(root, path, sources));
  const caches = (adapter.caches ?? []).map((folder) => directory + folder);
  const trimmed = (list: string[]): string[] => list.map((path) => path.replace(/\/$/, ""));
  // An unchanged package is not worth it if its own `tests` would hide the project's.
  const editable = (adapter.python ? editableFolders(adapter.python, root) : []).filter(
    (folder) =>
      !new Project(join(root, folder)).has("tests/__init__.py") ||
      sources.some((path) => path.startsWith(folder && `${folder}/`)),
  );
  let installing: Promise<unknown> | undefined;

  return {
    name: adapter.name,
    directory,
    hasReport: adapter.report !== null,
    report: adapter.report,
    carry: [
      ...new Set([
        ...INSTALLED,
        ...ENVIRONMENTS.map((name) => directory + name),
        ...trimmed(ignored.filter(isNeeded)),
      ]),
    ],
    caches,
    leftOut: trimmed(ignored.filter((path) => !isNeeded(path))).filter(
      (path) => !caches.includes(path),
    ),
    skippedSteps: adapter.skippedSteps ?? [],
    covers,
    command: (selection = {}) => argvIn(root, selection),
    fileOf(test) {
      const file = adapter.fileOf ? adapter.fileOf(test) : test.file;
      return file === null || posix.isAbsolute(file) ? null : posix.join(directory, file);
    },

    async run(copy, { files, only, ...options }) {
      const cwd = resolve(copy.directory, directory);
      mkdirSync(cwd, { recursive: true });
      const env = { ...copy.env, ...adapter.env?.(new Project(cwd), copy.env) };
      if (editable.length > 0)
        env.PYTHONPATH = [
          env.PYTHONPATH || [],
          editable.map((folder) => join(copy.directory, folder)),
        ]
          .flat()
          .join(delimiter);
      // If this fails, so will the tests, whose output is shown.
      installing ??= adapter.install && runProcess(adapter.install, { ...options, cwd, env });
      await installing;
      if (adapter.build) {
        const built = await runProcess(adapter.build, { ...options, cwd, env });
        if (!exitedWith(built.outcome, 0))
          return (
            notLoaded(built, "The build", cwd) ?? {
              ...built,
              report: null,
              reportProblem: "The build failed.",
            }
          );
      }
      const argv = argvIn(copy.directory, { files, only });
      const run = await runTests(argv, {
        ...options,
        cwd,
        env,
        report: adapter.report ?? STANDARD_OUTPUT,
      });
      if (run.report && adapter.tidy) run.report = adapter.tidy(run.report);
      const saysNothing = !run.report?.tests.length && !run.report?.setupErrors.length;
      return (adapter.report !== null && saysNothing && notLoaded(run, "The tests", cwd)) || run;
    },
  };
}
