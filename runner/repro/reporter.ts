import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { STANDARD_OUTPUT } from "../process/run-tests.ts";

/** A test command, and where its report appears. */
export interface ReportingCommand {
  argv: string[];
  report: string;
}

const REPORT_FILE = "catchproof-report.xml";
/** Vitest reports a pass on a second try as a plain pass, which would hide a flaky test. */
const NO_RETRIES = "--retry=0";

/** Runners that take their options last. */
const TRAILING = new Map([
  [
    "vitest",
    {
      report: REPORT_FILE,
      flags: [NO_RETRIES, "--reporter=junit", `--outputFile.junit=${REPORT_FILE}`],
    },
  ],
  ["pytest", { report: REPORT_FILE, flags: [`--junitxml=${REPORT_FILE}`] }],
  ["mvn", { report: "target/surefire-reports/TEST-*.xml", flags: [] }],
  ["mvnw", { report: "target/surefire-reports/TEST-*.xml", flags: [] }],
  ["gradle", { report: "build/test-results/test/TEST-*.xml", flags: [] }],
  ["gradlew", { report: "build/test-results/test/TEST-*.xml", flags: [] }],
]);

/** `node_modules/vitest/vitest.mjs` and `vitest@4` give `vitest`. A script for a shell gives none. */
const programOf = (word: string): string =>
  /\s/.test(basename(word)) ? "" : basename(word).replace(/(?:\.(?:mjs|cmd|bat|exe)|@.*|-3)$/, "");

const runnerIn = (words: readonly string[]): ReturnType<typeof TRAILING.get> =>
  words.map((word) => TRAILING.get(programOf(word))).find(Boolean);

/** The last command of the package script that `argv` runs, since added options go to that one. */
function packageScript([program = "", verb, name]: readonly string[], cwd: string): string[] {
  if (!["npm", "pnpm", "yarn"].includes(programOf(program))) return [];
  try {
    const { scripts } = JSON.parse(readFileSync(join(cwd, "package.json"), "utf8"));
    const script: string = scripts[(verb === "run" ? name : verb) as string];
    return (script.split(/[;&|]/).at(-1) as string).trim().split(/\s+/);
  } catch {
    return [];
  }
}

/** Asks a runner that we know for a report. Any other command is expected to print one. */
export function withReporter(command: readonly string[], cwd: string): ReportingCommand {
  const argv = [...command];
  const programs = argv.map(programOf);
  const printing = (after: number, flag: string): ReportingCommand => ({
    argv: argv.toSpliced(after + 1, 0, flag),
    report: STANDARD_OUTPUT,
  });
  const runsNode = programs.some((program) => program === "node" || program === "tsx");
  if (
    runsNode &&
    argv.includes("--test") &&
    !argv.some((word) => word.startsWith("--test-reporter"))
  )
    return printing(argv.indexOf("--test"), "--test-reporter=tap");
  if (programs[0] === "go" && argv[1] === "test") return printing(1, "-json");

  const words = [...argv, ...packageScript(argv, cwd)];
  const runner = runnerIn(words);
  if (!runner) return { argv, report: STANDARD_OUTPUT };
  const separator = programs[0] === "npm" && !argv.includes("--") ? ["--"] : [];
  // Vitest refuses a second --retry.
  const retries = words.some((word) => /^--retry\b/.test(word));
  const flags = runner.flags.filter((flag) => !(retries && flag === NO_RETRIES));
  return { argv: [...argv, ...separator, ...flags], report: runner.report };
}
