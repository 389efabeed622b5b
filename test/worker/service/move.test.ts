import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { auditProject, createClient, verifyBundle } from "../../../sdk/index.ts";
import { newUser } from "../../support/cli.ts";
import { checksTheSum, scoresOf, sums } from "../../support/plants.ts";
import { useService } from "../../support/service.ts";

const d1 = useService("workerd");
const sqlite = useService("embedded");
const elsewhere = useService("embedded");

it("moves a private project from D1 to SQLite and back, with every bundle still verifying", async () => {
  const user = newUser();
  const { project, logKey, keyFile } = await user.init(d1, "--private");
  const checkpoints = new Map();
  const accessAt = ({ url }) => ({ url, project, logKey, key: readFileSync(keyFile, "utf8") });
  const at = (service) => createClient({ ...accessAt(service), checkpoints, retries: 0 });
  const check = (service, input = sums()) =>
    at(service).plants.check({ ...input, grade: checksTheSum });
  const exporting = (from, to) =>
    user.run(["export", "--to", to.url, "--out", "move.jsonl"], {
      env: { CATCHPROOF_URL: from.url },
    });
  const importing = (to, file = "move.jsonl") =>
    user.run(["import", file, "--url", to.url], { env: { CATCHPROOF_ADMIN_TOKEN: to.adminToken } });

  const first = await check(d1);
  const large = await check(d1, sums({ items: 14_000, plants: 300 }));
  const leaky = await check(d1, {
    ...sums(),
    plants: [{ ...sums().plants[0], id: "line\u2028separator" }],
  });
  const savedBundle = await at(d1).bundle(first.run);
  const link = await at(d1).access.share({ run: first.run });
  const withheld = await at(d1).plants.seal({ ...sums({ items: 70 }), withhold: true });
  expect(await exporting(d1, sqlite)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(withheld.run),
  });
  await at(d1).plants.submit(withheld.run, scoresOf(withheld.handout));

  expect((await exporting(d1, sqlite)).code).toBe(0);
  expect((await fetch(link.url)).status).toBe(404);
  await expect(check(d1)).rejects.toMatchObject({ code: "project_frozen" });
  const left = await auditProject(accessAt(d1));
  const leftBundle = await at(d1).bundle(first.run);
  expect([
    left.valid,
    left.runs[0].standing,
    (await at(d1).verdict(first.run)).standing,
    (await at(d1).listRuns()).runs.at(-1).standing,
    (await verifyBundle(leftBundle, { logKey })).verdict.standing,
    (await verifyBundle(leftBundle, { logKey, require: "passed" })).valid,
  ]).toEqual([true, "moved", "moved", "moved", "moved", false]);
  expect((await exporting(d1, elsewhere)).stderr).toMatch(/already handed to another deployment/);
  expect((await importing(elsewhere)).stderr).toMatch(/another deployment's key/);
  user.write("short.jsonl", user.read("move.jsonl").slice(0, -200));
  expect((await importing(sqlite, "short.jsonl")).stderr).toMatch(/cut short/);
  user.write("first.jsonl", user.read("move.jsonl"));

  expect(await importing(sqlite)).toMatchObject({ code: 0, stderr: "" });
  expect(await at(sqlite).unanswered(withheld.run)).toEqual([]);
  expect((await at(sqlite).close(withheld.run, withheld)).outcome).toBe("passed");
  expect((await fetch(link.url.replace(d1.url, sqlite.url))).status).toBe(200);
  await at(sqlite).erase(leaky.run, "a leak");
  const second = await check(sqlite);
  expect(second.reusedIn).toBe(3);

  expect((await exporting(sqlite, d1)).code).toBe(0);
  expect(await importing(d1)).toMatchObject({ code: 0, stderr: "" });
  // The first export could otherwise bring the log back to life at an older size.
  expect((await importing(sqlite, "first.jsonl")).stderr).toMatch(/already has/);
  const third = await check(d1);

  expect((await verifyBundle(savedBundle, { logKey })).valid).toBe(true);
  expect((await at(d1).verdict(second.run)).standing).toBe("passed");
  const returned = await at(d1).bundle(first.run);
  expect((await verifyBundle(returned, { logKey, require: "passed" })).valid).toBe(true);
  const audit = await auditProject({ ...accessAt(d1), checkpoints });
  expect(audit.faults).toEqual([]);
  expect(audit.runs.map(({ run, state }) => [run, state])).toEqual(
    [first, large, leaky, withheld, second, third].map(({ run }) => [
      run,
      run === leaky.run ? "erased" : "verified",
    ]),
  );
});
