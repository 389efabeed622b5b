import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { CatchproofError } from "../../core/errors.ts";
import { ID_SEPARATOR } from "../formats/test-reports/assemble.ts";
import type { Adapter, Project } from "./adapter.ts";
import { CTRF_FILE, UNITTEST_RUNNER } from "./reporters.ts";

export const JUNIT_FILE = "catchproof-report.xml";
export const ENVIRONMENTS = [".venv", "venv"];
const SETTINGS = [
  "pytest.ini",
  ".pytest.ini",
  "pytest.toml",
  ".pytest.toml",
  "pyproject.toml",
  "tox.ini",
  "setup.cfg",
];

/** Python must import this copy, not an installed or editable one. */
export function pythonPath(project: Project, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const roots = [".", "src"].filter(
    (root) => project.has(root) && !project.has(`${root}/__init__.py`),
  );
  const paths = [env.PYTHONPATH, ...roots.map((root) => join(project.path, root))];
  return { PYTHONPATH: paths.filter(Boolean).join(delimiter) };
}

const FINDS_PYTEST = "import importlib.util as u; print(u.find_spec('pytest') is not None)";
/** These plugins add a check of each file as a test, marked with the plugin's name. */
const LINTERS = /(?<=--)(?:mypy|ruff|flake8|flakes|pylint|black|isort|pycodestyle|pydocstyle)\b/g;

export function withoutLinters(options: string): string[] {
  const linters = [...new Set(options.match(LINTERS))].map((name) => `not ${name}`);
  // A second -m would replace the project's own.
  const flag = /(?<![\w-])-m\b/.test(options) ? "-k" : "-m";
  return linters.length > 0 ? [flag, linters.join(" and ")] : [];
}

const settingsOf = (project: Project): string =>
  SETTINGS.map((file) => project.read(file)).join("\n");

export const addedOptions = (project: Project): string =>
  [
    process.env.PYTEST_ADDOPTS,
    ...(settingsOf(project).match(/^addopts\b.*(?:\n[ \t].*)*/gm) ?? []),
  ].join(" ");

const PYTEST_SETTINGS = /^\[(?:tool[.:])?pytest\b/m;

function lacksPytest(python: string, { path }: Project): boolean {
  const asked = spawnSync(python, ["-c", FINDS_PYTEST], { cwd: path, encoding: "utf8" });
  return asked.status === 0 && asked.stdout.trim() === "False";
}

/** The project's own environment is copied, and so already leads into the copy. */
const unlessOwn = (python: string): string | undefined =>
  ENVIRONMENTS.some((folder) => python.startsWith(`${folder}/`)) ? undefined : python;

const unittest = (python: string): Adapter => ({
  name: "unittest",
  report: CTRF_FILE,
  command: (files) => [python, UNITTEST_RUNNER, ...files],
  python: unlessOwn(python),
  env: pythonPath,
});

/** pytest also runs tests that were written for unittest, which need no more than Python where it is missing. */
export function pytest(project: Project, atTop: boolean): Adapter | null {
  if (!atTop && ![...SETTINGS, "setup.py"].some((file) => project.has(file))) return null;
  const options = addedOptions(project);
  const own = ENVIRONMENTS.map((folder) => `${folder}/bin/python`).find((path) =>
    project.has(path),
  );
  const python = own ?? "python3";
  if (lacksPytest(python, project)) {
    if (!PYTEST_SETTINGS.test(settingsOf(project))) return unittest(python);
    throw new CatchproofError(
      "no_runner",
      `This project's tests run with pytest, which ${python} does not have. Activate the project's environment, or run \`${python} -m pip install pytest\`.`,
    );
  }
  return {
    name: "pytest",
    report: JUNIT_FILE,
    command: (files) => [
      ...[python, "-m", "pytest", "-q", "--rootdir=.", `--junitxml=${JUNIT_FILE}`],
      ...["--maxfail=0", "--color=no", "--continue-on-collection-errors"],
      // pytest knows these only where their plugins are installed.
      ...(options.includes("--reruns") ? ["--reruns=0"] : []),
      ...(options.includes("--cov") ? ["--no-cov"] : []),
      ...withoutLinters(options),
      // This plugin switches on every linter that is installed.
      ...(/pytest.enabler/.test(settingsOf(project)) ? ["-p", "no:enabler"] : []),
      ...files,
    ],
    fileOf({ id }) {
      // The module's dotted name, and then any classes.
      const names = (id.split(ID_SEPARATOR)[0] as string).split(".");
      const paths = names.map((_, index) => `${names.slice(0, index + 1).join("/")}.py`);
      return paths.find((path) => project.has(path)) ?? null;
    },
    python: unlessOwn(python),
    env: pythonPath,
  };
}
