import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

// These runners either write no report by themselves, or one that hides retries and error types.
// The files in reporters/ are copied beside the project's, so the user installs nothing.

const FOLDER = ".catchproof-reporters";

/** Where reporters/ctrf.cjs writes. */
export const CTRF_FILE = `${FOLDER}/report.json`;

export const reporter = (name: string): string => `./${FOLDER}/${name}.cjs`;

export function placeReporters(argv: readonly string[], cwd: string): void {
  if (!argv.some((word) => word.includes(FOLDER))) return;
  cpSync(fileURLToPath(new URL("reporters", import.meta.url)), join(cwd, FOLDER), {
    recursive: true,
  });
}
