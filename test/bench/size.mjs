import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { reportCount } from "./support/measure.mjs";
import { inRepository, temporaryFolder } from "./support/servers.mjs";

const kibibytes = (script) => Math.round(gzipSync(script).length / 102.4) / 10;

const outdir = temporaryFolder();
const wrangler = inRepository("node_modules/wrangler/bin/wrangler.js");
execFileSync(process.execPath, [wrangler, "deploy", "--dry-run", "--outdir", outdir], {
  cwd: inRepository(""),
  env: { ...process.env, CLOUDFLARE_CF_FETCH_ENABLED: "false", WRANGLER_HIDE_BANNER: "true" },
  stdio: "pipe",
});
reportCount("Gzipped KiB: the worker", kibibytes(readFileSync(join(outdir, "cloudflare.js"))), 200);

const { outputFiles } = await build({
  stdin: { contents: 'export { createClient } from "catchproof";', resolveDir: inRepository("") },
  bundle: true,
  minify: true,
  format: "esm",
  write: false,
});
reportCount("Gzipped KiB: createClient alone", kibibytes(outputFiles[0].contents), 56);
