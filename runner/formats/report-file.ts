import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { ValidationError } from "../../core/errors.ts";
import { plural } from "../../core/text/format.ts";
import { decodeText, readBytes } from "../files/text.ts";
import { warn } from "../files/warn.ts";

/** Inspect and DeepEval put the time into a log's name. */
const LOG_NAME = /\.eval$|^(?:\d{4}-\d\d-\d\dT|test_run_\d).*\.json$/;

/** The logs in a folder, oldest first. Undefined if the path is no folder. */
export const logsIn = (path: string): Promise<string[] | undefined> =>
  readdir(path).then(
    (names) => names.filter((name) => LOG_NAME.test(name)).sort(),
    () => undefined,
  );

async function logIn(path: string): Promise<string> {
  const logs = await logsIn(path);
  if (!logs) return path;
  const newest = logs.at(-1);
  if (!newest)
    throw new ValidationError(`${path} is a folder with no Inspect or DeepEval log in it.`);
  if (logs.length > 1)
    warn(`${path} holds ${plural(logs.length, "log")}. The last was read: ${newest}`);
  return join(path, newest);
}

/** The text of another tool's report. An Inspect archive, or a log folder, gives its JSON log. */
export async function readReportText(given: string): Promise<string> {
  const path = await logIn(given);
  const bytes = await readBytes(path);
  if (bytes.toString("latin1", 0, 4) !== "PK\x03\x04") return decodeText(bytes, path);
  const { inspectArchiveAsJson } = await import("./eval-tools/inspect-archive.ts");
  return (await inspectArchiveAsJson(bytes, path)) ?? decodeText(bytes, path);
}
