// Miniflare in a process of its own, so that a test can kill it with workerd and start it again.
import { readFileSync } from "node:fs";
import { Miniflare } from "miniflare";

const { statements, ...options } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const miniflare = new Miniflare({ ...options, modules: true, cf: false, d1Databases: ["DB"] });
const { origin } = await miniflare.ready;
if (process.argv[3] === "migrate") {
  const database = await miniflare.getD1Database("DB");
  await database.batch(statements.map((sql) => database.prepare(sql)));
}
console.log(`serving at ${origin}`);
