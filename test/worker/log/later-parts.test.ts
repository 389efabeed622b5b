import { join } from "node:path";
import Sqlite from "libsql";
import { expect, it } from "vitest";
import { scoresOf, sums } from "../../support/plants.ts";
import { newProject, post, useService } from "../../support/service.ts";

// A runner's later parts are written with no read first, so their batch must notice what changed.

const service = useService("embedded");

function asIfRestored(sql, ...values) {
  const database = new Sqlite(join(service.data, "catchproof.sqlite"));
  database.prepare(sql).run(...values);
  database.close();
}

it.each([
  ["nothing", 200, () => {}],
  ["a revoked key", "key_revoked", ({ client, runner }) => client.keys.revoke(runner.id)],
  ["a closed run", "run_closed", ({ client, run }) => client.close(run)],
  ["a log shorter than the caller has seen", "log_behind", () => "?seen=1000"],
  [
    "a key with other scopes",
    "wrong_scope",
    ({ runner }) => asIfRestored(`UPDATE keys SET scopes = '["read"]' WHERE id = ?`, runner.id),
  ],
  [
    "another seal under the run's id",
    "foreign_id",
    async ({ client, run }) => {
      const other = await client.plants.seal(sums());
      asIfRestored("DELETE FROM runs WHERE id = ?", run);
      for (const [table, column] of [
        ["runs", "id"],
        ["bodies", "run"],
      ])
        asIfRestored(`UPDATE ${table} SET ${column} = ? WHERE ${column} = ?`, run, other.run);
    },
  ],
  [
    "a run that is gone",
    "not_found",
    ({ run }) => asIfRestored("DELETE FROM runs WHERE id = ?", run),
  ],
])("after %s, a second part gets %s", async (_, answer, change) => {
  const { client, withKey, api } = await newProject(service);
  const runner = await withKey(["submit"]);
  const { run, handout } = await client.plants.seal(sums());
  const [first, second] = scoresOf(handout);
  const send = async (result, query) =>
    post(
      `${api}/receipts${query}`,
      await runner.session.sign("evidence", { results: [result] }, { run }),
    );
  const size = async () => (await (await fetch(`${api}/log/entries`)).json()).entries.length;

  expect((await send(first, "")).status).toBe(200);
  const changed = await change({ client, runner, run });
  const before = await size();
  const { status, body } = await send(second, typeof changed === "string" ? changed : "");
  expect(body.code ?? status).toBe(answer);
  expect(await size()).toBe(before + Number(answer === 200));
});
