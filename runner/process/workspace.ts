import * as fs from "node:fs";
import { delimiter, dirname, isAbsolute, join, relative } from "node:path";
import { ValidationError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { withoutGitLocations } from "../git/git.ts";
import type { CarriedFiles } from "./carried.ts";
import { type Origin, pathInCopy, removeTree } from "./copy.ts";
import { confine, pathWithin } from "./paths.ts";
import { SCRATCH_VARIABLE } from "./scratch.ts";

interface Layout {
  directory: string;
  scratch: string;
  pristine: string;
  sources: readonly string[];
  carried: ReadonlySet<string>;
  origins: readonly Origin[];
}

/** Variables that tell a program where to find code. */
const SEARCH_PATHS = /^(\w*PATH|VIRTUAL_ENV|RUBYLIB|PERL5LIB|INIT_CWD)$/i;

/** A write within this time of the last may leave a file's times as they were. */
const CLOCK_TICK_MS = 2000;

function fingerprint(file: string): string | null {
  try {
    const { ino, mode, size, mtimeMs, ctimeMs } = fs.lstatSync(file);
    return `${ino} ${mode} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return null;
  }
}

/** A disposable copy of a project, which can be put back as it was without copying it again. */
export class Workspace {
  /** A real path. */
  readonly directory: string;
  /** Our environment, with search paths that led into the working copy leading here instead. */
  readonly env: NodeJS.ProcessEnv;
  readonly #layout: Layout;
  /** Each source as last seen unchanged; null if only its content can tell. */
  readonly #clean = new Map<string, string | null>();
  readonly #folders = new Set<string>();
  readonly #lastWritten = new Map<string, number>();
  /** What `write` has put in place since the last `restore`. */
  readonly #edits = new Map<string, Buffer | null>();
  readonly #carried: CarriedFiles;

  constructor(layout: Layout, carried: CarriedFiles) {
    this.#carried = carried;
    this.#layout = layout;
    this.directory = layout.directory;
    for (const path of layout.sources) this.#markClean(path);
    for (const path of [...layout.sources, ...layout.carried]) {
      for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
        this.#folders.add(folder);
      }
    }
    const inherited = Object.entries(withoutGitLocations(process.env));
    this.env = Object.fromEntries(
      inherited.map(([name, value = ""]) => [
        name,
        SEARCH_PATHS.test(name) ? this.#repoint(value) : value,
      ]),
    );
    this.env[SCRATCH_VARIABLE] = layout.scratch;
  }

  /** The project's files, relative to `directory`. */
  get sources(): readonly string[] {
    return this.#layout.sources;
  }

  /** The real place of a relative path. Throws ValidationError if it leads out of the copy. */
  resolve(path: string): string {
    return confine(this.directory, path);
  }

  /** A source as it was before any edit. */
  original(path: string): Buffer {
    return fs.readFileSync(join(this.#layout.pristine, path));
  }

  /** Writes a file, or with null removes it. `restore` undoes it. */
  write(path: string, content: string | Uint8Array | null): void {
    const file = this.resolve(path);
    const real = relative(this.directory, file);
    for (const carried of this.#layout.carried) {
      if (pathWithin(carried, real) === null) continue;
      throw new ValidationError(`The path ${quote(path)} is carried, so it cannot be edited.`);
    }
    if (this.#clean.has(real)) this.#clean.set(real, null);
    this.#edits.set(real, content === null ? null : Buffer.from(content));
    const before = fs.statSync(file, { throwIfNoEntry: false });
    fs.rmSync(file, { force: true });
    if (content === null) return;
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    if (before) fs.chmodSync(file, before.mode);
    this.#stamp(file, before?.mtimeMs);
  }

  /** The sources that now differ from the snapshot, or are gone. New files do not count. */
  changedSources(): string[] {
    return this.#layout.sources.filter((path) => {
      const seen = this.#clean.get(path);
      if (seen !== null && seen === fingerprint(join(this.directory, path))) return false;
      if (!this.#matchesSnapshot(path)) return true;
      this.#markClean(path);
      return false;
    });
  }

  /** Puts every source and carried file back, and removes every new file. */
  restore(): void {
    this.#edits.clear();
    this.restoreAroundEdits();
  }

  /** The same, but what `write` did stays, with its time, so that nothing is compiled again. */
  restoreAroundEdits(): void {
    this.#sweep("");
    this.#carried.restore();
    const lost = [...this.#edits].filter(([path, content]) => !this.#holds(path, content));
    this.#putBack(this.changedSources().filter((path) => !this.#edits.has(path)));
    for (const [path, content] of lost) {
      removeTree(join(this.directory, path));
      this.write(path, content);
    }
  }

  /** From now on `restore` goes back to the carried files as they stand, such as after a build. */
  keepCarried(): void {
    this.#carried.keep(`${this.directory}.kept`);
  }

  #holds(path: string, content: Buffer | null): boolean {
    const file = join(this.directory, path);
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && content ? fs.readFileSync(file).equals(content) : !stats && !content;
  }

  #putBack(paths: readonly string[]): void {
    for (const path of paths) {
      const [from, to] = [join(this.#layout.pristine, path), join(this.directory, path)];
      removeTree(to);
      fs.mkdirSync(dirname(to), { recursive: true });
      if (fs.lstatSync(from).isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to);
      else {
        fs.copyFileSync(from, to);
        this.#stamp(to);
      }
      this.#clean.set(path, null);
    }
  }

  #sweep(folder: string): void {
    for (const entry of fs.readdirSync(join(this.directory, folder), { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (this.#folders.has(path) && entry.isDirectory()) this.#sweep(path);
      else if (!this.#clean.has(path) && !this.#layout.carried.has(path)) {
        removeTree(join(this.directory, path));
      }
    }
  }

  #markClean(path: string): void {
    const file = join(this.directory, path);
    const settled = fs.lstatSync(file).mtimeMs < Date.now() - CLOCK_TICK_MS;
    this.#clean.set(path, settled ? fingerprint(file) : null);
  }

  #matchesSnapshot(path: string): boolean {
    const [was, is] = [join(this.#layout.pristine, path), join(this.directory, path)];
    try {
      const [before, after] = [fs.lstatSync(was), fs.lstatSync(is)];
      if (before.mode !== after.mode || before.size !== after.size) return false;
      if (before.isSymbolicLink()) return fs.readlinkSync(was) === fs.readlinkSync(is);
      return fs.readFileSync(was).equals(fs.readFileSync(is));
    } catch {
      return false;
    }
  }

  /** Gives each version of a file a later second than the last, for caches that look no closer. */
  #stamp(file: string, previousMs = 0): void {
    // Cargo and Maven do look closer, and would build a file from the future again in every run.
    if (/\.(?:rs|java)$/.test(file)) return;
    const last = Math.max(this.#lastWritten.get(file) ?? 0, previousMs / 1000);
    const seconds = Math.max(Date.now() / 1000, Math.floor(last) + 1);
    fs.utimesSync(file, seconds, seconds);
    this.#lastWritten.set(file, seconds);
  }

  #repoint(searchPath: string): string {
    const { origins, carried } = this.#layout;
    const places = searchPath.split(delimiter).map((place) => {
      const path = isAbsolute(place) ? pathInCopy(origins, place) : null;
      if (path === null) return place;
      const copied =
        fs.existsSync(join(this.directory, path)) ||
        [...carried].some((top) => pathWithin(top, path) !== null);
      return copied ? join(this.directory, path) : place;
    });
    return places.join(delimiter);
  }
}
