// Replaces dist/cli/main.js with a bundle. Loading a few files in place of several hundred takes
// most of the time off a short command.
import { copyFile, readFile } from "node:fs/promises";
import { relative, sep } from "node:path";
import { build } from "esbuild";

/** A module finds its data from its own place in dist/, which is not where its chunk lies. */
const keepPlaces = {
  name: "keep-places",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const place = relative("cli", path).replaceAll(sep, "/");
      const source = await readFile(path, "utf8");
      const own = `new URL(${JSON.stringify(`./${place}`)}, import.meta.url).href`;
      return { contents: source.replaceAll("import.meta.url", own), loader: "ts" };
    });
  },
};

const { dependencies, optionalDependencies } = JSON.parse(await readFile("package.json", "utf8"));

await build({
  entryPoints: ["cli/main.ts"],
  outdir: "dist/cli",
  allowOverwrite: true,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Every command needs zod, which is a hundred files by itself.
  external: Object.keys({ ...dependencies, ...optionalDependencies }).filter(
    (name) => name !== "zod",
  ),
  plugins: [keepPlaces],
});
await copyFile("node_modules/zod/LICENSE", "dist/cli/zod.LICENSE");
