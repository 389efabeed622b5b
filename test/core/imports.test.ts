import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "../support/cli.ts";

const MAY_USE = {
  schemas: ["schemas", "zod"],
  core: ["schemas", "core", "zod"],
  sdk: ["schemas", "core", "sdk", "zod"],
  worker: ["schemas", "core", "worker", "zod", "hono", "drizzle-orm"],
};

const IMPORT = /(?:^(?:import|export)\b[^;"]*?\bfrom |^import |(\bimport\())"([^"]+)"/gm;

function breaches(file, source) {
  const [layer] = file.split("/");
  return [...source.matchAll(IMPORT)].flatMap(([, lazy, specifier]) => {
    const relative = specifier.startsWith(".");
    const [target] = (relative ? join(dirname(file), specifier) : specifier).split("/");
    const serves = lazy && /^cli\/commands\/(serve|demo)\.ts$/.test(file);
    const allowed =
      layer === "cli"
        ? target !== "worker" || serves
        : MAY_USE[layer].includes(target) || (file.startsWith("worker/entry/") && !relative);
    return allowed ? [] : [`${file} imports ${specifier}`];
  });
}

it("imports go one way, and only the CLI and the entry files leave web standards", () => {
  const files = [...Object.keys(MAY_USE), "cli"].flatMap((layer) =>
    readdirSync(join(ROOT, layer), { recursive: true })
      .filter((name) => name.endsWith(".ts") && !name.startsWith("generated"))
      .map((name) => `${layer}/${name}`),
  );
  expect(files.length).toBeGreaterThan(100);
  expect(files.flatMap((file) => breaches(file, readFileSync(join(ROOT, file), "utf8")))).toEqual(
    [],
  );
});

it.each([
  ["core/a.ts", 'import {\n  b,\n} from "../sdk/b.ts";'],
  ["sdk/a.ts", 'import "node:fs";'],
  ["worker/a.ts", 'const b = await import("../cli/b.ts");'],
  ["cli/commands/serve.ts", 'export { b } from "../../worker/b.ts";'],
])("would notice a breach in %s", (file, source) => {
  expect(breaches(file, source)).toHaveLength(1);
});
