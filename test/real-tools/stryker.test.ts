import { spawn } from "node:child_process";
import { cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { finished, newUser, ROOT } from "../support/cli.ts";

const user = newUser();
const prove = (report) => user.run(["mutate", "--from-stryker", report, "--json"]);
const verdicts = ({ result }) => result.cases.map(({ verdict }) => verdict).sort();

beforeAll(async () => {
  cpSync(join(ROOT, "docs/examples/stryker"), user.cwd, { recursive: true });
  rmSync(join(user.cwd, "mutation.json"));
  // Links to single packages stay links in a disposable copy; all of node_modules would be copied.
  mkdirSync(join(user.cwd, "node_modules"));
  for (const name of [".bin", "vitest", "@stryker-mutator"]) {
    symlinkSync(join(ROOT, "node_modules", name), join(user.cwd, "node_modules", name));
  }
  const { cwd, env } = user;
  const stryker = await finished(
    spawn("npx", ["--no", "--offline", "stryker", "run"], { cwd, env }),
  );
  expect(stryker.code, stryker.stdout + stryker.stderr).toBe(0);
});

it("confirms the kills of a real StrykerJS run, and fails for its survivor", async () => {
  const { code, stderr, json } = await prove("mutation.json");
  expect(code, stderr).toBe(1);
  expect(verdicts(json)).toEqual(["caught", "caught", "caught", "caught", "survived"]);
  expect(json.result.cases[0]).toMatchObject({
    verdict: "survived",
    path: "src/shipping.js",
    line: 2,
  });
});

it("refutes a false kill placed in the report", async () => {
  const report = JSON.parse(user.read("mutation.json"));
  const { mutants } = report.files["src/shipping.js"];
  const { killedBy } = mutants.find(({ status }) => status === "Killed");
  const survivor = mutants.find(({ status }) => status === "Survived");
  Object.assign(survivor, { status: "Killed", killedBy });
  user.write("forged.json", JSON.stringify(report));

  const { code, stderr, json } = await prove("forged.json");
  expect(code, stderr).toBe(1);
  expect(verdicts(json)).toEqual(["caught", "caught", "caught", "caught", "survived"]);
});
