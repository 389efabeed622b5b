import * as fs from "node:fs";
import { join } from "node:path";
import { type Copier, copyFile, type Origin, removeTree } from "./copy.ts";

/** Longer than a tick of the clock that stamps files. */
const TICK_MS = 12;

interface Entry {
  /** Any write moves this, and no program can set it back. */
  changedMs: number;
  isDirectory: boolean;
  putBack(): void;
}

const statOf = (file: string): fs.Stats | undefined => {
  try {
    return fs.lstatSync(file);
  } catch {
    return undefined;
  }
};

/** Watches over the installed and built files of one copy, so that no run leaves state for the next. */
export class CarriedFiles {
  readonly #directory: string;
  readonly #tops: readonly string[];
  /** By absolute path; a directory comes before what it holds. */
  readonly #entries = new Map<string, Entry>();
  #newestMs = 0;

  constructor(directory: string, tops: readonly string[]) {
    this.#directory = directory;
    this.#tops = tops;
  }

  /** Notes a tree that `copier` has just copied. */
  watch([real, path]: Origin, copier: Copier): void {
    const putBack = (file: string): void => {
      const rest = file.slice(join(this.#directory, path).length);
      copier.carriedEntry(real + rest, path + rest);
    };
    this.#noteTree(join(this.#directory, path), (file) => () => putBack(file));
    this.#settle();
  }

  /** Makes the files as they stand the ones to go back to. What differs is saved under `store`. */
  keep(store: string): void {
    fs.mkdirSync(store, { recursive: true });
    const save = (file: string, stats: fs.Stats): Entry["putBack"] => {
      if (stats.isDirectory()) return () => fs.mkdirSync(file, { recursive: true });
      if (stats.isSymbolicLink())
        return fs.symlinkSync.bind(null, fs.readlinkSync(file), file, null);
      if (!stats.isFile()) return () => {};
      const saved = fs.mkdtempSync(join(store, "file-"));
      copyFile(file, join(saved, "content"), stats);
      return () => copyFile(join(saved, "content"), file, stats);
    };
    const { changed, added } = this.#compare();
    for (const file of changed) {
      const stats = statOf(file);
      if (stats) this.#note(file, stats, save(file, stats));
      else this.#entries.delete(file);
    }
    for (const file of added) this.#noteTree(file, save);
    this.#settle();
  }

  restore(): void {
    const { changed, added } = this.#compare();
    for (const file of added) removeTree(file);
    for (const file of changed) {
      const entry = this.#entries.get(file) as Entry;
      if (!entry.isDirectory || !statOf(file)?.isDirectory()) {
        removeTree(file);
        entry.putBack();
      }
    }
    for (const file of changed) {
      const stats = statOf(file);
      if (stats) this.#note(file, stats, (this.#entries.get(file) as Entry).putBack);
    }
    this.#settle();
  }

  #compare(): { changed: string[]; added: string[] } {
    const changed: string[] = [];
    const present = this.#tops.map((top) => join(this.#directory, top)).filter(statOf);
    // Nothing below a directory that has become a link is ours to look at or remove.
    let replaced = "\0";
    for (const [file, { changedMs, isDirectory }] of this.#entries) {
      const stats = file.startsWith(replaced) ? undefined : statOf(file);
      if (stats?.ctimeMs === changedMs) continue;
      changed.push(file);
      if (stats?.isDirectory())
        present.push(...fs.readdirSync(file).map((name) => join(file, name)));
      else if (stats && isDirectory) replaced = `${file}/`;
    }
    return { changed, added: present.filter((file) => !this.#entries.has(file)) };
  }

  #note(file: string, stats: fs.Stats, putBack: Entry["putBack"]): void {
    this.#entries.set(file, {
      changedMs: stats.ctimeMs,
      isDirectory: stats.isDirectory(),
      putBack,
    });
    this.#newestMs = Math.max(this.#newestMs, stats.ctimeMs);
  }

  #noteTree(file: string, restorer: (file: string, stats: fs.Stats) => Entry["putBack"]): void {
    const stats = fs.lstatSync(file);
    this.#note(file, stats, restorer(file, stats));
    if (stats.isDirectory())
      for (const name of fs.readdirSync(file)) this.#noteTree(`${file}/${name}`, restorer);
  }

  /** A write in the same tick as the last would leave the time as it was noted. */
  #settle(): void {
    const wait = Math.min(TICK_MS, this.#newestMs + TICK_MS - Date.now());
    if (wait > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
  }
}
