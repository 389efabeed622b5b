import { delimiter, join } from "node:path";
import { ID_SEPARATOR } from "../formats/tests/assemble.ts";
import type { Adapter, Project } from "./adapter.ts";

export const JUNIT_FILE = "catchproof-report.xml";
export const ENVIRONMENTS = [".venv", "venv"];
const SETTINGS = ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];

/** Python must import this copy, not an installed or editable one. */
export function pythonPath(project: Project, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const roots = [".", "src"].filter(
    (root) => project.has(root) && !project.has(`${root}/__init__.py`),
  );
  const paths = [env.PYTHONPATH, ...roots.map((root) => join(project.path, root))];
  return { PYTHONPATH: paths.filter(Boolean).join(delimiter) };
}

/** pytest also runs tests that were written for unittest. */
export function pytest(project: Project, atTop: boolean): Adapter | null {
  if (!atTop && ![...SETTINGS, "setup.py"].some((file) => project.has(file))) return null;
  const settings = SETTINGS.map((file) => project.read(file)).join("\n");
  const options = (settings.match(/^addopts\b.*(?:\n[ \t].*)*/gm) ?? []).join(" ");
  const own = ENVIRONMENTS.map((folder) => `${folder}/bin/python`).find((path) =>
    project.has(path),
  );
  return {
    name: "pytest",
    report: JUNIT_FILE,
    command: (files) => [
      ...[own ?? "python3", "-m", "pytest", "-q", "--rootdir=.", `--junitxml=${JUNIT_FILE}`],
      ...["--maxfail=0", "--color=no", "--continue-on-collection-errors"],
      // pytest knows these only where their plugins are installed.
      ...(options.includes("--reruns") ? ["--reruns=0"] : []),
      ...(options.includes("--cov") ? ["--no-cov"] : []),
      ...files,
    ],
    fileOf({ id }) {
      // The module's dotted name, and then any classes.
      const names = (id.split(ID_SEPARATOR)[0] as string).split(".");
      const paths = names.map((_, index) => `${names.slice(0, index + 1).join("/")}.py`);
      return paths.find((path) => project.has(path)) ?? null;
    },
    env: pythonPath,
  };
}
