import { join, posix } from "node:path";
import { Project } from "./adapter.ts";
import { readManifest } from "./package-scripts.ts";

/** Whether this is the top of a workspace, whose test script only starts those of its packages. */
export function leavesTestsToPackages(project: Project): boolean {
  const script = readManifest(project)?.scripts?.test ?? "";
  return /\b(?:turbo|lerna|nx|workspaces)\b|\b(?:npm|pnpm)\b[^&|;]* (?:-r|--recursive|-ws|--filter|-F)\b/.test(
    script,
  );
}

/**
 * Whether an ignored folder is the build through which a package's siblings import it. That of a
 * changed package is not: it would hold the same code for every mutant and both revisions.
 */
export function isUnchangedBuild(root: string, path: string, changed: readonly string[]): boolean {
  const { dir, base } = posix.parse(path);
  if (dir === "" || changed.some((source) => source.startsWith(`${dir}/`))) return false;
  const { main, module, exports, bin } = readManifest(new Project(join(root, dir))) ?? {};
  const entries = JSON.stringify([main, module, exports, bin]).replaceAll('"./', '"');
  return entries.includes(`"${base}/`) || entries.includes(`"${base}"`);
}
