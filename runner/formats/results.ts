import { option, ValidationError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import type { ItemScore, Scale } from "../../schemas/plants.ts";
import type { JudgeChoices } from "./eval-tools/choices.ts";
import { readJudgeOutput } from "./eval-tools/judge-output.ts";
import { FOREIGN_ID, parseScoreTable } from "./eval-tools/score-table.ts";
import { readReportText } from "./report-file.ts";
import type { Table } from "./tables/rows.ts";

/** Which of a file's columns or verdicts to read. */
export interface ResultChoices extends Omit<JudgeChoices, "scale" | "pairColumns"> {
  idColumn?: string | undefined;
  /** `result.score` names a member of the JSON object in `result`. */
  scoreColumn?: string | undefined;
}

export interface Expected {
  /** What the grader was given under each id. */
  given?: ReadonlyMap<string, Readonly<Record<string, unknown>>> | undefined;
  scale: Scale;
  /** The handout's ids, where they are known. Any other is refused. */
  ids?: ReadonlySet<string> | undefined;
  /** Reads a winner in place of a score: 0 for the first of these columns, 1 for the second. */
  pairColumns?: readonly [string, string] | undefined;
}

export interface Results {
  results: ItemScore[];
  /** With the choice `repeats`, the results of each epoch or repeat. The first is `results`. */
  repeats?: ItemScore[][] | undefined;
  /** The judge's words on each item, or the error that stopped it. */
  reasons: Map<string, string>;
  /** The text that the judge was given for each item, where the file holds it. */
  seen?: Map<string, string>;
  /** The rest of each result's row: its other columns, or a tool's variables and the judge's reply. */
  beside: Map<ItemScore, ReadonlyMap<string, unknown>>;
  /** Why the grader's own log says that it did not finish. Such results must never pass. */
  incomplete: string[];
  /** Where the scores came from, if from a table. Its rows are in the order of `results`. */
  source?: { table: Table; idColumn: string; column: string; unread: string[] };
  warnings: string[];
  /** The items whose scores count, though a warning says that their judge may have broken. */
  doubted?: ReadonlySet<string> | undefined;
}

/** Reads a grader's output: a table of ids and scores, or the results of an evaluation tool. */
export function parseResults(
  text: string,
  name: string,
  expected: Expected,
  choices: ResultChoices = {},
): Results {
  const { scale, ids, pairColumns } = expected;
  const log = readJudgeOutput(text, name, { ...choices, scale, pairColumns });
  if (!log) return parseScoreTable(text, name, expected, choices);
  const { results, repeats, reasons, seen, beside, incomplete, notes, doubted } = log;
  const foreign = ids && (repeats?.flat() ?? results).find(({ itemId }) => !ids.has(itemId));
  if (foreign) {
    throw new ValidationError(`${name}: ${quote(foreign.itemId)} ${FOREIGN_ID}`, "foreign_id");
  }
  if (choices.threshold !== undefined && log.format !== "inspect")
    notes.push(
      `${name} holds verdicts, made by the tool's own threshold, so ${option("threshold")} changes nothing.`,
    );
  return { results, repeats, reasons, seen, beside, incomplete, warnings: notes, doubted };
}

export { readReportText as readResultsText };

export async function readResults(
  path: string,
  expected: Expected,
  choices?: ResultChoices,
): Promise<Results> {
  return parseResults(await readReportText(path), path, expected, choices);
}
