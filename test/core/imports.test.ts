import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "../support/cli.ts";

const MAY_USE = {
  schemas: [],
  core: ["schemas"],
  report: ["schemas", "core"],
  sdk: ["schemas", "core"],
  worker: ["schemas", "core", "report"],
  runner: ["schemas", "core", "sdk"],
  cli: ["schemas", "core", "sdk", "report", "runner"],
};

/** Packages that need only web standards. */
const PORTABLE = { zod: /./, hono: /^worker/, "drizzle-orm": /^worker/, jose: /^worker/ };
const RUNS_ON_A_MACHINE = /^(runner|cli|worker\/(entry|sqlite))\//;
/** A summary is worked out afresh, so it is the one file of a kind whose words are not signed. */
const SIGNED = /^core\/kinds\/(?!.*summary)/;

const IMPORT = /(?:^(?:import|export)\b[^;"]*?\bfrom |^import |(\bimport\())"([^"]+)"/gm;

function isAllowed(file, specifier, lazy) {
  if (!specifier.startsWith("."))
    return RUNS_ON_A_MACHINE.test(file) || PORTABLE[specifier.split("/")[0]]?.test(file);
  const target = join(dirname(file), specifier);
  const [from, to] = [file, target].map((path) => path.split("/")[0]);
  if (target === "core/text/format.ts" && SIGNED.test(file)) return false;
  if (to === "worker" && lazy && /^cli\/commands\/(serve|demo)\.ts$/.test(file)) return true;
  return from === to || MAY_USE[from].includes(to);
}

const breaches = (file, source) =>
  [...source.matchAll(IMPORT)]
    .filter(([, lazy, specifier]) => !isAllowed(file, specifier, lazy))
    .map(([, , specifier]) => `${file} imports ${specifier}`);

it("imports go one way, and only code that runs on a machine leaves web standards", () => {
  const files = Object.keys(MAY_USE).flatMap((layer) =>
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
  ["core/a.ts", 'import { b } from "../report/b.ts";'],
  ["core/kinds/plants/a.ts", 'import { b } from "../../text/format.ts";'],
  ["sdk/a.ts", 'import "node:fs";'],
  ["runner/a.ts", 'import type { B } from "../cli/b.ts";'],
  ["worker/a.ts", 'const b = await import("../cli/b.ts");'],
  ["cli/commands/serve.ts", 'export { b } from "../../worker/b.ts";'],
])("would notice a breach in %s", (file, source) => {
  expect(breaches(file, source)).toHaveLength(1);
});
