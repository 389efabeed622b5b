import { join, posix } from "node:path";
import { CatchproofError } from "../../core/errors.ts";
import { askGit, type Repository } from "../git/git.ts";
import { roleByName } from "../git/roles.ts";
import { type Language, languageOf } from "../syntax/parse.ts";
import { type Adapter, Project, unique } from "./adapter.ts";
import { cargoTest } from "./cargo.ts";
import { goTest } from "./go.ts";
import { javaScript, nodeTest, npmScript } from "./javascript.ts";
import { maven } from "./maven.ts";
import { pytest } from "./pytest.ts";
import { leavesTestsToPackages } from "./workspaces.ts";

type Finder = (project: Project, atTop: boolean) => Adapter | null;

const BY_LANGUAGE: Record<Language, Finder> = {
  javascript: javaScript,
  python: pytest,
  go: goTest,
  rust: cargoTest,
  java: maven,
};

const make: Finder = (project) =>
  /^test *:/m.test(project.read("Makefile"))
    ? { name: "make test", report: null, command: () => ["make", "test"] }
    : null;

/** The folders that hold a path, nearest first, each empty or ending in a slash. */
function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [""] : [`${folder}/`, ...foldersAbove(folder)];
}

export interface Found {
  adapter: Adapter;
  directory: string;
  /** That of the tests that it runs, where the changed files told it. */
  language?: Language | undefined;
}

/** Finds the runner of the nearest project that holds the changed files, by their language. */
export async function findAdapter(
  { root, prefix }: Repository,
  changed: readonly string[],
): Promise<Found> {
  const code = changed.filter((path) => languageOf(path) && roleByName(path) !== "support");
  const here = code.filter((path) => path.startsWith(prefix));
  const isTest = (path: string): number => Number(roleByName(path) === "test");
  const sourceFolders = new Set(code.filter((path) => !isTest(path)).flatMap(foldersAbove));
  const nearness = (path: string): number =>
    foldersAbove(path).filter((folder) => sourceFolders.has(folder)).length;
  const paths = (here.length > 0 ? here : code).toSorted(
    (a, b) => isTest(b) - isTest(a) || nearness(b) - nearness(a),
  );
  const languages = unique(paths.map((path) => languageOf(path) as Language));

  const searches = languages.map((language): [Finder, string[], Language?] => {
    const own = paths.filter((path) => languageOf(path) === language);
    const folders = foldersAbove(own[0] as string);
    const shared = folders
      .filter((folder) => own.every((path) => path.startsWith(folder)))
      .filter(
        (folder) =>
          language !== "javascript" || !leavesTestsToPackages(new Project(join(root, folder))),
      );
    return [BY_LANGUAGE[language], unique([...shared, ...folders]), language];
  });
  const nearUser = foldersAbove(`${prefix}file`);
  const others = languages.length > 0 ? [] : Object.values(BY_LANGUAGE);
  // Node's own runner needs no script and no package, so only the tests tell of it.
  const imported = await askGit(root, [
    "grep",
    "--untracked",
    "-lE",
    "[\"']node:test[\"']",
    "--",
    "*[jt]s",
  ]);
  for (const find of [...others, ...(imported ? [nodeTest] : []), npmScript, make])
    searches.push([(project) => find(project, false), nearUser]);

  for (const [find, folders, language] of searches) {
    for (const directory of folders) {
      const adapter = find(new Project(join(root, directory)), directory === "");
      if (adapter) return { adapter, directory, language };
    }
  }
  throw new CatchproofError(
    "no_runner",
    "No test runner was found. Vitest, Jest, Mocha, AVA, tap, tape, node --test, pytest, unittest, go test, cargo test and Maven are known. Give the command that runs the tests, as in `-- ./run-tests.sh`.",
  );
}
