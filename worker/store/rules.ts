import { sql } from "drizzle-orm";
import { CatchproofError } from "../../core/errors.ts";
import { batch, compile, type Database, lastFailure, query } from "./database.ts";

/** Every trigger that the migrations leave. Without them the log is not append-only, and no key is revoked. */
export const TRIGGERS = [
  "checkpoints_admit",
  "checkpoints_never_delete",
  "checkpoints_never_update",
  "entries_admit_in_order",
  "entries_never_delete",
  "entries_never_update",
  "keys_admit",
  "keys_granted_under_a_trust",
  "keys_keep_an_admin",
  "nodes_admit",
  "nodes_never_delete",
  "nodes_never_update",
  "projects_admit",
  "projects_open_complete",
  "runs_erased_stay_blank",
  "runs_rest_on_standing_decisions",
  "tallies_count_a_run",
  "tallies_follow_standing",
];

/** Their names, as one text. A write reads this with its signer's key. */
export const PRESENT_TRIGGERS = sql<
  string | null
>`(SELECT group_concat(name) FROM sqlite_master WHERE type = 'trigger')`;

export function checkTriggers(present: string | null): void {
  const names = present?.split(",") ?? [];
  const missing = TRIGGERS.filter((name) => !names.includes(name));
  if (missing.length === 0) return;
  throw new CatchproofError(
    "not_configured",
    `The database lacks the triggers that guard its log (${missing.join(", ")}), so it takes no writes. On Cloudflare, "npm run deploy" puts them back; elsewhere, a restart does.`,
  );
}

export async function requireTriggers(database: Database): Promise<void> {
  // It names a table, so that a database with none is told to apply the migrations.
  const select = compile<{ names: string | null }>(
    sql`SELECT ${PRESENT_TRIGGERS} AS names, (SELECT 1 FROM projects LIMIT 1) AS project`,
  );
  checkTriggers((await query(database, select))[0]?.names ?? null);
}

/** A probe spends some of the quota of writes, so it is made this often, and after any failure. */
const PROBE_EVERY_MS = 60_000;
const lastProbe = new WeakMap<Database, number>();

/** Throws unless the database has its rules, and room for a small run. It leaves nothing behind. */
export async function checkHealth(database: Database): Promise<void> {
  await requireTriggers(database);
  const last = lastProbe.get(database) ?? 0;
  if (Date.now() - last < PROBE_EVERY_MS && (lastFailure.get(database) ?? 0) < last) return;
  await batch(database, [
    compile(sql`INSERT INTO reports VALUES ('', '', '', 'probe', 0, ${" ".repeat(65_536)})`),
    compile(sql`DELETE FROM reports WHERE project = ''`),
  ]);
  lastProbe.set(database, Date.now());
}
