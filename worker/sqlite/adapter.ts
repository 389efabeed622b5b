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

const ENOUGH_FOR_A_COMMIT = 64;

type Results = { results: unknown[] }[];

interface Write {
  statements: BoundStatement[];
  resolve(results: Results): void;
  reject(error: unknown): void;
}

/**
 * Gives an embedded SQLite database the shape and the guarantees of D1. Writes that keep arriving
 * before `defer` calls back share one commit, and so one wait for the disk. It applies no migrations.
 *
 * @example
 * ```js
 * import { asD1 } from "catchproof/worker/sqlite";
 * import Sqlite from "libsql";
 *
 * const DB = asD1(new Sqlite("catchproof.sqlite"));
 * console.log(await DB.batch([DB.prepare("SELECT 1 AS one")]));
 * ```
 */
export function asD1(sqlite: Sqlite, defer: (work: () => void) => void = setTimeout): Database {
  sqlite.exec(`PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON; PRAGMA cache_size = -32000; PRAGMA temp_store = MEMORY`);
  // A proof reads scattered pages of a long log, which the cache cannot all hold.
  sqlite.exec("PRAGMA mmap_size = 1000000000");
  const compiled = new Map<string, ReturnType<Sqlite["prepare"]>>();
  const waiting: Write[] = [];

  function run({ sql, params }: BoundStatement): { results: unknown[] } {
    const statement = compiled.get(sql) ?? sqlite.prepare(sql);
    compiled.set(sql, statement);
    try {
      return { results: statement.all(...params) };
    } catch (error) {
      // A statement that failed is not reused, since not every driver resets it.
      compiled.delete(sql);
      throw error;
    }
  }

  /** Gives the answer to send after the commit. Throws if the whole transaction is lost. */
  function attempt({ statements, resolve, reject }: Write): () => void {
    sqlite.exec("SAVEPOINT one");
    try {
      const results = statements.map(run);
      sqlite.exec("RELEASE one");
      return () => resolve(results);
    } catch (error) {
      try {
        sqlite.exec("ROLLBACK TO one; RELEASE one");
      } catch {
        throw error;
      }
      return () => reject(error);
    }
  }

  /** Few writes are refused, so the savepoints that keep them apart are for a second try. */
  function commitAll(writes: readonly Write[]): (() => void)[] {
    let isRefused = false;
    try {
      return transaction(sqlite, true, () => {
        isRefused = true;
        const answers = writes.map(({ statements, resolve }) => {
          const results = statements.map(run);
          return () => resolve(results);
        });
        isRefused = false;
        return answers;
      });
    } catch (error) {
      if (!isRefused || writes.length === 1) throw error;
      return transaction(sqlite, true, () => writes.map(attempt));
    }
  }

  function commitWaiting(): void {
    const writes = waiting.splice(0);
    try {
      const answers = commitAll(writes);
      // An erased body would otherwise linger in the write-ahead log.
      if (writes.some(({ statements }) => statements.some(({ sql }) => sql.startsWith("delete"))))
        sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE)");
      for (const answer of answers) answer();
    } catch (error) {
      for (const { reject } of writes) reject(error);
    }
  }

  /** The wait for the disk is most of a write, so a commit is put off while others keep joining. */
  function commitWhenStill(seen: number): void {
    defer(() => {
      if (waiting.length > seen && waiting.length < ENOUGH_FOR_A_COMMIT)
        commitWhenStill(waiting.length);
      else commitWaiting();
    });
  }

  return {
    prepare: (sql) => new BoundStatement(sql),
    async batch(given) {
      const statements = given as BoundStatement[];
      if (statements.some(({ sql }) => !/^select/i.test(sql))) {
        return new Promise((resolve, reject) => {
          if (waiting.push({ statements, resolve, reject }) === 1) commitWhenStill(1);
        });
      }
      const read = (): Results => statements.map(run);
      return statements.length === 1 ? read() : transaction(sqlite, false, read);
    },
  };
}
