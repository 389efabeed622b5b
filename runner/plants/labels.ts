import { ValidationError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { plainText } from "../files/numbers.ts";
import { columnKey, isRecord, type Table } from "../files/rows.ts";
import { holdsVerdicts, type IdentifiedTable, type PlantTable } from "./plant-file.ts";

const keys = (names: readonly (string | undefined)[]): Set<string> =>
  new Set(names.filter((name) => name !== undefined).map(columnKey));

/** Never handed out, from either file. */
const LABELS = keys([
  ...["item_id", "plant_id", "kind", "expected_verdict"],
  ...["score", "grade", "verdict", "label", "human_score"],
]);

/** A plant's annotations, unless the real items have them too. */
const NOTES = keys([
  ...["note", "notes", "why", "reason", "comment", "comments", "remarks"],
  ...["rating", "pass", "passed"],
]);

/** With only yes or no in it, such a column is the plants' answer key. */
const KEY_NAME =
  /^(?:(?:is|should(?:be)?|expect(?:ed)?)?(?:correct|valid|good|bad|wrong|pass|fail|accept|reject|plant)(?:ed)?|expect(?:ed)?|gold|(?:ground)?truth)$/;

function isAnswerKey(table: Table, column: string): boolean {
  if (!KEY_NAME.test(columnKey(column))) return false;
  const values = table.rows.map(({ cells }) => plainText(cells.get(column))).filter(Boolean);
  return (
    values.length > 0 && values.every((value) => /^(?:true|false|yes|no|y|n|0|1)$/.test(value))
  );
}

const PRIVATE_PREFIX = /^plant[\s_-]/i;

export interface ContentChoices {
  /** Columns to leave out of the handout. */
  omit?: readonly string[];
  /** Columns to hand out although they look like labels. */
  keep?: readonly string[];
}

/** agent-eval keeps a plant's label inside its `item`. */
const nestsLabel = (table: Table, column: string): boolean =>
  table.rows.some((row) => {
    const cell = row.cells.get(column);
    return (
      isRecord(cell) &&
      Object.keys(cell).some((key) => /^(?:humanscore|expectedverdict)$/.test(columnKey(key)))
    );
  });

/** Decides which columns the grader may see. `withheld` lists those left out on a guess. */
export function chooseContent(
  plants: PlantTable | undefined,
  items: IdentifiedTable | undefined,
  { omit = [], keep = [] }: ContentChoices,
): { isContent: (column: string) => boolean; withheld: string[] } {
  const tables = [items?.table, plants?.table].filter((table) => table !== undefined);
  const present = keys(tables.flatMap((table) => table.columns));
  const inItems = keys(items?.table.columns ?? []);
  const secret = keys(["id", items?.idColumn, plants?.idColumn, plants?.expectedColumn]);
  for (const name of [...omit, ...keep]) {
    if (!present.has(columnKey(name))) {
      throw new ValidationError(`There is no column ${quote(name)} to omit or keep.`);
    }
  }
  const forbidden = keep.find((name) => secret.has(columnKey(name)));
  if (forbidden !== undefined) {
    throw new ValidationError(`--keep ${quote(forbidden)} would show the grader the plants.`);
  }

  const kept = keys(keep);
  const hidden = new Set([...secret, ...keys(omit)]);
  const withheld: string[] = [];
  for (const table of tables) {
    for (const column of table.columns) {
      const key = columnKey(column);
      if (hidden.has(key) || kept.has(key)) continue;
      const isKind = key === columnKey(plants?.kindColumn ?? "kind");
      const onlyPlants = !inItems.has(key);
      const annotates = onlyPlants && (NOTES.has(key) || PRIVATE_PREFIX.test(column));
      if (isKind || LABELS.has(key) || annotates || nestsLabel(table, column)) {
        hidden.add(key);
        if (!(onlyPlants && (isKind || PRIVATE_PREFIX.test(column)))) withheld.push(column);
      } else if (onlyPlants && holdsVerdicts(table, column)) {
        throw new ValidationError(
          `${table.name}, column ${quote(column)}: it holds verdicts, which would tell the grader the answers. Name it with --expected-column if they are the right verdicts, --omit to leave it out, or --keep to hand it out.`,
        );
      } else if (onlyPlants && isAnswerKey(table, column)) {
        throw new ValidationError(
          `${table.name}, column ${quote(column)}: it looks like the right answers, which the grader must not see. If it is, name it expected_verdict and write accept or reject in it. Otherwise --omit leaves it out, and --keep hands it out.`,
        );
      }
    }
  }
  return { isContent: (column) => !hidden.has(columnKey(column)), withheld };
}
