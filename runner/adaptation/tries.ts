import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { TestInfo } from "@playwright/test";

// Retries run in new processes, so what a try has found is kept in files.

const markOf = (name: string, info: TestInfo): string =>
  join(info.project.outputDir, `.${name}-${info.testId}`);

/** Whether something is so in this try or was in an earlier one. */
export async function inAnyTry(name: string, isSo: boolean, info: TestInfo): Promise<boolean> {
  const mark = markOf(name, info);
  if (isSo) await mkdir(mark, { recursive: true });
  else if (info.retry === 0) await rm(mark, { force: true, recursive: true });
  return existsSync(mark);
}

export type Detours = ReadonlyMap<string, readonly string[]>;

/**
 * Each action's detours in all tries so far. A healer that remembers its way round takes none the
 * second time.
 */
export async function detoursInAnyTry(own: Detours, info: TestInfo): Promise<Detours> {
  const mark = markOf("detours", info);
  const earlier = info.retry > 0 && existsSync(mark) ? await readFile(mark, "utf8") : "[]";
  const all = new Map<string, string[]>(JSON.parse(earlier));
  for (const [action, detours] of own) all.set(action, [...(all.get(action) ?? []), ...detours]);
  await mkdir(info.project.outputDir, { recursive: true });
  await writeFile(mark, JSON.stringify([...all]));
  return all;
}
