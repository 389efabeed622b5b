import { option, ValidationError } from "../../core/errors.ts";
import { cellIdOf } from "../../core/kinds/campaign/schedule.ts";
import { isErrorCode } from "../../core/text/error-codes.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import { memberOf } from "../../core/text/words.ts";
import type { CampaignBrief, CampaignPlan } from "../../schemas/campaign.ts";
import { RunId } from "../../schemas/common.ts";
import { cutWarning, ERROR, FEW_ROWS, failsEveryRow, STATUS } from "../formats/tables/failures.ts";
import { plainText } from "../formats/tables/numbers.ts";
import { cellText, columnsNamed, lineError, type Table } from "../formats/tables/rows.ts";
import { MOST_COLUMNS } from "../formats/tables/scores.ts";
import { declaredCount, readWrapper } from "../formats/tables/wrapper.ts";
import type { PlacedRow } from "./cells.ts";
import { eachSeries } from "./odd-scores.ts";
import { accountedIn, JUDGE_COLUMNS, SCORE, type ScoreRow } from "./score-rows.ts";

/** What a harness measures or counts beside the scores. */
const USAGE = /(?:^|[\s_-])(?:latency|duration|ms|seconds|tokens|cost|usd)(?:$|[\s_-])|^errors$/i;

const SYSTEM_COLUMNS = [
  "model",
  "model_name",
  "model_id",
  "system",
  "provider",
  "variant",
  "agent",
];

/** Two stray quotes make one cell of the rows between them, and with no plan nothing misses those. */
function swallowedRows({ name, format, columns, rows }: Table): string | undefined {
  const isRow = (line: string): boolean => {
    const cells = line.split(/[,;\t|]/);
    return cells.length >= columns.length && cells.slice(1).some((cell) => /^-?[\d.]+$/.test(cell));
  };
  const holdsRow = (cell: unknown): boolean => cellText(cell).split("\n").slice(1).some(isRow);
  const row = /sv$/.test(format) && rows.find(({ cells }) => [...cells.values()].some(holdsRow));
  if (!row) return undefined;
  return `${name}, line ${row.line}: a quoted cell runs over lines that look like rows. Check that no stray quote has swallowed them.`;
}

/** With no sealed plan, only the file itself can say how many scenarios, reps and judges were meant. */
export function fewerThanDeclared(
  table: Table,
  { scenarios, reps, judges }: CampaignPlan,
): string[] {
  const hasJudges = columnsNamed(table, JUDGE_COLUMNS).length > 0;
  // A flat file repeats its settings in each row.
  const counted = columnsNamed(table, ["n_reps", "num_reps"]);
  const repeated = [...(table.rows[0]?.cells ?? [])].filter(
    ([name, first]) =>
      counted.includes(name) ||
      table.rows.every(({ cells }) => cellText(cells.get(name)) === cellText(first)),
  );
  const flat = { ...table, wrapper: Object.fromEntries(repeated) };
  const settings = { ...table, wrapper: { ...flat.wrapper, ...table.wrapper } };
  // Around a list, a count above that of the rows has its own warning.
  const listed = declaredCount(
    table,
    /^(?:n|num|total|expected|planned)?(?:scenarios|tasks)$|^(?:scenario|task)(?:count|ids)$/,
  );
  const meant = Math.max(
    listed > table.rows.length ? 0 : listed,
    declaredCount(flat, /^(?:(?:n|num|total)(?:scenarios|tasks)|datasetsamples)$/),
  );
  const counts = [
    ["scenarios", scenarios.length, meant],
    [
      "reps",
      reps,
      declaredCount(
        settings,
        /^(?:n|num)?(?:reps|repeats|repetitions|trials|epochs)(?:per(?:scenario|task))?$/,
      ),
    ],
    [
      "judges",
      judges.length,
      hasJudges ? declaredCount(table, /^(?:n|num)?(?:judges|graders)$/) : 0,
    ],
  ] as const;
  return counts
    .filter(([, held, declared]) => declared > held)
    .map(
      ([unit, held, declared]) =>
        `${table.name} declares ${declared} ${unit}, and its rows have ${held}. Check that none is missing.`,
    );
}

/** A mean of a score out of 1 and one out of 10 or 100 is all but the second alone. */
function mixedScales(name: string, rows: readonly ScoreRow[]): string | undefined {
  const highest = new Map<string, number>();
  for (const { judge, scores } of rows) {
    for (const [dimension, score] of scores) {
      const series = [judge, dimension].filter((part) => part && part !== SCORE).join(" ");
      highest.set(series, Math.max(score, highest.get(series) ?? 0));
    }
  }
  const ranked = [...highest].filter(([, top]) => top > 0).sort(([, a], [, b]) => a - b);
  const [low, high] = [ranked[0], ranked.at(-1)];
  if (!low || !high || high[1] <= 1 || high[1] < low[1] * 4) return undefined;
  return `${name}: ${quote(low[0])} reaches ${low[1]} and ${quote(high[0])} reaches ${high[1]}, and they are averaged as they stand. Check that they are on one scale.`;
}

/** Among scores out of 1, an 85 is a percentage, and among ratings a 999 is a code. */
function offTheScale(table: Table, rows: readonly ScoreRow[]): string | undefined {
  const all = rows.flatMap(({ scores, line }) =>
    [...scores.values()].map((score) => ({ score, line })),
  );
  const [column = ""] = columnsNamed(table, MOST_COLUMNS);
  const stated = table.rows.reduce(
    (most, { cells }) => Math.max(most, Number(cellText(cells.get(column)))),
    0,
  );
  const hasFractions = all.some(({ score }) => score > 0 && score < 1);
  const endsScale = (top: number): boolean =>
    top === 1
      ? hasFractions && !all.some(({ score }) => score > 1 && score < 5)
      : all.some(({ score }) => score <= top) &&
        !all.some(({ score }) => score > top && score < 8 * top);
  const top = stated || [1, 10].find(endsScale);
  const high = all.find(({ score }) => top && score > top);
  return (
    high &&
    `${table.name}, line ${high.line}: ${high.score} is averaged with scores of at most ${top}. Check that they are on one scale.`
  );
}

/** With no sound row beside them, these would pass for a setting or a verdict. */
function markOnEveryRow({ columns, rows }: Table): string | undefined {
  const marks: [RegExp, RegExp][] = [
    [/^(?:success|ok|graded|judged|scored|completed)$/, /^(?:false|0)$/],
    [/^(?:judge|grader|total)\w*tokens$/, /^0$/],
    [/fallback$/, /^1$/],
    [/fallback/, /^true$/],
    [ERROR, /^\{\}$|^\[\s*["'{]/],
    [
      STATUS,
      /^(?:incomplete|partial|unfinished|stopped|unavailable|no[ _-]?response|max[ _-]?retries)$/,
    ],
  ];
  return columns.find((one) =>
    marks.some(
      ([named, said]) =>
        named.test(memberOf(one)) &&
        rows.every(({ cells }) => said.test(plainText(cells.get(one)))),
    ),
  );
}

function markWarning(whole: Table, all: readonly ScoreRow[]): string | undefined {
  // A judge that broke gives one score throughout.
  const flat = eachSeries(whole, all).filter(
    ({ rows }) => new Set(rows.flatMap(({ scores }) => [...scores.values()])).size === 1,
  );
  for (const { table, rows } of [{ table: whole, rows: all }, ...flat]) {
    const column = markOnEveryRow(table);
    if (column === undefined) continue;
    const series = [rows[0]?.judge ?? [], rows[0]?.dimension ?? []].flat().join(" ");
    return `${table.name}: every score was counted, though ${quote(column)} may show that the judge broke on each row${table === whole ? "" : ` of ${quote(series)}`}.`;
  }
  return undefined;
}

/** What a reader should check before trusting the scores of these rows. */
export function doubtsAbout(
  table: Table,
  rows: readonly ScoreRow[],
  dimensions: readonly string[],
): string[] {
  const doubted = [...new Set(rows.filter((row) => row.isDoubted).map((row) => row.scenario))];
  const last = table.columns.at(-1) as string;
  const isScored = [SCORE, ...(rows.at(-1)?.scores.keys() ?? [])].some((name) =>
    columnsNamed(table, [name]).includes(last),
  );
  const highest = rows.reduce((most, { scores }) => Math.max(most, ...scores.values()), 0);
  const below = rows.filter(({ scores }) => [...scores.values()].some((score) => score < 0));
  const negatives = new Set(
    below.flatMap(({ scores }) => [...scores.values()].filter((score) => score < 0)),
  );
  const isCode = (score: number): boolean =>
    isErrorCode(score) || score <= -10 * Math.max(1, highest);
  // A signed scale has more values below 0 than a harness has codes.
  const areFew =
    negatives.size === 1 || (negatives.size === 2 && [...negatives].every(Number.isInteger));
  const [mark] = areFew ? [...negatives].filter(isCode) : [];
  const varying = (names: readonly string[]): string | undefined =>
    columnsNamed(table, names).find(
      (name) => new Set(table.rows.map(({ cells }) => cellText(cells.get(name)))).size > 1,
    );
  const scaling = varying(["weight", ...MOST_COLUMNS]);
  const system = varying(SYSTEM_COLUMNS);
  const usage = dimensions.length > 1 ? dimensions.filter((name) => USAGE.test(name)) : [];
  return [
    mark !== undefined &&
      `${table.name}: ${mark} was counted as a score, though it may mark a judge that broke: ${nameSome([...new Set(below.map((row) => row.scenario))])}. If it does, leave those cells empty.`,
    doubted.length > 0 &&
      `${table.name}: some scores were counted, though their rows may show that the judge broke: ${nameSome(doubted)}. If it did, say so in a column "error".`,
    readWrapper(table, accountedIn(rows)).warning,
    markWarning(table, rows),
    swallowedRows(table),
    scaling !== undefined &&
      `${table.name}: its column ${quote(scaling)} is not read, so every score counts as it stands. Put them on one scale, and weigh dimensions with ${option("weight")}.`,
    system !== undefined &&
      `${table.name}: its column ${quote(system)} is not read, so all its values share one mean. If they are different systems, give each a file of its own.`,
    usage.length > 0 &&
      `${table.name}: ${nameSome(usage)} is averaged with the scores. If it is none, leave it out with ${option("weight")}.`,
    usage.length === 0 && (mixedScales(table.name, rows) ?? offTheScale(table, rows)),
    isScored && cutWarning(table, last, highest),
  ].filter((warning) => typeof warning === "string");
}

/** A file that gives other seeds than the sealed ones was made by another schedule. */
export function otherSeeds(
  table: Table,
  rows: readonly PlacedRow[],
  { ids, seeds }: CampaignBrief,
): string[] {
  const [column] = columnsNamed(table, ["cell_seed", "seed"]);
  if (column === undefined) return [];
  const sealed = new Map(ids.map((id, at) => [id, seeds[at]]));
  const other = rows.find(({ scenario, rep }, at) => {
    const given = cellText(table.rows[at]?.cells.get(column)).trim();
    return given !== "" && Number(given) !== sealed.get(cellIdOf(scenario, rep));
  });
  if (!other) return [];
  return [
    `${table.name}, line ${other.line}: its ${quote(column)} is not the seed that was sealed for that cell, which the report will show.`,
  ];
}

/** Rows that carry the schedule's ids, but no reps, are placed by their order. That must agree. */
export function checkCellIds(
  table: Table,
  rows: readonly PlacedRow[],
  { ids }: CampaignBrief,
): void {
  const [column] = columnsNamed(table, ["cell_id"]);
  if (column === undefined) return;
  const sealed = new Set(ids);
  for (const [at, { scenario, rep, line }] of rows.entries()) {
    const given = cellText(table.rows[at]?.cells.get(column)).trim();
    const placed = cellIdOf(scenario, rep);
    if (sealed.has(given) && given !== placed)
      throw lineError(
        table.name,
        line,
        `the row names the cell ${quote(given)}, but would fill ${quote(placed)}. Give each row its rep, and each cell once.`,
      );
  }
}

const COUNTS_TRIES =
  /^(?:rep(?:eat|etition)?|trial|epoch|run|iter(?:ation)?|sample)(?:idx|index|id|no|num(?:ber)?)?$/;

/** Rows are placed by their order, so one that was written twice would fill in for one that was lost. */
export function checkTriesDiffer(
  table: Table,
  rows: readonly PlacedRow[],
  unread: readonly string[],
): void {
  const counts = (name: string): boolean =>
    COUNTS_TRIES.test(memberOf(name)) &&
    new Set(table.rows.map(({ cells }) => cellText(cells.get(name)))).size > 1;
  for (const column of unread.filter(counts)) {
    const lines = new Map<string, number>();
    const again = rows.flatMap(({ scenario, judge, dimension, line, failure }, at) => {
      const rest = unread.map((name) =>
        name === column || SYSTEM_COLUMNS.includes(name)
          ? cellText(table.rows[at]?.cells.get(name))
          : "",
      );
      const key = JSON.stringify([scenario, judge, dimension, rest]);
      const first = lines.get(key);
      if (!failure) lines.set(key, first ?? line);
      return first === undefined || failure ? [] : { line, first };
    });
    // Where many repeat, the column counts something else.
    if (again[0] && again.length * 4 <= rows.length)
      throw lineError(
        table.name,
        again[0].line,
        `this repeats line ${again[0].first} in ${quote(column)}, so it would fill another rep's cell. Remove one of them, or rename the column if it counts no reps.`,
      );
  }
}

/** The same plan gives the same cells and seeds, so only its run's id can show a file to be an old one. */
export function checkRunId(table: Table, run: string): void {
  const columns = columnsNamed(table, ["run", "run_id"]);
  const named = [
    table.wrapper?.run,
    ...table.rows.flatMap(({ cells }) => columns.map((name) => cells.get(name))),
  ];
  const other = named.find((id) => id !== run && RunId.safeParse(id).success);
  if (other !== undefined)
    throw new ValidationError(
      `${table.name} names ${other}, so its scores were not made for ${run}. If they were, take that id out of the file.`,
    );
}

/** One part of a campaign may lack the sound rows beside which an outage would show. */
export function checkNotOutage(
  table: Table,
  rows: readonly ScoreRow[],
  unread: readonly string[],
): void {
  const mark = rows.length > FEW_ROWS ? failsEveryRow(table.rows, unread) : undefined;
  if (mark !== undefined && new Set(rows.flatMap(({ scores }) => [...scores.values()])).size === 1)
    throw new ValidationError(
      `${table.name} holds only part of the campaign, and ${quote(mark)} marks each of its rows as a failure, which may be the judge's own. If it is, leave the scores empty. If not, remove that column.`,
    );
}
