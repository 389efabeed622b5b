import { STANDARD_OUTPUT } from "../process/run-tests.ts";
import { CTRF_FILE, reporter } from "./reporters.ts";

export interface JavaScriptRunner {
  name: string;
  /** The word that starts it in a script. */
  program: string;
  report: string | null;
  takesFiles: boolean;
  /** The script's own options, with ours. `major` is the installed version. */
  arguments(options: string[], major: number): string[];
}

export const JAVASCRIPT_RUNNERS: JavaScriptRunner[] = [
  {
    name: "Vitest",
    program: "vitest",
    report: CTRF_FILE,
    takesFiles: true,
    arguments: (options) => [
      "run",
      ...options.filter((word) => !/^(?:run|dev|watch|--run|--ui)$/.test(word)),
      ...["--retry=0", "--coverage.enabled=false", `--reporter=${reporter("vitest")}`],
    ],
  },
  {
    name: "Jest",
    program: "jest",
    report: CTRF_FILE,
    takesFiles: true,
    // --reporters takes a list, so another option must part it from the files.
    arguments: (options) => [
      ...options,
      `--reporters=${reporter("jest")}`,
      "--coverage=false",
      "--ci",
    ],
  },
  {
    name: "Mocha",
    program: "mocha",
    report: CTRF_FILE,
    takesFiles: true,
    arguments: (options, major) => [
      ...options,
      // As one word, since a project's settings may take a bare one for a test file.
      `--reporter=${reporter("mocha")}`,
      ...(major >= 6 ? ["--retries=0", "--no-bail"] : []),
    ],
  },
  {
    name: "AVA",
    program: "ava",
    report: STANDARD_OUTPUT,
    // AVA names a test differently when its file is the only one.
    takesFiles: false,
    arguments: (options) => [...options, "--tap", "--no-fail-fast"],
  },
  {
    name: "tap",
    program: "tap",
    report: STANDARD_OUTPUT,
    takesFiles: true,
    arguments: (options, major) => [
      ...options,
      "--reporter=tap",
      ...(major >= 18 ? ["--disable-coverage", "--allow-empty-coverage"] : ["--no-coverage"]),
    ],
  },
  {
    name: "tape",
    program: "tape",
    report: STANDARD_OUTPUT,
    takesFiles: true,
    arguments: (options) => [...options, "-r", reporter("tape")],
  },
  {
    name: "node --test",
    program: "--test",
    report: CTRF_FILE,
    takesFiles: true,
    arguments: (options) => [...options, `--test-reporter=${reporter("node")}`],
  },
  { name: "uvu", program: "uvu", report: null, takesFiles: false, arguments: (options) => options },
];
