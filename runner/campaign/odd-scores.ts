import { wordsSaid } from "../../core/text/reply-words.ts";
import { memberOf, verdictNamed } from "../../core/text/words.ts";
import { plainText } from "../formats/tables/numbers.ts";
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
  const unrated =
    rated.length * 2 > scores.size
      ? [...scores].filter(([row, score]) => score === 0 && !/^[\d.]+$/.test(wordOf(row)))
      : [];
  const off = [1, 10, 100].map(offBy).find(({ length }) => length * 2 <= rated.length);
  return [...unrated.map(([row]) => row), ...(off ?? zeroed(rated, wordOf))];
}

/** The rows with a 0 for a rating that is worth more elsewhere, or in a file that has only 0s for its ratings. */
function zeroed(rated: readonly [Row, number][], wordOf: (row: Row) => string): Row[] {
  const ratingOf = (row: Row): number => Number(wordOf(row));
  const others = rated.filter(([, score]) => score !== 0);
  // A harness that copies one rating copies all, where one with a threshold gives them one score.
  const copies =
    others.length === 0 || others.some(([row, score]) => score !== 1 && ratingOf(row) === score);
  const least = others.reduce((low, [row]) => Math.min(low, ratingOf(row)), Infinity);
  return rated.flatMap(([row, score]) =>
    score === 0 && ratingOf(row) > 0 && (copies || ratingOf(row) >= least) ? row : [],
  );
}

/** What a judge concludes from its own score, or has found. */
const CONCLUSION =
  /^(?:is)?(?:pass|fail|correct|accept|approv|reject|match|result|verdict|grade|label|outcome|mistake|violat|issue)/;

/**
 * Among graded scores, the rows that one column alone sets apart by giving each the worst. A
 * `success` of false may be the verdict again, or a call that failed, and the file cannot show which.
 */
function setApart(scores: Scores, columns: readonly string[], worst: number): Row[] {
  const [own = [], usual = []] = [true, false].map((is) =>
    [...scores].filter(([, score]) => (score === worst) === is),
  );
  if (new Set(usual.map(([, score]) => score)).size < 2) return [];
  return columns.flatMap((name) => {
    const [mark, ...others] = new Set(usual.map(([{ cells }]) => plainText(cells.get(name))));
    if (
      others.length > 0 ||
      !/^(?:true|false|[01]|both)$/.test(`${mark}`) ||
      CONCLUSION.test(memberOf(name))
    )
      return [];
    return own.flatMap(([row]) => (plainText(row.cells.get(name)) === mark ? [] : row));
  });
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
    ...setApart(lowest, columns, worst),
    ...[...lowest].filter(isMisread).map(([row]) => row),
    ...(hasOneScore ? misrated(lowest, wordOf) : []),
  ])
    (scored.get(row) as ScoreRow).isDoubted = true;
}
