import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { ValidationError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";

/** The way from `directory` down to `path`, or null if `path` lies elsewhere. */
export function pathWithin(directory: string, path: string): string | null {
  const way = relative(directory, path);
  return way === ".." || way.startsWith(`..${sep}`) || isAbsolute(way) ? null : way;
}

/** Resolves symbolic links as far as the path exists. */
export function resolveLinks(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const parent = dirname(path);
  return parent === path ? path : join(resolveLinks(parent), basename(path));
}

/** Where a write to `path` would land. Throws unless that is below the real path `directory`. */
export function confine(directory: string, path: string): string {
  const real = isAbsolute(path) ? null : resolveLinks(resolve(directory, path));
  if (real === null || !pathWithin(directory, real) || isDanglingLink(real)) {
    throw new ValidationError(
      `The path ${quote(path)} does not lead to a place inside the project.`,
    );
  }
  return real;
}

function isDanglingLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}
