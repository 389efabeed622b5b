import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { ROOT } from "../../support/cli.ts";

it("makes the wrong uses of the recorder and of seal type errors", () => {
  const flags =
    "--ignoreConfig --noEmit --strict --skipLibCheck --allowImportingTsExtensions --module nodenext --target es2024";
  const tsc = [
    "node_modules/typescript/bin/tsc",
    ...flags.split(" "),
    "test/kinds/adaptation/wrong-uses.ts",
    "test/kinds/wrong-plans.ts",
  ];
  const { status, stdout } = spawnSync(process.execPath, tsc, { cwd: ROOT, encoding: "utf8" });
  expect([status, stdout]).toEqual([0, ""]);
});
