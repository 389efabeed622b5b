import { fillPlaceholders, type Query, type SQL, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { SQLiteAsyncDialect } from "drizzle-orm/sqlite-core";
import { CatchproofError } from "../../core/errors.ts";
import { PROBLEMS, type ProblemCode } from "../../schemas/problems.ts";
import { explainFailure } from "./failures.ts";

/**
 * What the store needs of D1. `batch` must be one transaction: all of it is durable when the
 * promise resolves, and none of it remains if a statement fails.
 */
export interface Database {
  prepare(query: string): DatabaseStatement;
  batch(statements: DatabaseStatement[]): Promise<{ results: unknown[] }[]>;
}

export interface DatabaseStatement {
  bind(...values: unknown[]): DatabaseStatement;
}

/** Builds SQL and never runs it, so that each query is built once and not for every request. */
export const orm = drizzle({} as never);

export interface Statement<Row = unknown> extends Query {
  /** Carries the type only. */
  row?: Row;
}

interface Buildable {
  toSQL(): Query;
}

type RowOf<Built> = Built extends PromiseLike<(infer Row)[]> ? Row : never;

export const statement = <Built extends Buildable>(query: Built): Statement<RowOf<Built>> =>
  query.toSQL();

const dialect = new SQLiteAsyncDialect();

/** For a query that is written as SQL. */
export const compile = <Row>(query: SQL): Statement<Row> => dialect.sqlToQuery(query);

export type Slots<Values> = { [Name in keyof Values]-?: SQL };

/** Compiles a query on first use, with a placeholder for each value that `build` names. */
export function prepared<Values extends object>() {
  return <Built extends Buildable>(build: (slots: Slots<Values>) => Built) => {
    let query: Query | undefined;
    return (values: Values): Statement<RowOf<Built>> => {
      query ??= build(
        new Proxy({} as Slots<Values>, { get: (_, name) => sql`${sql.placeholder(String(name))}` }),
      ).toSQL();
      return {
        sql: query.sql,
        params: fillPlaceholders(query.params, values as Record<string, unknown>),
      };
    };
  };
}

type Results<Statements extends readonly Statement[]> = {
  -readonly [Index in keyof Statements]: Statements[Index] extends Statement<infer Row>
    ? Row[]
    : never;
};

/** When each database last failed in this isolate, for the health check. */
export const lastFailure = new WeakMap<Database, number>();

/** One round trip and one transaction. A rule that the database enforces becomes its own error. */
export async function batch<const Statements extends readonly Statement[]>(
  database: Database,
  statements: Statements,
): Promise<Results<Statements>> {
  try {
    const bound = statements.map(({ sql, params }) => database.prepare(sql).bind(...params));
    return (await database.batch(bound)).map(({ results }) => results) as Results<Statements>;
  } catch (error) {
    const explained = explainFailure(error);
    if (explained instanceof CatchproofError && PROBLEMS[explained.code as ProblemCode][0] >= 500)
      lastFailure.set(database, Date.now());
    throw explained;
  }
}

export const query = async <Row>(database: Database, one: Statement<Row>): Promise<Row[]> =>
  (await batch(database, [one]))[0] as Row[];
