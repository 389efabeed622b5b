import type { Database, DatabaseStatement } from "../store/database.ts";

/** What `node:sqlite` and `libsql` have in common. */
export interface Sqlite {
  exec(sql: string): unknown;
  prepare(sql: string): { all(...params: unknown[]): unknown[] };
  close(): void;
}

class BoundStatement implements DatabaseStatement {
  readonly sql: string;
  readonly params: unknown[];

  constructor(sql: string, params: unknown[] = []) {
    this.sql = sql;
    this.params = params;
  }

  bind(...params: unknown[]): BoundStatement {
    return new BoundStatement(this.sql, params);
  }
}

/** Runs `work` as one transaction. Taking the write lock first spares writers a deadlock. */
export function transaction<Result>(sqlite: Sqlite, writes: boolean, work: () => Result): Result {
  sqlite.exec(writes ? "BEGIN IMMEDIATE" : "BEGIN");
  try {
    const result = work();
    sqlite.exec("COMMIT");
    return result;
  } catch (error) {
    try {
      sqlite.exec("ROLLBACK");
    } catch {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
    }
    throw error;
  }
}

/** Gives an embedded SQLite database the shape and the guarantees of D1. */
export function asD1(sqlite: Sqlite): Database {
  sqlite.exec(
    "PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON",
  );
  const compiled = new Map<string, ReturnType<Sqlite["prepare"]>>();

  function run({ sql, params }: BoundStatement): { results: unknown[] } {
    const statement = compiled.get(sql) ?? sqlite.prepare(sql);
    // A statement that failed is not reused, since not every driver resets it.
    compiled.delete(sql);
    const results = statement.all(...params);
    compiled.set(sql, statement);
    return { results };
  }

  return {
    prepare: (sql) => new BoundStatement(sql),
    async batch(statements) {
      const bound = statements as BoundStatement[];
      const writes = bound.some(({ sql }) => !/^select/i.test(sql));
      if (!writes && bound.length === 1) return bound.map(run);
      const results = transaction(sqlite, writes, () => bound.map(run));
      // An erased body would otherwise linger in the write-ahead log.
      if (bound.some(({ sql }) => sql.startsWith("delete")))
        sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE)");
      return results;
    },
  };
}
