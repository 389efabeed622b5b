// Bundles the script of the /verify page into a module that the worker can import as a string.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

const { outputFiles } = await build({
  entryPoints: [inRepository("worker/pages/browser/verify.ts")],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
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
