import { expect, it } from "vitest";
import { placeOf } from "../../../runner/adaptation/step-names.ts";

it.each([
  ["about:blank", "https://preview.example/a", "/a"],
  ["https://preview.example/", "/a", "/a"],
  ["https://preview.example/", "https://preview.example/a", "/a"],
  ["https://preview.example/", "https://old.example/a", "/a on another host"],
])("names the way from %s to %s as %s", (from, to, name) => {
  expect(placeOf(to, from).join(" ")).toBe(name);
});
