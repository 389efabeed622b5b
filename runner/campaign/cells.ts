import { option, ValidationError } from "../../core/errors.ts";
import { cellIdOf } from "../../core/kinds/campaign/schedule.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import type {
  CampaignBrief,
  CampaignCell,
  CampaignPlan,
  CellFailure,
  Scenario,
} from "../../schemas/campaign.ts";
import { lineError } from "../formats/tables/rows.ts";
import { SCORE, type ScoreRow } from "./score-rows.ts";

const SOLE_JUDGE = "judge";

export type PlacedRow = ScoreRow & { rep: number };

/** Counts each judge's rows of each dimension. A failure that names neither takes a turn of them all. */
function repCounter(rows: readonly ScoreRow[]): (row: ScoreRow) => number {
  const scored = rows.filter(({ scores }) => scores.size > 0);
  const series = [
    ...new Map(scored.map((row) => [JSON.stringify([row.judge, row.dimension]), row])).values(),
  ];
  const seen = new Map<string, number>();
  return (row) => {
    const covers = ({ judge, dimension }: ScoreRow): boolean =>
      (row.judge ?? judge) === judge && (row.dimension ?? dimension) === dimension;
    const covered = row.failure ? series.filter(covers) : [];
    const keys = (covered.length > 0 ? covered : [row]).map(({ judge, dimension }) =>
      JSON.stringify([row.scenario, judge, dimension]),
    );
    const rep = Math.min(...keys.map((key) => seen.get(key) ?? 0));
    for (const key of keys) seen.set(key, Math.max(seen.get(key) ?? 0, rep + 1));
    return rep;
  };
}

/**
 * Gives each row its rep. With no rep column, repeats of a row are its reps. A file that counts
 * from 1 is shifted, unless that might be a later part of a schedule that counts from 0.
 * `prefersOne` shifts it even then.
 */
export function placeRows(
  rows: ScoreRow[],
  scheduled?: ReadonlySet<string>,
  prefersOne = false,
): { rows: PlacedRow[]; shifted: boolean } {
  const overruns = ({ scenario, rep }: ScoreRow): boolean =>
    !scheduled?.has(cellIdOf(scenario, rep as number));
  const shifted =
    rows.every(({ rep }) => rep !== null && rep > 0) && (prefersOne || rows.some(overruns));
  const nextRep = repCounter(rows);
  const placed = rows.map((row) => ({
    ...row,
    rep: row.rep === null ? nextRep(row) : row.rep - Number(shifted),
  }));
  return { rows: placed, shifted };
}

/** The plan that a file implies. It cannot show a scenario that was dropped from the file. */
export function impliedPlan(
  rows: PlacedRow[],
  weights: ReadonlyMap<string, number>,
  seed: number,
): CampaignPlan {
  const scenarios = new Map<string, Scenario>();
  const dimensions = new Map<string, Set<string>>();
  let reps = 0;
  for (const { scenario: id, seedGroup, rep, judge, dimension, isMark, failure } of rows) {
    if (!scenarios.has(id)) scenarios.set(id, seedGroup === null ? { id } : { id, seedGroup });
    reps = Math.max(reps, rep + 1);
    if (judge === null && failure) continue;
    const own = dimensions.get(judge ?? SOLE_JUDGE) ?? new Set();
    dimensions.set(judge ?? SOLE_JUDGE, dimension === null || isMark ? own : own.add(dimension));
  }
  if (dimensions.size === 0) dimensions.set(SOLE_JUDGE, new Set());
  const judges = [...dimensions].map(([id, own]) => {
    const even = (own.size > 0 ? [...own] : [SCORE]).map((name) => [name, 1] as const);
    return { id, weights: Object.fromEntries(weights.size > 0 ? weights : even) };
  });
  return { scenarios: [...scenarios.values()], seed, reps, judges };
}

interface Draft {
  scores: Map<string, { line: number; given: Map<string, number>; failed: boolean }>;
  failure: CellFailure | null;
  isDoubted?: boolean;
  usd: number | null;
}

function gather(file: string, rows: PlacedRow[], brief: CampaignBrief): Map<string, Draft> {
  const scheduled = new Set(brief.ids);
  const judges = brief.judges.map(({ id }) => id);
  const drafts = new Map<string, Draft>();
  const lines = new Map<string, number>();
  for (const row of rows) {
    const { line, failure, usd } = row;
    const cellId = cellIdOf(row.scenario, row.rep);
    if (!scheduled.has(cellId))
      throw lineError(file, line, `the plan has no cell ${quote(cellId)}.`);
    const judge = row.judge ?? (judges.length === 1 ? (judges[0] as string) : null);
    if (judge === null ? !failure : !judges.includes(judge)) {
      const found = judge === null ? "names no judge" : `names the judge ${quote(judge)}`;
      throw lineError(file, line, `the row ${found}, but the plan has ${nameSome(judges)}.`);
    }
    const key = JSON.stringify([cellId, judge, row.dimension]);
    if (lines.has(key)) {
      throw lineError(
        file,
        line,
        `this repeats line ${lines.get(key)} for the cell ${quote(cellId)}.`,
      );
    }
    lines.set(key, line);

    const draft: Draft = drafts.get(cellId) ?? { scores: new Map(), failure: null, usd: 0 };
    drafts.set(cellId, draft);
    draft.failure ??= failure;
    draft.isDoubted ||= row.isDoubted;
    draft.usd = draft.usd === null || usd === null ? null : draft.usd + usd;
    if (judge === null) continue;
    const own = draft.scores.get(judge) ?? { line, given: new Map(), failed: false };
    draft.scores.set(judge, own);
    own.failed ||= failure !== null;
    for (const [dimension, score] of row.scores) own.given.set(dimension, score);
  }
  return drafts;
}

/** A cell's price is the sum of its rows' prices, and is unknown if any of them is, or if a judge's row is lost. */
export function cellsOf(file: string, rows: PlacedRow[], brief: CampaignBrief): CampaignCell[] {
  return Array.from(gather(file, rows, brief), ([cellId, { scores, failure, isDoubted, usd }]) => {
    const byJudge = brief.judges.flatMap(({ id, dimensions }) => {
      const own = scores.get(id);
      if (!own || own.failed || own.given.size === 0) return [];
      const absent = dimensions.filter((dimension) => !own.given.has(dimension));
      if (absent.length > 0) {
        const fault = `the cell ${quote(cellId)} has no ${nameSome(absent)} from ${quote(id)}. Fill that in, or blank the judge's other scores too.`;
        throw lineError(file, own.line, fault);
      }
      return [[id, Object.fromEntries(dimensions.map((name) => [name, own.given.get(name)]))]];
    });
    return {
      cellId,
      ...(byJudge.length > 0 && { scores: Object.fromEntries(byJudge) }),
      ...(failure && { failure }),
      ...(isDoubted && { doubted: true as const }),
      usd: failure || brief.judges.every(({ id }) => scores.has(id)) ? usd : null,
    };
  });
}

/** Reads weights: `accuracy=3`, or `accuracy` for a weight of 1. */
export function parseWeights(options: readonly string[]): Map<string, number> {
  const weights = new Map<string, number>();
  for (const given of options) {
    const [, name = given, text = "1"] = /^(.*)=([^=]*)$/s.exec(given) ?? [];
    if (name === "" || !/^(?:\d+\.?\d*|\.\d+)$/.test(text) || weights.has(name)) {
      throw new ValidationError(
        `${quote(given)} does not fit ${option("weight")}: expected DIMENSION=WEIGHT with a weight from 0 up, once for each dimension.`,
      );
    }
    weights.set(name, Number(text));
  }
  return weights;
}
