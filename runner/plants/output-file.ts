import { stat } from "node:fs/promises";
import { CatchproofError, option } from "../../core/errors.ts";
import { checkWritable } from "../files/text.ts";

export async function isSameFile(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all(
    [first, second].map((path) => stat(path, { bigint: true }).catch(() => undefined)),
  );
  return a?.isFile() === true && a.dev === b?.dev && a.ino === b.ino;
}

/** Checks that the file which an option names can be written, and is none of those being read. */
export async function checkOutput(
  name: string,
  out: string | undefined,
  inputs: readonly (string | undefined)[],
): Promise<void> {
  if (out === undefined) return;
  if (/\.(?:xlsx?|ods)$/i.test(out))
    throw new CatchproofError(
      "usage",
      `A workbook cannot be written. Give ${option(name)} a .csv, which spreadsheets open.`,
    );
  for (const input of inputs) {
    if (input !== undefined && (await isSameFile(out, input)))
      throw new CatchproofError(
        "usage",
        `Using ${option(name)} would overwrite ${input}, which is being read.`,
      );
  }
  await checkWritable(out);
}
