import { expect, it } from "vitest";
import { planFromChange } from "../../../runner/mutation/change/plan.ts";
import { buildRepository } from "../repro/repository.ts";
import { mutateChange, sh } from "./project.ts";

function changed(before, after) {
  const repository = buildRepository({ base: before });
  repository.write(after);
  return repository.root;
}

it.each([
  ["a.go", "package a\n\nfunc f() {\n%}\n"],
  ["a.rs", "fn f() {\n%}\n"],
  ["A.java", "class A { void f() {\n%} }\n"],
])("gives no catch to a test that searches %s for the changed line", async (path, text) => {
  const root = changed(
    { [path]: text.replace("%", "") },
    { [path]: text.replace("%", "run();\n") },
  );
  const { outcome, result } = await mutateChange(root, {
    command: sh(`grep -qx 'run();' ${path}`),
  });
  expect([outcome, result.cases[0].gate]).toEqual(["inconclusive", "repeat"]);
});

it("skips docs and settings only at the root of a package, and says so", async () => {
  const product = ["app/docs/route.js", "app/rate.config.js", "shop/examples/list.py"];
  const beside = ["docs/conf.py", "web/examples/use.js", "web/vite.config.js", "x/vendor/a.js"];
  const root = changed(
    { "web/package.json": "{}" },
    Object.fromEntries([...product, ...beside].map((path) => [path, "go();\n"])),
  );
  const { plan } = await planFromChange({ directory: root, base: "HEAD", command: ["true"] });
  expect(plan.cases.map(({ edits }) => edits[0].path)).toEqual(product);
  expect(plan.change.excuses.map(({ path }) => path)).toEqual(beside);
});
