import * as fs from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isInstalledPackage } from "./installed.ts";
import { pathWithin, resolveLinks } from "./paths.ts";

/** A real place in the working copy, and its path within a copy. */
export type Origin = readonly [real: string, path: string];

/** Where a place in the working copy lies within a copy; null if it is no part of the project. */
export function pathInCopy(origins: readonly Origin[], place: string): string | null {
  const real = resolveLinks(place);
  for (const [origin, path] of origins) {
    const rest = pathWithin(origin, real);
    if (rest !== null) return join(path, rest);
  }
  return null;
}

/** Keeps the time of modification, so that a later write shows and build caches stay valid. */
export function copyFile(from: string, to: string, stats: fs.Stats): void {
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  fs.utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

/** Launchers and Python's editable installs spell out where the project is. */
const mayNameProject = (path: string): boolean =>
  /\.(pth|egg-link)$|^__editable__.*\.py$/.test(basename(path)) ||
  /^\.?bin$/.test(basename(dirname(path)));

const LARGEST_LAUNCHER = 256 * 1024;
const ENTRIES_PER_TURN = 200;

export interface CopyOptions {
  /** Links to each installed package, where copying them all would take longer than the tests. */
  linkPackages?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

/** Copies parts of a project so that nothing in the copy leads back to the working copy. */
export class Copier {
  readonly #origins: readonly Origin[];
  readonly #destination: string;
  readonly #options: CopyOptions;
  #copied = 0;

  /** `origins` ends with the project's root. */
  constructor(origins: readonly Origin[], destination: string, options: CopyOptions) {
    this.#origins = origins;
    this.#destination = destination;
    this.#options = options;
  }

  get #root(): string {
    return (this.#origins.at(-1) as Origin)[0];
  }

  /** Copies a file or link. A relative link is read as if it stood at `home`. */
  async source(from: string, path: string, home = from): Promise<void> {
    await this.#takeTurn();
    fs.mkdirSync(dirname(join(this.#destination, path)), { recursive: true });
    this.#entry(from, path, home);
  }

  /** Copies a whole tree of installed or built files. */
  async carried(from: string, path: string): Promise<void> {
    await this.#takeTurn();
    if (!this.carriedEntry(from, path).isDirectory()) return;
    for (const name of fs.readdirSync(from)) await this.carried(join(from, name), join(path, name));
  }

  /** Copies one file or link of such a tree, or makes one directory. */
  carriedEntry(from: string, path: string): fs.Stats {
    const to = join(this.#destination, path);
    const stats = this.#entry(from, path, from);
    if (stats.isDirectory() && this.#options.linkPackages && isInstalledPackage(from)) {
      fs.symlinkSync(from, to);
      return fs.lstatSync(to);
    }
    if (stats.isDirectory()) fs.mkdirSync(to, { recursive: true });
    else if (stats.isFile() && stats.size < LARGEST_LAUNCHER && mayNameProject(to))
      this.#repoint(to, stats.mode);
    return stats;
  }

  /** Synchronous calls are several times faster here, but Ctrl-C must get a turn. */
  async #takeTurn(): Promise<void> {
    if (++this.#copied % ENTRIES_PER_TURN === 0) await nextTurn();
    this.#options.signal?.throwIfAborted();
  }

  #entry(from: string, path: string, home: string): fs.Stats {
    const stats = fs.lstatSync(from);
    if (stats.isFile()) copyFile(from, join(this.#destination, path), stats);
    else if (stats.isSymbolicLink())
      this.#link(resolve(dirname(home), fs.readlinkSync(from)), path);
    return stats;
  }

  #link(target: string, path: string): void {
    const to = join(this.#destination, path);
    // A link to another link inside the project stays one, wherever that one leads.
    const inside = pathWithin(this.#root, target) ?? pathInCopy(this.#origins, target);
    if (inside !== null) {
      fs.symlinkSync(relative(dirname(to), join(this.#destination, inside)) || ".", to);
    } else if (pathWithin(resolveLinks(target), this.#root) === null) {
      fs.symlinkSync(target, to);
    }
    // A link to a directory above the project would be a way back in, and is left out.
  }

  #repoint(file: string, mode: number): void {
    const text = fs.readFileSync(file, "utf8");
    if (text.includes("\0") || !text.includes(this.#root)) return;
    const root = new RegExp(`${this.#root.replace(/\W/g, "\\$&")}(?![\\w.-])`, "g");
    fs.rmSync(file);
    fs.writeFileSync(
      file,
      text.replace(root, () => this.#destination),
      { mode },
    );
  }
}

/** Also removes what a test made read-only. */
export function removeTree(path: string): void {
  const remove = (): void => fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch {
    unlock(path);
    remove();
  }
}

function unlock(path: string): void {
  if (!fs.lstatSync(path).isDirectory()) return;
  fs.chmodSync(path, 0o700);
  for (const name of fs.readdirSync(path)) unlock(join(path, name));
}
