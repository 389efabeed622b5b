import { posix } from "node:path";

const JS_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?(?:\/[^"'\n]*)?)["']/g;
const JS_ENDINGS = ["js", "ts", "mjs", "mts", "cjs", "cts", "jsx", "tsx"];
const PYTHON_IMPORT = /^[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*\)|.+)/gm;
const JVM_IMPORT = /^import +(?:static +)?([\w.]+)/gm;
const JVM_ENDINGS = ["java", "kt", "scala", "groovy"];

function javaScriptPaths(directory: string, source: string): string[] {
  return [...source.matchAll(JS_IMPORT)].flatMap(([, specifier = ""]) => {
    const path = posix.join(directory, specifier);
    // TypeScript imports `./a.ts` as `./a.js`.
    const stems = [path.replace(/\.[cm]?jsx?$/, ""), posix.join(path, "index")];
    return [path, ...stems.flatMap((stem) => JS_ENDINGS.map((ending) => `${stem}.${ending}`))];
  });
}

function pythonPaths(directory: string, source: string, roots: string[]): string[] {
  return [...source.matchAll(PYTHON_IMPORT)].flatMap(([, from = "", list = ""]) => {
    const names = list.split(",").map((entry) => /[\w.]+/.exec(entry)?.[0] ?? "");
    const dots = from.length - from.replace(/^\.+/, "").length;
    const bases =
      dots > 0 ? [posix.join(directory, "../".repeat(dots - 1))] : [directory, ...roots];
    const modules = [...(from ? [from] : []), ...names.map((name) => `${from}.${name}`)];
    return bases
      .flatMap((base) => modules.map((name) => posix.join(base, ...name.split("."))))
      .flatMap((stem) => [`${stem}.py`, posix.join(stem, "__init__.py")]);
  });
}

function jvmPaths(source: string, files: ReadonlySet<string>): string[] {
  // A static import names a member, so the class may be one step up.
  const endings = [...source.matchAll(JVM_IMPORT)]
    .map(([, name = ""]) => name.replaceAll(".", "/"))
    .flatMap((stem) => [stem, posix.dirname(stem)])
    .flatMap((stem) => JVM_ENDINGS.map((ending) => `/${stem}.${ending}`));
  return [...files].filter((file) => endings.some((ending) => `/${file}`.endsWith(ending)));
}

/** The repository's files that a test imports directly. `prefix` is where the command runs. */
export function localImports(
  path: string,
  source: string,
  files: ReadonlySet<string>,
  prefix: string,
): string[] {
  const directory = posix.dirname(path);
  const ending = posix.extname(path).slice(1);
  if (JVM_ENDINGS.includes(ending)) return jvmPaths(source, files);
  const candidates =
    ending === "py"
      ? pythonPaths(directory, source, [prefix, `${prefix}src`])
      : javaScriptPaths(directory, source);
  return [...new Set(candidates)].filter((candidate) => files.has(candidate));
}
