import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { finished, newUser } from "../../support/cli.ts";
import { useService } from "../../support/service.ts";
import { repro } from "./command.ts";
import { scratchDirectory } from "./repository.ts";
import { shop, testOf } from "./shop.ts";

const NODE_TEST = ["--", process.execPath, "--test", "bug.mjs"];
const claim = (...more) => [
  "--buggy",
  "buggy",
  "--fixed",
  "fixed",
  "--test",
  "bug.mjs",
  "--runs",
  "2",
  ...more,
];

test("with no project, a hurried user gets a local verdict", async () => {
  const { code, stdout } = await newUser().run(["repro", ...claim("--quick", ...NODE_TEST)], {
    cwd: shop().root,
  });
  expect(code).toBe(0);
  for (const text of [
    "VERIFIED",
    "failed: TypeError",
    "Not measured: mutants were turned off",
    "Unsealed",
  ])
    expect(stdout).toContain(text);
});

test.each([
  [
    "an unknown revision",
    claim("--control", "v9", ...NODE_TEST),
    'no revision "v9", which --control names',
  ],
  [
    "a missing test file",
    claim("--test", "gone.mjs", ...NODE_TEST),
    '"gone.mjs" is not in the working copy',
  ],
  [
    "a missing report",
    claim("--report", "junit.xml", ...NODE_TEST),
    "wrote no report at junit.xml",
  ],
  [
    "a command that reports nothing",
    claim("--", process.execPath, "other.mjs"),
    "give the place with --report",
  ],
  [
    "a command that runs other tests",
    claim("--", process.execPath, "--test", "cart.mjs"),
    'ran no test of "bug.mjs"',
  ],
])("%s gets a clear error", async (_, args, message) => {
  const { code, stderr } = await newUser().run(["repro", ...args], { cwd: shop().root });
  expect([code, stderr]).toEqual([3, expect.stringContaining(message)]);
});

describe("with a project", () => {
  const service = useService("embedded");

  async function member(variables) {
    const user = newUser(variables);
    const { project, logKey } = await user.init(service);
    Object.assign(user.env, {
      CATCHPROOF_URL: service.url,
      CATCHPROOF_PROJECT: project,
      CATCHPROOF_LOG_KEY: logKey,
    });
    return user;
  }

  test("the plan is sealed, and the verdict is the worker's", async () => {
    const user = await member();
    const { code, json } = await repro(shop().root, claim("--quick", ...NODE_TEST), user);
    expect(code).toBe(0);
    const stored = (await user.run(["verdict", json.run, "--json"])).json;
    expect(stored).toMatchObject({ checker: "bug.mjs", outcome: "passed", result: json.result });
  });

  test("Ctrl-C closes the run as inconclusive, and leaves no copy behind", async () => {
    const [marker, temporary] = [join(scratchDirectory(), "started"), scratchDirectory()];
    const { root } = shop(testOf(`fs.writeFileSync(${JSON.stringify(marker)}, ""); for (;;);`));
    const user = await member({ TMPDIR: temporary });
    const child = user.start(
      ["repro", "--json", ...claim("--name", "an empty cart", ...NODE_TEST)],
      { cwd: root },
    );
    const ended = finished(child);
    await vi.waitUntil(() => existsSync(marker), { timeout: 60_000 });
    child.kill("SIGINT");
    const { code, json } = await ended;
    expect([code, json.state, json.reasons]).toEqual([
      130,
      "judged",
      [expect.stringContaining("cancelled")],
    ]);
    expect(readdirSync(temporary)).toEqual([]);
  });
});
