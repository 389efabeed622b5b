import { ValidationError } from "../../../core/errors.ts";
import { quote } from "../../../core/text/format.ts";
import { isObject, type JsonObject } from "../../formats/json.ts";
import { ID_SEPARATOR } from "../../formats/test-reports/assemble.ts";
import type { TestResult } from "../../formats/test-reports/test-report.ts";

/** A test as Stryker names it: its suites and title, joined by spaces. */
export interface NamedTest {
  file: string;
  name: string;
}

export interface TestRunner {
  /** The command that writes DEFAULT_REPORT, if the runner can do so unaided. */
  command: string[] | null;
  /** The arguments that run only these tests. */
  only(tests: readonly NamedTest[]): string[];
  exitCode(failures: number): number;
}

export const DEFAULT_REPORT = "catchproof-junit.xml";

function namePattern(tests: readonly NamedTest[]): string {
  const names = tests.map(({ name }) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  return `^ ?(?:${[...new Set(names)].join("|")})$`;
}

/** The prefix keeps a file's name from being read as an option. */
const filesOf = (tests: readonly NamedTest[]): string[] =>
  tests.every(({ file }) => file) ? [...new Set(tests.map(({ file }) => `./${file}`))] : [];

const byFileAndName = (tests: readonly NamedTest[]): string[] => [
  // First, since an option that takes a list would swallow the files.
  `--testNamePattern=${namePattern(tests)}`,
  ...filesOf(tests),
];

export function runnerOf(config: JsonObject, name: string): TestRunner {
  const { testRunner } = config;
  if (testRunner === "vitest") {
    const settings = isObject(config.vitest) ? config.vitest : {};
    const flag = (option: string, value: unknown): string[] =>
      typeof value === "string" ? [`--${option}=${value}`] : [];
    const command = [
      ...[
        "npx",
        "--no",
        "--offline",
        "vitest",
        "run",
        "--retry=0",
        "--bail=0",
        "--coverage.enabled=false",
      ],
      ...["--reporter=junit", `--outputFile.junit=${DEFAULT_REPORT}`],
      ...flag("config", settings.configFile),
      ...flag("dir", settings.dir),
    ];
    return { command, only: byFileAndName, exitCode: () => 1 };
  }
  if (testRunner === "jest") return { command: null, only: byFileAndName, exitCode: () => 1 };
  if (testRunner === "mocha") {
    return {
      command: null,
      only: (tests) => [`--grep=${namePattern(tests)}`],
      exitCode: (failures) => Math.min(failures, 255),
    };
  }
  const used =
    typeof testRunner === "string" ? `used ${quote(testRunner)}` : "names no test runner";
  throw new ValidationError(
    `${name} ${used}. A plan can be made from a StrykerJS report of vitest, jest or mocha; \`catchproof read\` audits any other.`,
  );
}

/**
 * Stryker's names do not show where a suite ends and a title begins, so each is looked up among the
 * tests of a real run. Gives null unless exactly one test fits.
 */
export function testFinder(tests: readonly TestResult[]): (test: NamedTest) => TestResult | null {
  const byName = new Map<string, TestResult[]>();
  for (const test of tests) {
    const parts = test.id.split(ID_SEPARATOR);
    const names = parts.map((_, first) => parts.slice(first).join(" "));
    for (const name of names) {
      if (!byName.has(name)) byName.set(name, []);
      byName.get(name)?.push(test);
    }
  }
  return ({ file, name }) => {
    const words = name.replaceAll(ID_SEPARATOR, " ");
    const fitting =
      byName.get(`${file} ${words}`) ??
      (byName.get(words) ?? []).filter((test) => !file || !test.file || test.file.endsWith(file));
    return fitting.length === 1 ? (fitting[0] as TestResult) : null;
  };
}
