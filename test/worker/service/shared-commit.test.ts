import Sqlite from "libsql";
import { expect, it } from "vitest";
import { asD1 } from "../../../worker/sqlite/adapter.ts";

/** Sends each list of statements as a batch, all for one commit. */
async function together(...batches) {
  const sqlite = new Sqlite(":memory:");
  sqlite.exec("CREATE TABLE t (n INTEGER PRIMARY KEY)");
  const database = asD1(sqlite, setImmediate);
  const ends = await Promise.allSettled(
    batches.map((batch) => database.batch(batch.map((sql) => database.prepare(sql)))),
  );
  const stored = sqlite.prepare("SELECT n FROM t").all();
  return { ends: ends.map(({ status }) => status), stored: stored.map(({ n }) => n) };
}

const insert = (n, onConflict = "ABORT") => `INSERT OR ${onConflict} INTO t VALUES (${n})`;

it("undoes all of a batch that fails, and none of its neighbours", async () => {
  expect(await together([insert(1)], [insert(2), insert(1)], [insert(3)])).toEqual({
    ends: ["fulfilled", "rejected", "fulfilled"],
    stored: [1, 3],
  });
});

it("acknowledges no batch when SQLite drops the whole transaction, as on a full disk", async () => {
  expect(await together([insert(1)], [insert(1, "ROLLBACK")], [insert(3)])).toEqual({
    ends: ["rejected", "rejected", "rejected"],
    stored: [],
  });
});

/** Sends a write at each turn of the event loop, and gives how many were stored by each commit. */
async function commitsOfSteadyWrites(count) {
  const sqlite = new Sqlite(":memory:");
  sqlite.exec("CREATE TABLE t (n INTEGER PRIMARY KEY)");
  const stored = [];
  function exec(sql) {
    sqlite.exec(sql);
    if (sql === "COMMIT") stored.push(sqlite.prepare("SELECT n FROM t").all().length);
  }
  const turns = [];
  const database = asD1({ exec, prepare: (sql) => sqlite.prepare(sql) }, (work) =>
    turns.push(work),
  );
  const write = (n) => database.batch([database.prepare(insert(n))]);
  const writes = [write(1)];
  while (turns.length > 0) {
    if (writes.length < count) writes.push(write(writes.length + 1));
    turns.shift()();
    if (turns.length === 0 && writes.length < count) writes.push(write(writes.length + 1));
  }
  await Promise.all(writes);
  return stored;
}

it("puts a commit off while writes keep coming, but not for ever", async () => {
  expect(await commitsOfSteadyWrites(1)).toEqual([1]);
  expect(await commitsOfSteadyWrites(100)).toEqual([64, 100]);
});
