import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const fixture = (name) => path(`../../fixtures/reports/${name}`);
const example = (name) => path(`../../../docs/examples/${name}`);

/** One whole report of each format and producer. */
export const SAMPLES = {
  vitestXml: fixture("vitest.xml"),
  vitestTap: fixture("vitest.tap"),
  nodeXml: fixture("node.xml"),
  nodeTap: fixture("node.tap"),
  pytest: fixture("pytest.xml"),
  go: fixture("go.jsonl"),
  ctrf: fixture("ctrf.json"),
  pit: fixture("pit.xml"),
  cargo: fixture("cargo-mutants.json"),
  stryker: example("stryker/mutation.json"),
  promptfoo: example("judges/promptfoo-results.json"),
  inspect: fixture("inspect.json"),
};

export const sample = (name) => readFileSync(SAMPLES[name], "utf8");
