import { readFileSync } from "node:fs";
import type { Workspace } from "../process/workspace.ts";
import { localImports } from "../repro/imports.ts";
import { editedCode } from "./source-text.ts";

// A test that starts the program, and only looks at its exit code, hides why it did not load.

const IMPORT =
  /^import (?:[\w$]+, )?\{(?<names>[^}]*)\} from ["'].*?["']|^from [\w.]+ import (?<list>\([^)]*\)|.+)/gm;
/** Such a module may have names that its text lacks. */
const PASSES_ON = /\bexport \*|\bimport \*|__getattr__|globals\(\)|module\.exports/;
const SCRIPT = /\.(?:py|[cm]?[jt]sx?)$/;

const wordsOf = (text: string): Set<string> => new Set(text.match(/[\w$]+/g));

/** The names that a file imports from a module of the project, whose text does not hold them. */
function missingImports(
  path: string,
  read: (path: string) => string,
  files: ReadonlySet<string>,
): string[] {
  return [...read(path).matchAll(IMPORT)].flatMap(({ 0: statement, groups }) => {
    const modules = localImports(path, statement, files, "");
    // In a package, a name may be a module of its own.
    const text = modules.map((module) => `${module}\n${read(module)}`).join("\n");
    if (modules.length === 0 || PASSES_ON.test(text)) return [];
    const held = wordsOf(text);
    const entries = `${groups?.names ?? groups?.list}`.replace(/(?:#|\/\/).*/g, "").split(",");
    return entries.flatMap((entry) => {
      const [name] = /[\w$]+/.exec(entry) ?? [];
      return name && name !== "type" && !held.has(name) ? name : [];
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
  return users.flatMap((path) => {
    const missing = missingImports(path, now, files);
    const old = missing.length > 0 ? missingImports(path, before, files) : [];
    return missing.filter((name) => !old.includes(name));
  })[0];
}
