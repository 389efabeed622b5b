import { DatabaseSync } from "node:sqlite";
import { drizzle } from "drizzle-orm/sqlite-proxy";
import { baselineApp } from "./baseline-app.mjs";

const sqlite = new DatabaseSync(`${Deno.args.at(-1)}/baseline.sqlite`);
sqlite.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");

const compiled = new Map();
const database = drizzle(async (sql, params) => {
  if (!compiled.has(sql)) compiled.set(sql, sqlite.prepare(sql));
  const rows = compiled.get(sql).all(...params);
  return { rows: rows.map(Object.values) };
});

Deno.serve(
  {
    hostname: "127.0.0.1",
    port: 0,
    onListen: ({ port }) => console.log(`http://127.0.0.1:${port}`),
  },
  baselineApp(() => database).fetch,
);
