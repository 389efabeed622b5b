import { wordsSaid } from "../../core/text/reply-words.ts";
import { memberOf, verdictNamed } from "../../core/text/words.ts";
import { oddRows, REPLY } from "../formats/tables/odd-rows.ts";
import { cellText, type Row, type Table } from "../formats/tables/rows.ts";
import { ABSTAIN } from "../formats/tables/scores.ts";
import type { ScoreRow } from "./score-rows.ts";

type Scores = ReadonlyMap<Row, number>;

/** The rows whose score is not the rating in the judge's reply, where most others' is, or a tenth or hundredth of it. */
function misrated(scores: Scores, wordOf: (row: Row) => string): Row[] {
  const rated = [...scores].filter(([row]) => /^[\d.]+$/.test(wordOf(row)));
  const offBy = (factor: number): Row[] =>
    rated.flatMap(([row, score]) =>
      Math.abs(Number(wordOf(row)) / factor - score) > 0.006 ? row : [],
    );
  return [1, 10, 100].map(offBy).find(({ length }) => length * 2 <= rated.length) ?? [];
}

interface Part {
  table: Table;
  rows: readonly ScoreRow[];
}

/** Each judge's rows of each dimension, if there are several, since a sound judge can hide a broken one. */
export function eachSeries(table: Table, rows: readonly ScoreRow[]): Part[] {
  const series = new Map<string, number[]>();
  for (const [at, { judge, dimension, scores }] of rows.entries()) {
    const key = JSON.stringify([judge, dimension]);
    if (scores.size > 0 && !series.get(key)?.push(at)) series.set(key, [at]);
  }
  const parts = [...series.values()].map((places) => ({
    table: { ...table, rows: places.map((at) => table.rows[at] as Row) },
    rows: places.map((at) => rows[at] as ScoreRow),
  }));
  return parts.length > 1 ? parts.filter(({ rows }) => rows.length > 1) : [];
}

/** Marks the rows that stand out as a broken judge's would. A campaign has no scale, so the worst score is the lowest in the file. */
export function doubtOddRows(
  table: Table,
  columns: readonly string[],
  rows: readonly ScoreRow[],
): void {
  const scored = new Map(
    rows.flatMap((read, at) => (read.scores.size > 0 ? [[table.rows[at] as Row, read]] : [])),
  );
  const lowest = new Map(
    [...scored].map(([row, read]) => [row, Math.min(...read.scores.values())]),
  );
  const worst = [...lowest.values()].reduce((least, score) => Math.min(least, score), Infinity);
  const replies = columns.filter((name) => REPLY.test(memberOf(name)));
  const firstWord = ({ cells }: Row): string =>
    replies.flatMap((name) => wordsSaid(cellText(cells.get(name))))[0] ?? "";
  const words = new Map([...scored.keys()].map((row) => [row, firstWord(row)]));
  const wordOf = (row: Row): string => words.get(row) as string;
  const isMisread = ([row, score]: [Row, number]): boolean =>
    (score === 0 && verdictNamed(wordOf(row)) === "accept") || ABSTAIN.test(wordOf(row));
  const hasOneScore = rows.every(
    ({ scores, dimension }) => scores.size <= 1 && dimension === rows[0]?.dimension,
  );
  for (const row of [
    ...oddRows(columns, lowest, worst).keys(),
    ...[...lowest].filter(isMisread).map(([row]) => row),
    ...(hasOneScore ? misrated(lowest, wordOf) : []),
  ])
    (scored.get(row) as ScoreRow).isDoubted = true;
}
