import { BOTH_OUTPUTS, STANDARD_OUTPUT } from "../process/run-tests.ts";
import type { Adapter, Project } from "./adapter.ts";
import { SUREFIRE_REPORTS } from "./maven.ts";
import { commandsIn, programOf, readManifest } from "./package-scripts.ts";
import { addedOptions, JUNIT_FILE, pythonPath, withoutLinters } from "./pytest.ts";
import { CTRF_FILE, reporter } from "./reporters.ts";

const GRADLE_REPORTS = "**/build/test-results/test/TEST-*.xml";

/** Runners that take their options last: where their report appears, and how to ask for it. */
const TRAILING = new Map([
  ["vitest", [CTRF_FILE, "--retry=0", `--reporter=${reporter("vitest")}`]],
  ["jest", [CTRF_FILE, `--reporters=${reporter("jest")}`]],
  ["mocha", [CTRF_FILE, `--reporter=${reporter("mocha")}`]],
  ["ava", [STANDARD_OUTPUT, "--tap"]],
  ["tap", [STANDARD_OUTPUT]],
  ["tape", [STANDARD_OUTPUT]],
  ["pytest", [JUNIT_FILE, `--junitxml=${JUNIT_FILE}`, "--maxfail=0"]],
  ["mvn", [SUREFIRE_REPORTS]],
  ["mvnw", [SUREFIRE_REPORTS]],
  ["gradle", [GRADLE_REPORTS]],
  ["gradlew", [GRADLE_REPORTS]],
]);

/** The last command of the package script that `argv` runs, since added options go to that one. */
function packageScript(
  [program = "", verb = "", name = ""]: readonly string[],
  project: Project,
): string[] {
  if (!["npm", "pnpm", "yarn"].includes(programOf(program))) return [];
  const script = readManifest(project)?.scripts?.[verb === "run" ? name : verb];
  return commandsIn(script ?? "").at(-1) ?? [];
}

/** Asks a runner that we know for a report. */
export function withReport(
  command: readonly string[],
  project: Project,
): { argv: string[]; report: string | null } {
  const argv = [...command];
  const programs = argv.map(programOf);
  const printing = (after: number, flag: string) => ({
    argv: argv.toSpliced(after + 1, 0, flag),
    report: STANDARD_OUTPUT,
  });
  const words = [...argv, ...packageScript(argv, project)];
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (
    programs.some((program) => /^(?:node|tsx)$/.test(program)) &&
    argv.includes("--test") &&
    !has(/^--test-reporter/)
  )
    return printing(argv.indexOf("--test"), "--test-reporter=tap");
  if (programs[0] === "go" && argv[1] === "test") return printing(1, "-json");
  if (programs[0] === "cargo" && argv.includes("test")) return { argv, report: BOTH_OUTPUTS };

  const runner = words.map(programOf).find((program) => TRAILING.has(program)) ?? "";
  // Mocha takes one reporter, and one that the user chose may well print a report.
  const chosen = /^(?:mocha|jest)$/.test(runner) && has(/^(?:--reporters?|-R)(?:=|$)/);
  const [report, ...flags] = (!chosen && TRAILING.get(runner)) || [];
  if (!report) return { argv, report: null };
  // Vitest refuses a second --retry.
  const added = flags.filter((flag) => !(flag === "--retry=0" && has(/^--retry\b/)));
  const separator = programs[0] === "npm" && added.length > 0 && !argv.includes("--") ? ["--"] : [];
  return { argv: [...argv, ...separator, ...added], report };
}

/** A script such as `pytest` stands beside the interpreter that runs it. */
const pythonOf = (program: string): string | undefined =>
  /(?:^|\/)python[\d.]*$/.test(program)
    ? program
    : programOf(program) === "pytest"
      ? program.replace(/pytest$/, "python3")
      : undefined;

/** The user's own command, which runs the same tests whatever files are chosen. */
export function givenCommand(
  command: readonly string[],
  report: string | undefined,
  project: Project,
): Adapter {
  const asked =
    report === undefined ? withReport(command, project) : { argv: [...command], report };
  const start = command.findLastIndex((word) => programOf(word) === "pytest");
  if (start >= 0)
    asked.argv.push(
      ...withoutLinters(`${addedOptions(project)} ${command.slice(start).join(" ")}`),
    );
  return {
    name: programOf(command[0] ?? "") || "the command",
    report: asked.report,
    command: () => asked.argv,
    install: /^(?:mvnw|gradlew)$/.test(programOf(command[0] ?? ""))
      ? [command[0] as string, "--version"]
      : undefined,
    fileOf: () => null,
    caches: command[0] === "cargo" ? ["target"] : [],
    python: pythonOf(command[0] ?? ""),
    env: (copy, env) => ({ ...pythonPath(copy, env), CARGO_TARGET_DIR: undefined }),
  };
}
