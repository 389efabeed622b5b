import { ValidationError } from "../../core/errors.ts";
import { nameSome, plural, quote } from "../../core/text/format.ts";
import { meansNoValue, plainText } from "../../runner/files/numbers.ts";
import {
  cellError,
  cellText,
  columnsNamed,
  ID_COLUMN,
  isBlank,
  type Row,
  readIds,
  requireColumn,
  type Table,
} from "../../runner/files/rows.ts";
import { SCORE_COLUMN, scoreReader } from "../../runner/files/scores.ts";
import { parseTable } from "../../runner/files/table.ts";
import { judgeChoices, parseJudgeOutput } from "../../runner/formats/judges/judge-output.ts";
import { idColumnOf } from "../../runner/plants/plant-file.ts";
import type { ItemScore, Scale } from "../../schemas/plants.ts";
import type { Values } from "../parsing/command.ts";
import type { RESULT_OPTIONS } from "./options.ts";

export type ResultChoices = Values<typeof RESULT_OPTIONS>;

export interface Results {
  results: ItemScore[];
  /** Why the grader's own log says that it did not finish. Such results must never pass. */
  incomplete: string[];
  /** Where the scores came from, if from a table. Its rows are in the order of `results`. */
  source?: { table: Table; idColumn: string; column: string };
  warnings: string[];
}

export interface Expected {
  scale: Scale;
  /** The handout's ids, where they are known. Any other is refused. */
  ids?: ReadonlySet<string>;
}

const FOREIGN = "Scores go under the ids of this run's handout, and each run has new ones.";

/** A file with no last line end is ordinary, but so is `0.95` cut short to `0`. */
function mayBeCut(table: Table, column: string): boolean {
  const texts = table.rows.map((row) => cellText(row.cells.get(column)).trim());
  const last = texts.pop() ?? "";
  const isLast = table.endsAbruptly === true && table.columns.at(-1) === column;
  const longer = (text: string): boolean => text.length > last.length;
  return isLast && /^\d*$/.test(last) && texts.length > 0 && texts.every(longer);
}

function warningsOn(table: Table, column: string, results: ItemScore[]): string[] {
  const idsWhere = (test: (row: Row, score: number | null) => boolean): string[] =>
    results.filter(({ score }, at) => test(table.rows[at] as Row, score)).map((r) => r.itemId);
  const worded = idsWhere((row, score) => score === null && !isBlank(row.cells.get(column)));
  const [errors] = columnsNamed(table, ["error"]);
  const errored = idsWhere((row, score) => {
    const error = plainText(errors && row.cells.get(errors));
    return score !== null && !meansNoValue(error) && error !== "false";
  });
  const others = columnsNamed(table, SCORE_COLUMN.names).filter((other) => other !== column);
  return [
    others.length > 0 &&
      `${table.name}: the scores were read from ${quote(column)}, not ${nameSome(others)}. --score-column changes that.`,
    worded.length > 0 &&
      `${table.name}: ${plural(worded.length, "row has", "rows have")} a word for "no answer" as the score, which counts as indecisive: ${nameSome(worded)}.`,
    errored.length > 0 &&
      `${table.name}: ${plural(errored.length, "row has", "rows have")} both a score and an error: ${nameSome(errored)}. A grader that broke must leave the score empty, or its 0 counts as a catch.`,
    mayBeCut(table, column) &&
      `${table.name}, line ${table.rows.at(-1)?.line}: the file stops without a line end, on a score shorter than the rest. Check that it was not cut short.`,
  ].filter((warning) => typeof warning === "string");
}

/** Reads a grader's output: a table of ids and scores, promptfoo results or an Inspect log. */
export function parseResults(
  text: string,
  name: string,
  { scale, ids: known }: Expected,
  choices: ResultChoices,
): Results {
  const log = parseJudgeOutput(text, name, { ...judgeChoices(choices), scale });
  if (log) {
    const foreign = known && log.results.find(({ itemId }) => !known.has(itemId));
    if (foreign) {
      const fault = `${name}: ${quote(foreign.itemId)} is not in the run. ${FOREIGN}`;
      throw new ValidationError(fault, "foreign_id");
    }
    return { results: log.results, incomplete: log.incomplete, warnings: log.notes };
  }

  const { "id-column": givenId, "score-column": givenScore } = choices;
  const table = parseTable(text, name, {
    headerNames: [...ID_COLUMN.names, ...SCORE_COLUMN.names, givenId, givenScore],
    valueColumn: givenScore ?? "score",
    ids: known,
  });
  if (table.columns.length === 0) return { results: [], incomplete: [], warnings: [] };
  const idColumn = idColumnOf(table, givenId);
  const column = requireColumn(table, SCORE_COLUMN, givenScore);
  const scoreAt = scoreReader(table, column, { scale, yesMeans: choices["yes-means"] });
  const results = readIds(table, idColumn).map((itemId, index) => {
    const row = table.rows[index] as Row;
    if (known && !known.has(itemId)) {
      throw cellError(table, row, idColumn, `${quote(itemId)} is not in the run. ${FOREIGN}`);
    }
    return { itemId, score: scoreAt(row) };
  });
  const warnings = warningsOn(table, column, results);
  return { results, incomplete: [], source: { table, idColumn, column }, warnings };
}
