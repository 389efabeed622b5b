import { isBuiltin } from "node:module";
import { build } from "esbuild";
import { expect, it } from "vitest";
import { ROOT } from "../support/cli.ts";

/** Ways to reach Node or WebAssembly that need no import which a bundler can see. */
const SIGNS =
  /\bWebAssembly\b|["'`]node:\w+|\bprocess\.(?:env|versions|getBuiltinModule)\b|\bimport\(/g;

const leaveBuiltInsOut = {
  name: "built-ins",
  setup: (bundler) =>
    bundler.onResolve({ filter: /./ }, ({ path }) =>
      isBuiltin(path) || path.endsWith(".wasm") ? { path, external: true } : undefined,
    ),
};

async function unportable(contents) {
  const { metafile, outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    format: "esm",
    minify: true,
    metafile: true,
    write: false,
    plugins: [leaveBuiltInsOut],
  });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
  return [...imports.map(({ path }) => path), ...(outputFiles[0].text.match(SIGNS) ?? [])];
}

it.each([
  'export { default } from "./worker/entry/cloudflare.ts"',
  'export * from "./dist/worker/index.js"',
  'export * from "./dist/sdk/index.js"',
  'export * from "./dist/schemas/index.js"',
])("finds no WebAssembly and no Node built-in in: %s", async (entry) => {
  expect(await unportable(entry)).toEqual([]);
});

it.each([
  ['export * from "./worker/entry/node.ts"', "node:http"],
  ['export { createHash } from "crypto"', "crypto"],
  ['export { default } from "./hash.wasm"', "./hash.wasm"],
  ["export const load = (bytes) => WebAssembly.compile(bytes)", "WebAssembly"],
])("would find one in: %s", async (entry, sign) => {
  expect(await unportable(entry)).toContain(sign);
});
