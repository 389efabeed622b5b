import { existsSync, lstatSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ValidationError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { CarriedFiles } from "./carried.ts";
import { Copier, type CopyOptions, type Origin, removeTree } from "./copy.ts";
import { pathWithin } from "./paths.ts";
import { makeScratch } from "./scratch.ts";
import { exportRevision, listSources } from "./sources.ts";
import { Workspace } from "./workspace.ts";

export interface SnapshotOptions extends CopyOptions {
  /** The project's directory. It is only read. */
  root: string;
  /** A git revision to take in place of the files as they stand. */
  revision?: string | undefined;
  /**
   * The paths at which git finds the working copy to differ from that revision. The others are taken
   * as they stand, since git overlooks some differences, such as line ends.
   */
  changed?: ReadonlySet<string> | undefined;
  /**
   * Ignored paths to copy too, always from the working copy. `node_modules`, the default, also
   * stands for the one beside each package.json.
   */
  carry?: readonly string[] | undefined;
  /** Submodules to take as that revision pins them, even if they are among the carried paths. */
  submodules?: readonly string[] | undefined;
  /** Carried paths that only a compiler writes. They are not put back, so builds stay incremental. */
  caches?: readonly string[] | undefined;
}

/** A project's sources at one moment. Later changes to the working copy do not reach it. */
export interface Snapshot {
  /** Makes one more disposable copy. */
  checkout(): Promise<Workspace>;
  /** Removes the snapshot and all its copies. It also happens when the process exits. */
  dispose(): void;
}

function carriedPaths(root: string, carry: readonly string[], sources: string[]): string[] {
  const paths = carry.map((given) => {
    const path = pathWithin(root, resolve(root, given));
    if (!path)
      throw new ValidationError(`Cannot carry ${quote(given)}: it is not inside the project.`);
    if (
      basename(path) === ".git" &&
      statSync(join(root, path), { throwIfNoEntry: false })?.isFile()
    ) {
      throw new ValidationError(`Cannot carry ${quote(given)}: it points at another repository.`);
    }
    return path;
  });
  if (paths.includes("node_modules")) {
    const manifests = sources.filter((path) => basename(path) === "package.json");
    for (const manifest of manifests) paths.push(join(dirname(manifest), "node_modules"));
  }
  const distinct = new Set(paths);
  return [...distinct].filter((path) => !liesIn(distinct, dirname(path)));
}

function liesIn(directories: ReadonlySet<string>, path: string): boolean {
  return path !== "." && (directories.has(path) || liesIn(directories, dirname(path)));
}

export async function takeSnapshot(options: SnapshotOptions): Promise<Snapshot> {
  const { revision, changed, caches = [] } = options;
  const pinned = new Set(revision === undefined ? [] : options.submodules);
  const carry = (options.carry ?? ["node_modules"]).filter((path) => !pinned.has(path));
  const root = realpathSync(options.root);
  const scratch = makeScratch();
  const dispose = (): void => {
    process.off("exit", dispose);
    removeTree(scratch);
  };
  process.on("exit", dispose);
  try {
    const from =
      revision === undefined ? root : await exportRevision(root, revision, scratch, [...pinned]);
    const listed = await listSources(from, revision === undefined ? "unignored" : "everything");
    const carried = new Set(carriedPaths(root, [...carry, ...caches], listed));
    const cached = new Set(carriedPaths(root, caches, listed));
    const present = [...carried]
      .filter((path) => existsSync(join(root, path)))
      .map((path): Origin => [realpathSync(join(root, path)), path]);
    const origins: Origin[] = [...present, [root, ""]];
    const wanted = listed.filter((path) => !liesIn(carried, path));

    const pristine = join(scratch, "pristine");
    mkdirSync(pristine);
    const copier = new Copier(origins, pristine, options);
    for (const path of wanted) {
      const own = join(root, path);
      const isUnchanged =
        changed?.has(path) === false &&
        !liesIn(pinned, path) &&
        lstatSync(own, { throwIfNoEntry: false })?.isFile();
      await copier.source(isUnchanged ? own : join(from, path), path, own);
    }
    const sources = await listSources(pristine, "everything");

    let copies = 0;
    const checkout = async (): Promise<Workspace> => {
      const number = ++copies;
      // Under the project's own name, which some tools take for the package's.
      const directory = join(scratch, String(number), basename(root));
      mkdirSync(directory, { recursive: true });
      const copier = new Copier(origins, directory, options);
      for (const path of sources) {
        await copier.source(join(pristine, path), path, join(root, path));
      }
      const watched = new CarriedFiles(
        directory,
        [...carried].filter((path) => !cached.has(path)),
      );
      const layout = { directory, scratch, pristine, sources, carried, origins };
      const workspace = new Workspace(layout, watched);
      // Copies that run side by side would share a test's temporary file. A socket needs a short path.
      if (number > 1)
        workspace.env.TMPDIR = mkdirSync(join(scratch, `t${number}`), { recursive: true });
      // Python would write through the links, into the working copy.
      if (options.linkPackages) workspace.env.PYTHONDONTWRITEBYTECODE = "1";
      for (const [real, path] of present) {
        mkdirSync(dirname(workspace.resolve(path)), { recursive: true });
        await copier.carried(real, path);
        if (!cached.has(path)) watched.watch([real, path], copier);
      }
      return workspace;
    };
    return { checkout, dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}
