import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";

// These runners either write no report by themselves, or one that hides retries and error types.
// The files in reporters/ are copied beside the project's, so the user installs nothing.

const FOLDER = ".catchproof-reporters";

/** Where reporters/ctrf.cjs writes. */
export const CTRF_FILE = `${FOLDER}/report.json`;

export const reporter = (name: string): string => `./${FOLDER}/${name}.cjs`;

export const UNITTEST_RUNNER = `${FOLDER}/run_unittest.py`;

const REPORTER = /(?<=\.catchproof-reporters\/)\w+\.(?:cjs|py)/g;

/** Copies only the files that the command needs, since this is done again for every run. */
export function placeReporters(argv: readonly string[], cwd: string): void {
  const names = argv.join(" ").match(REPORTER);
  if (!names) return;
  mkdirSync(join(cwd, FOLDER), { recursive: true });
  for (const name of [...names, "ctrf.cjs"])
    copyFileSync(new URL(`reporters/${name}`, import.meta.url), join(cwd, FOLDER, name));
}
