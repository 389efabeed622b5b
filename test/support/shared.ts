import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, it } from "vitest";

const root = fileURLToPath(new URL("../../../shared/data/", import.meta.url));

export const sharedPath = (path) => root + path;
export const readShared = (path) => readFileSync(sharedPath(path), "utf8");

/**
 * A suite over other people's data, which is kept beside the repository. Without the data it is
 * reported as skipped, unless REQUIRE_SHARED_DATA is set.
 */
export function describeShared(name, suite) {
  if (existsSync(root)) return describe(name, suite);
  if (process.env.REQUIRE_SHARED_DATA) throw new Error(`${name}: no data at ${root}`);
  console.warn(`Skipped "${name}": the conformance data is not beside the repository.`);
  it.skip(name, () => {});
}

const UNWRITABLE = {
  NaN: () => Number.NaN,
  Infinity: () => Number.POSITIVE_INFINITY,
  "-Infinity": () => Number.NEGATIVE_INFINITY,
  "-0": () => -0,
  undefined: () => undefined,
  bigint: ({ value }) => BigInt(value),
  Date: ({ value }) => new Date(value),
  utf16: ({ units }) => String.fromCharCode(...units),
};

/** Restores the values that a vector file writes as `{"$js": ...}`. */
function revive(value) {
  if (Array.isArray(value)) return value.map(revive);
  if (value === null || typeof value !== "object") return value;
  if ("$js" in value) return UNWRITABLE[value.$js](value);
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, revive(member)]));
}

export const agentEvalCases = (name) =>
  revive(JSON.parse(readShared(`agent-eval/${name}.json`)).cases);
