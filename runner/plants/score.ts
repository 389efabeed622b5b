import { option, ValidationError } from "../../core/errors.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { sealManifest } from "../../core/kinds/plants/manifest.ts";
import { summarize } from "../../core/runs/judge.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import type { Classification } from "../../schemas/api.ts";
import {
  type Finding,
  type ItemScore,
  type Manifest,
  type PlantsResult,
  Scale,
} from "../../schemas/plants.ts";
import { manifestPlant, type Scoring } from "../../sdk/plants/blind.ts";
import { findingsOf, type KeptPlant } from "../../sdk/plants/findings.ts";
import { byCopy } from "../../sdk/plants/giveaways.ts";
import { fieldsOf, isAnswerKey } from "../../sdk/plants/labels.ts";
import { type ResultChoices, type Results, readResultsText } from "../formats/results.ts";
import { cellText, columnKey, columnsNamed, isRecord, type Row } from "../formats/tables/rows.ts";
import { checkNotCopied, parseAnswers } from "./answers.ts";
import { describeCatches } from "./catch-reasons.ts";
import { rightSidesOf } from "./contradictions.ts";
import { otherContentWarnings } from "./graded-text.ts";
import type { PlantSources } from "./inputs.ts";
import { isSameFile } from "./output-file.ts";
import {
  type IdentifiedTable,
  type PlantTable,
  readItemFile,
  readPlantFile,
} from "./plant-file.ts";
import { checkNotTold } from "./told.ts";

/** A grader knows one of agent-eval's plants by the id of the item inside it. */
function gradedIds({ table, ids }: PlantTable): string[] {
  return table.rows.map(({ cells }, index) => {
    const item = cells.get("item");
    const nested = isRecord(item) && "humanScore" in item && item.itemId;
    return typeof nested === "string" ? nested : (ids[index] as string);
  });
}

/** The items may include the plants. Another item under a plant's id would lend it its score. */
function checkSharedIds(plants: PlantTable, plantIds: string[], items: IdentifiedTable): void {
  const shared = plants.table.columns
    .filter((column) => column !== plants.idColumn)
    .flatMap((column) =>
      columnsNamed(items.table, [column]).map((same) => [column, same] as const),
    );
  const rows = new Map(items.ids.map((id, index) => [id, items.table.rows[index]]));
  const textAt = (row: Row, column: string): string => cellText(row.cells.get(column)).trim();
  for (const [index, plant] of plants.table.rows.entries()) {
    const id = plantIds[index] as string;
    const item = rows.get(id);
    if (item && shared.some(([own, same]) => textAt(plant, own) !== textAt(item, same))) {
      throw new ValidationError(
        `${plants.table.name}, line ${plant.line} and ${items.table.name}, line ${item.line} are different items with the id ${quote(id)}, so its score could be of either. Give the plants ids of their own.`,
      );
    }
  }
}

/** A grader that was given the plant file would get full marks from its labels. */
function checkNotLabels({ table, ids }: PlantTable, read: Results): void {
  if (!table.columns.every((name) => read.source?.table.columns.includes(name))) return;
  const rows = table.rows.map(({ cells }, at) => ({
    ...Object.fromEntries(cells),
    id: ids[at] as string,
  }));
  checkNotCopied(read, rows, table.name);
}

/** With its labels unread, every good plant that the grader rejects would count as a catch. */
function checkNoUnreadLabels({ table, expectedColumn }: PlantTable, scoreColumn?: string): void {
  if (expectedColumn !== undefined) return;
  const labels = table.columns.find((name) => {
    const texts = table.rows.map(({ cells }) => cellText(cells.get(name))).filter(Boolean);
    // Such a column may hold the reference answer to a question of yes or no.
    const mayBeReference = /^(?:gold|(?:ground)?truth|expect(?:ed)?)$/.test(columnKey(name));
    return (
      name !== scoreColumn && !mayBeReference && new Set(texts).size > 1 && isAnswerKey(name, texts)
    );
  });
  if (labels !== undefined)
    throw new ValidationError(
      `${table.name}, column ${quote(labels)} looks like the right answers, but every plant would count as known-bad. Add a column expected_verdict, with accept or reject in it.`,
    );
}

const FIGURE = /^(?:accuracy|precision|recall|f1|(?:pass|catch|success)[ _-]?rate):?$/i;

/** With no file of items, whatever was scored and is no plant counts as real work. */
async function manifestOf(
  file: PlantTable,
  results: readonly ItemScore[],
  sources: PlantSources,
): Promise<Manifest> {
  const plantIds = gradedIds(file);
  const planted = new Set(plantIds);
  const scored = results.map(({ itemId }) => itemId);
  if (scored.length > 0 && !scored.some((id) => planted.has(id))) {
    throw new ValidationError(
      `The results name no plant of ${sources.plants}: they have ${nameSome(scored, 2)}, and the plants are ${nameSome(plantIds, 2)}. Scores for a handout are submitted to its run.`,
    );
  }
  const items = sources.items ? await readItemFile(sources.items, sources.idColumn) : undefined;
  if (items) checkSharedIds(file, plantIds, items);
  const summary = scored.find((id) => !items && !planted.has(id) && FIGURE.test(id));
  if (summary !== undefined)
    throw new ValidationError(
      `The results have a row ${quote(summary)}, which would count as a real item. If it sums up the others, remove it; if not, list the items with ${option("items")}.`,
    );
  const real = items?.ids ?? scored;
  return sealManifest({
    seed: 0,
    acceptThreshold: 0.5,
    itemIds: [...new Set([...real, ...plantIds])],
    plants: file.plants.map((plant, index) => manifestPlant(plant, plantIds[index] as string)),
  });
}

/** The plants' rows, less their labels and any scores in the same file. */
function keptOf(file: PlantTable, { source }: Results): KeptPlant[] {
  const { idColumn, expectedColumn, kindColumn } = file;
  const labels = [idColumn, expectedColumn, kindColumn, source?.column, "reason"];
  const isContent = ([column]: [string, unknown]): boolean =>
    !labels.includes(column) && !column.startsWith("plant_");
  const ids = gradedIds(file);
  return file.plants.map(({ id, content, derivedFrom }, index) => ({
    id,
    content: Object.fromEntries(Object.entries(content).filter(isContent)),
    derivedFrom,
    itemIds: [ids[index] as string],
  }));
}

/** A catch rate from files alone. Nothing shows that the grader was blind. */
export async function scoreFiles(
  sources: PlantSources & { plants: string },
  path: string,
  scoring: Scoring,
  choices: ResultChoices,
): Promise<{
  verdict: Classification<PlantsResult>;
  findings: Finding[];
  warnings: string[];
  /** What a pass rests on, in the grader's words. */
  catches: string[];
  incomplete: string[];
}> {
  const file = await readPlantFile(sources.plants, sources);
  const scale = Scale.parse(scoring.scale ?? {});
  const table = "manifest" in file ? undefined : file;
  // Where the scores were added to the plant file, or to a copy of it, the judge's errors are there too.
  const isApart = table && !(await isSameFile(path, sources.plants));
  const given =
    isApart && choices.scoreColumn === undefined
      ? gradedIds(table).map((id, at) => ({ ...table.plants[at]?.content, id }))
      : [];
  const rightSides =
    "manifest" in file
      ? rightSidesOf(file)
      : gradedIds(file).map(
          (id, at) => [id, file.plants[at]?.expectedVerdict ?? "reject"] as const,
        );
  const read = parseAnswers(
    await readResultsText(path),
    path,
    { scale, rightSides },
    choices,
    given,
  );
  const column = read.source?.column;
  if (table && column !== undefined) {
    if (isApart) {
      if (choices.scoreColumn === undefined) checkNotLabels(table, read);
    } else if (column === table.expectedColumn) {
      throw new ValidationError(
        `${path}, column ${quote(column)} cannot hold both the right verdicts and the grader's scores.`,
      );
    }
  }
  if (table) checkNoUnreadLabels(table, isApart ? undefined : column);
  const { results, incomplete } = read;
  const manifest = "manifest" in file ? file.manifest : await manifestOf(file, results, sources);
  checkNotTold(manifest, read, scale, path);
  const plan = { manifest, ...scoring, ...(table?.derived && { derived: true }) };
  const verdict = await classifyUnsealed<PlantsResult>(KINDS.plants, {
    plan,
    evidence: { results },
  });
  const kept = table ? keptOf(table, read) : [];
  const findings = table ? findingsOf(verdict.result, kept, read) : [];
  const stale = otherContentWarnings(
    read,
    kept.map(({ itemIds, content }) => [itemIds[0] as string, content]),
    path,
  );
  // A copy narrows the interval for nothing.
  const copies = scoring.rule?.minLowerBound ? byCopy(kept, [], fieldsOf(kept)) : [];
  const warnings = [...(table?.notes ?? []), ...read.warnings, ...stale, ...copies];
  const mayBeLabels = column !== undefined && column === table?.expectedColumn;
  if (mayBeLabels && choices.scoreColumn === undefined && verdict.result?.missed === 0)
    warnings.push(
      `The scores were read from ${quote(column)}, which in ${sources.plants} holds the right verdicts. Check that here it holds the grader's.`,
    );
  if (incomplete.length === 0)
    return {
      verdict,
      findings,
      warnings,
      incomplete,
      catches: describeCatches(verdict, kept, read),
    };
  // A miss still counts against the grader, but in a table any catch may be a placeholder.
  const caught = new Set(
    verdict.result?.plants.flatMap(({ id, outcome }) =>
      read.source && outcome === "caught" ? id : [],
    ),
  );
  const unsure = new Set(
    manifest.plants.flatMap(({ id, item }) => (caught.has(id) ? item.itemId : [])),
  );
  const { result } = await classifyUnsealed<PlantsResult>(KINDS.plants, {
    plan,
    evidence: { results: results.filter(({ itemId }) => !unsure.has(itemId)) },
  });
  const judgement = {
    outcome: verdict.outcome === "passed" ? "inconclusive" : verdict.outcome,
    reasons: [...incomplete, ...(verdict.outcome === "passed" ? [] : verdict.reasons)],
    result,
  };
  const summary = summarize(KINDS.plants, judgement);
  return {
    verdict: { ...verdict, ...judgement, summary },
    findings,
    warnings,
    incomplete,
    catches: [],
  };
}
