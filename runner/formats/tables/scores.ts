import { option } from "../../../core/errors.ts";
import { scoreOfVerdict } from "../../../core/kinds/plants/scale.ts";
import { quote } from "../../../core/text/format.ts";
import { bareWord, verdictNamed, winnerNamed } from "../../../core/text/words.ts";
import type { ExpectedVerdict, Scale } from "../../../schemas/plants.ts";
import { fromPercent, meansNoValue, plainText, quantityReader } from "./numbers.ts";
import { type ColumnSpec, cellError, cellText, type Row, type Table } from "./rows.ts";

export const MOST_COLUMNS = ["max_score", "max_points", "out_of"];

export const SCORE_COLUMN: ColumnSpec = {
  names: ["score", "grade", "verdict", "rating", "result", "pass", "passed"],
  option: "scoreColumn",
};

const YES = /^(?:yes|y|true)$/;
const NO = /^(?:no|n|false)$/;
export const ABSTAIN =
  /^(?:abstain(?:ed)?|indecisive|inconclusive|undecided|undetermined|unknown|unsure|uncertain|unclear|skip(?:ped)?|error|timeout)$/;

/** Words that a broken grader also writes. Each is a verdict only among the words that go with it. */
const TWO_FACED = new Map([
  ["failed", /^(?:pass(?:ed)?|ok|fail(?:ed)?)$/],
  ["invalid", /^(?:valid|ok|invalid)$/],
]);

const meansNoAnswer = (word: string): boolean => meansNoValue(word) || ABSTAIN.test(word);

const wordOf = (value: unknown): string => bareWord(plainText(value));

export const verdictOfWord = (value: unknown): ExpectedVerdict | undefined =>
  verdictNamed(cellText(value));

/** Which of two columns a cell prefers. Null is a tie or no answer; undefined is anything else. */
export function winnerOf(
  value: unknown,
  columns: readonly [string, string],
): 0 | 1 | null | undefined {
  const winner = winnerNamed(cellText(value), columns);
  return winner === undefined && meansNoAnswer(wordOf(value)) ? null : winner;
}

export function winnerReader(
  table: Table,
  column: string,
  columns: readonly [string, string],
): (row: Row) => number | null {
  return (row) => {
    const cell = row.cells.get(column);
    const winner = winnerOf(cell, columns);
    if (winner !== undefined) return winner;
    const fault = `${quote(cellText(cell))} names no winner. Write A or 1 for ${quote(columns[0])}, B or 2 for ${quote(columns[1])}, or tie.`;
    throw cellError(table, row, column, fault);
  };
}

export interface ScoreSettings {
  scale: Scale;
  /** What `yes` and `true` mean. Default: accept, unless high scores reject. */
  yesMeans?: ExpectedVerdict | undefined;
}

/** Reads a column's cells as scores on the scale. Null means that the grader gave no answer. */
export function scoreReader(
  table: Table,
  column: string,
  { scale, yesMeans }: ScoreSettings,
): (row: Row) => number | null {
  const quantityAt = quantityReader(table, column);
  const range = `${scale.min}..${scale.max}`;
  const strangers = new Map<string, Row | undefined>();
  /** A row whose score is of another sort than this word. */
  const strangerTo = (word: string): Row | undefined => {
    const fellows = TWO_FACED.get(word);
    if (fellows && !strangers.has(word)) {
      const isStranger = ({ cells }: Row): boolean => {
        const other = wordOf(cells.get(column));
        return !fellows.test(other) && !meansNoAnswer(other);
      };
      strangers.set(word, table.rows.find(isStranger));
    }
    return strangers.get(word);
  };

  return (row) => {
    const cell = row.cells.get(column);
    const refuse = (fault: string): never => {
      throw cellError(table, row, column, `${quote(cellText(cell))} ${fault}`);
    };
    const quantity = quantityAt(row);
    if (quantity) {
      const { value, percent } = quantity;
      if (percent && scale.min !== 0) {
        refuse(`has no one meaning on the scale ${range}. Write the score itself.`);
      }
      let score = value;
      if (percent) score = scale.max === 100 ? value : fromPercent(value * scale.max);
      if (score >= scale.min && score <= scale.max) return score;
      refuse(
        `is outside the scale ${range}. If it is an error code, leave the cell empty; another scale is declared when sealing, with ${option("scale")}.`,
      );
    }
    const word = wordOf(cell);
    if (meansNoAnswer(word)) return null;
    const stranger = strangerTo(word);
    if (stranger) {
      refuse(
        `may be a rejection, or a grader that broke, since line ${stranger.line} has ${quote(cellText(stranger.cells.get(column)))}. Write reject, or leave it empty if the grader gave no answer.`,
      );
    }
    const verdict = verdictOfWord(word);
    if (verdict) return scoreOfVerdict(verdict === "accept", scale);
    if (!YES.test(word) && !NO.test(word)) {
      refuse(
        `is not a score. Use a number in ${range}, a percentage or a word such as pass or fail, or leave it empty if the grader gave no answer.`,
      );
    }
    if (scale.highRejects && yesMeans === undefined) {
      refuse(
        `could accept or reject, since high scores mean bad. Say which with ${option("yesMeans")}.`,
      );
    }
    return scoreOfVerdict(YES.test(word) === (yesMeans !== "reject"), scale);
  };
}
