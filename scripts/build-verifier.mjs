// Bundles the script of the /verify page into a module that the worker can import as a string.
import { createHash } from "node:crypto";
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

// Names the code that tells a run, so that a report stored by other code is made again.
const pages = await build({
  entryPoints: [inRepository("worker/routes/pages.ts")],
  bundle: true,
  minify: true,
  packages: "external",
  external: ["*/generated/edition.ts", "*/generated/verifier.ts"],
  write: false,
});
const edition = createHash("sha256").update(pages.outputFiles[0].text).digest("hex").slice(0, 12);

const declaring = (name, value) =>
  `// Made by scripts/build-verifier.mjs.\nexport const ${name}: string = ${JSON.stringify(value)};\n`;

mkdirSync(inRepository("worker/generated/assets"), { recursive: true });
for (const [name, text] of Object.entries({
  "verifier.ts": declaring("VERIFIER_SCRIPT", script),
  "assets/verifier.js": script,
  "edition.ts": declaring("REPORT_EDITION", edition),
})) {
  // Renamed into place, so that a watcher never reads half of it.
  const draft = inRepository(`worker/generated/draft.${process.pid}`);
  writeFileSync(draft, text);
  renameSync(draft, inRepository(`worker/generated/${name}`));
}
