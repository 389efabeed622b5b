import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { it } from "vitest";
import { newUser, ROOT } from "../support/cli.ts";
import { succeed } from "../support/tools.ts";

// Each folder is an input that invites a false verdict. Its case.json has the `args` to run, after
// any `setup`, and the `right` answer: the `exit` codes allowed, part of the `json`, or what it `says`.
const FAULTS = join(ROOT, "test/fixtures/faults");

it.concurrent.for(readdirSync(FAULTS))("%s gets the right answer", async (name, { expect }) => {
  const user = newUser();
  cpSync(join(FAULTS, name), user.cwd, { recursive: true });
  const { setup, args, right, exit, json, says } = JSON.parse(user.read("case.json"));
  if (setup) await succeed(user, "sh", ["-c", setup]);
  const [command, ...rest] = args;
  const ran = await user.run([command, "--json", ...rest]);
  expect(exit, `${right}\n${ran.stdout}${ran.stderr}`).toContain(ran.code);
  if (json) expect(ran.json, right).toMatchObject(json);
  if (says) expect(JSON.stringify(ran.json, null, 1), right).toMatch(new RegExp(says));
  // A refusal must be about the input, not a crash or a wrong flag.
  if (ran.code === 3) expect(ran.stdout + ran.stderr).not.toMatch(/"(?:usage|internal)"|\n +at /);
});
