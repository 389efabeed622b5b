import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** What npm, pnpm and Yarn leave in a folder that they have filled. */
const RECORDS = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];

/** Whether a package manager put this directory here, so that it is code to read and never state. */
export function isInstalledPackage(directory: string): boolean {
  const parent = dirname(directory);
  if (basename(parent) === "site-packages") return true;
  const modules = basename(parent).startsWith("@") ? dirname(parent) : parent;
  return (
    basename(modules) === "node_modules" &&
    (basename(directory) === ".pnpm" || existsSync(join(directory, "package.json"))) &&
    RECORDS.some((name) => existsSync(join(modules, name)))
  );
}
