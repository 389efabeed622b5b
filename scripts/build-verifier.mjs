// Bundles the script of the /verify page into a module that the worker can import as a string.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

const exportsOf = (source) => [...source.matchAll(/^export (?:const|function) (\w+)/gm)];

/**
 * The worker carries this script beside its own copy of the same code, so what no verification
 * calls is cut out. Tree shaking cannot, because these are members of objects that are used.
 */
const CUTS = [
  // A kind's result schema, report, table and example.
  [
    /[\\/]core[\\/]\w+[\\/]kind\.ts$/,
    (source) =>
      source.replace(
        /^ {2}(?:(?:result|report|tabulate): \w+|example: \{$[\s\S]*?^ {2}\}),$/gm,
        "",
      ),
  ],
  // The API's descriptions, and unused schemas: building one looks like a side effect.
  [
    /[\\/]schemas[\\/][\w-]+\.ts$/,
    (source) =>
      source
        .replace(/\.describe\(\s*"[^"\n]*",?\s*\)|\.meta\(\{\s*id: [^}]*\}\)/g, "")
        .replace(
          /^((?:export )?const [A-Z][a-z]\w* =)\s([^;]*);$/gm,
          "$1 /* @__PURE__ */ (() => ($2))();",
        ),
  ],
  // zod's conversion to JSON Schema.
  [
    /[\\/]zod[\\/]v4[\\/]core[\\/](?:to-json-schema|json-schema-processors)\.js$/,
    (source) =>
      exportsOf(source)
        .map(([, name]) => `export const ${name} = () => ({});`)
        .join("\n"),
  ],
];

const cutUnused = {
  name: "cut-unused",
  setup({ onLoad }) {
    for (const [filter, cut] of CUTS)
      onLoad({ filter }, ({ path }) => ({
        contents: cut(readFileSync(path, "utf8")),
        loader: "ts",
      }));
  },
};

const { outputFiles } = await build({
  entryPoints: [inRepository("worker/pages/browser/verify.ts")],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  // Otherwise zod tries `new Function`, which the page's policy refuses and reports.
  banner: { js: "globalThis.__zod_globalConfig={jitless:true};" },
  plugins: [cutUnused],
  write: false,
});
const script = outputFiles[0].text.trim();
if (/<\/script|<!--|\r/i.test(script)) throw new Error("The script cannot stand inside a page.");

// Renamed into place, so that a watcher never reads half of it.
const target = inRepository("worker/generated/verifier.ts");
mkdirSync(inRepository("worker/generated"), { recursive: true });
writeFileSync(
  `${target}.${process.pid}`,
  `// Made by scripts/build-verifier.mjs.\nexport const VERIFIER_SCRIPT: string = ${JSON.stringify(script)};\n`,
);
renameSync(`${target}.${process.pid}`, target);
