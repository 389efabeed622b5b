import { expect, it } from "vitest";
import { absentName, lineWithSources } from "../../../runner/repro/new-names.ts";

it.each([
  ["assert.equal(actual, 5);", "LIMIT"],
  ["assert.equal(other, 5);", undefined],
])("follows the variables of %s to a new name", (failing, name) => {
  const lines = [
    "const limit = lib.LIMIT;",
    "const actual = limit;",
    "const other = f();",
    failing,
  ];
  expect(absentName(["LIMIT"], "undefined == 5", lineWithSources(lines, 4))).toBe(name);
});
