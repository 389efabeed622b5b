import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { CatchproofError } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { validate } from "../../core/json/validate.ts";
import { Config } from "../../schemas/config.ts";
import { readTextFile } from "../files/text.ts";

export const CONFIG_FILE = "catchproof.json";

export type Settings = Omit<Config, "logKey"> & { logKey?: string };

/** The nearest one, from the current folder upwards. */
function findConfig(folder = process.cwd()): string | undefined {
  const path = join(folder, CONFIG_FILE);
  if (existsSync(path)) return path;
  return dirname(folder) === folder ? undefined : findConfig(dirname(folder));
}

/** CI sets a variable whose secret is absent to the empty string. */
export const variable = (name: string): string | undefined =>
  process.env[name]?.trim() || undefined;

/** What the variables and catchproof.json say, the variables first. */
export async function readSettings(): Promise<Partial<Config>> {
  const path = findConfig();
  const file = path
    ? validate(z.partial(Config), parseJson(await readTextFile(path), path), path)
    : {};
  const project = variable("CATCHPROOF_PROJECT") ?? file.project;
  return {
    url: variable("CATCHPROOF_URL") ?? file.url,
    project,
    logKey: variable("CATCHPROOF_LOG_KEY") ?? (project === file.project ? file.logKey : undefined),
  };
}

/** Null if no project is configured at all. Half a configuration is an error, not a local run. */
export async function projectSettings(): Promise<Settings | null> {
  const { url, project, logKey } = await readSettings();
  if (url !== undefined && project !== undefined) return { url, project, logKey };
  if (url === undefined && project === undefined) return null;
  const [has, lacks] =
    url === undefined ? ["a project", "CATCHPROOF_URL"] : ["a URL", "CATCHPROOF_PROJECT"];
  throw new CatchproofError(
    "no_project",
    `The configuration has ${has} and nothing else. Set ${lacks} too, or run "catchproof init".`,
  );
}

export function adminToken(): string {
  const token = variable("CATCHPROOF_ADMIN_TOKEN");
  if (token !== undefined) return token;
  throw new CatchproofError("admin_token_required", "This needs the deployment's admin token.");
}
