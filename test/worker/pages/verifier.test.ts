import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { VERIFIER_SCRIPT } from "../../../worker/generated/verifier.ts";

// The browser suite tests what it does.
test("the script of /verify loads without eval, and waits for a bundle", () => {
  const heard = [];
  const element = { value: "", addEventListener: (event) => heard.push(event) };
  const document = { ...element, getElementById: () => element };
  const globals = {
    document,
    TextEncoder,
    TextDecoder,
    crypto,
    URLSearchParams,
    location: { href: "" },
  };
  runInNewContext(VERIFIER_SCRIPT, globals, { contextCodeGeneration: { strings: false } });
  expect(heard).toEqual(expect.arrayContaining(["submit", "drop"]));
});
