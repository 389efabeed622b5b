import { readFileSync } from "node:fs";
import type { Workspace } from "../process/workspace.ts";
import { localImports } from "../repro/imports.ts";
import { editedCode } from "./source-text.ts";

// A test that starts the program, and only looks at its exit code, hides why it did not load.

const IMPORT =
  /^import (?:[\w$]+, )?\{(?<names>[^}]*)\} from ["'].*?["']|^from [\w.]+ import (?<list>\([^)]*\)|.+)/gm;
/** Such a module may have names that its text lacks. */
const PASSES_ON =
  /\bexport \*|\bimport \*|__getattr__|globals\(\)|module\.exports|\bexports(?:\.\w|\[)/;
const SCRIPT = /\.(?:py|[cm]?[jt]sx?)$/;

const wordsOf = (text: string): Set<string> => new Set(text.match(/[\w$]+/g));

/** Gives the names that a file imports from a module of the project, whose text does not hold them. */
function missingImports(
  read: (path: string) => string,
  files: ReadonlySet<string>,
): (path: string) => string[] {
  const known = new Map<string, Set<string> | null>();
  const namesIn = (module: string): Set<string> | null => {
    // In a package, a name may be a module of its own. A member, as in `Math.round`, is no export.
    if (!known.has(module)) {
      const text = read(module);
      known.set(
        module,
        PASSES_ON.test(text)
          ? null
          : wordsOf(`${module} ${text.replace(/(?<=[\w)])\.[\w$]+/g, "")}`),
      );
    }
    return known.get(module) ?? null;
  };
  return (path) =>
    [...read(path).matchAll(IMPORT)].flatMap(({ 0: statement, groups }) => {
      const modules = localImports(path, statement, files, "").map(namesIn);
      const entries = `${groups?.names ?? groups?.list}`.replace(/(?:#|\/\/).*/g, "").split(",");
      return entries.flatMap((entry) => {
        const [name = "type"] = /[\w$]+/.exec(entry) ?? [];
        const isMissing = modules.length > 0 && modules.every((names) => names && !names.has(name));
        return name !== "type" && isMissing ? name : [];
      });
    });
}

/** A name that one file still imports and another no longer has, or never had, after the edit. */
export function brokenImportIn(workspace: Workspace): string | undefined {
  const edited = editedCode(workspace).filter((path) => SCRIPT.test(path));
  const files = new Set(workspace.sources);
  const before = (path: string): string => `${workspace.original(path) ?? ""}`;
  const now = (path: string): string =>
    edited.includes(path) ? readFileSync(workspace.resolve(path), "utf8") : before(path);
  const losesName = (path: string): boolean => {
    const kept = wordsOf(now(path));
    const declared = before(path).match(
      /(?<=^(?:export .*?|async )?\b(?:def|class|function|const|let) )[\w$]+|^\w+(?= = )/gm,
    );
    return !!declared?.some((name) => !kept.has(name));
  };
  const users = edited.some(losesName) ? [...files].filter((path) => SCRIPT.test(path)) : edited;
  const [missingNow, missingBefore] = [missingImports(now, files), missingImports(before, files)];
  return users.flatMap((path) =>
    missingNow(path).filter((name) => !missingBefore(path).includes(name)),
  )[0];
}
