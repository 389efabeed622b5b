import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, it } from "vitest";
import { ROOT } from "../support/cli.ts";

async function reached(external) {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ["core/verify/bundle.ts"],
    bundle: true,
    write: false,
    metafile: true,
    packages: "external",
    external,
  });
  return Object.keys(metafile.inputs);
}

it("verifyBundle reaches only core and schemas", async () => {
  expect((await reached([])).filter((file) => !/^(core|schemas)\//.test(file))).toEqual([]);
});

it("an auditor reads under 1,800 lines, beside the kinds and the schemas", async () => {
  const files = await reached(["./core/kinds/*", "./schemas/*"]);
  const text = files.map((file) => readFileSync(join(ROOT, file), "utf8")).join("");
  expect(files).toContain("core/log/merkle.ts");
  expect(text.split("\n").length).toBeLessThan(1800);
});
