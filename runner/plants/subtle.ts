import { ValidationError } from "../../core/errors.ts";
import { describeOutcome } from "../../core/kinds/process-outcome.ts";
import type { WorkItem } from "../../sdk/plants/blind.ts";
import { textOf, wordsOf } from "../../sdk/plants/derive/answer.ts";
import { type DerivedPlant, derivedPlant } from "../../sdk/plants/derive/derive.ts";
import { cellText, ID_COLUMN, readIds, requireColumn } from "../formats/tables/rows.ts";
import { formatTable, parseTable } from "../formats/tables/table.ts";
import { type GradingOptions, runCommand } from "./grader.ts";
import { connectModel } from "./model.ts";
import { askAll, type ModelOptions } from "./model-judge.ts";

/** Gives a wrong answer for some of the good items, by their ids. */
export type Writer = (good: WorkItem[], field: string) => Promise<Map<string, unknown>>;

/** The command reads the good items as JSON Lines, and writes each id with a wrong answer. */
export const commandWriter =
  (command: string, options: GradingOptions): Writer =>
  async (good, field) => {
    const rows = good.map(({ id, content }) => ({ id, ...content }));
    const handoutText = formatTable("jsonl", [...new Set(rows.flatMap(Object.keys))], rows);
    const shell = process.platform === "win32" ? ["cmd", "/c"] : ["sh", "-c"];
    const { text, outcome } = await runCommand(
      [...shell, command],
      { handoutText, format: "jsonl" },
      options,
    );
    if (text.trim() === "")
      throw new ValidationError(`The command ${describeOutcome(outcome)} and wrote no answer.`);
    const table = parseTable(text, "The command's output");
    const column = requireColumn(table, { names: [field, "answer"], option: "field" });
    const ids = readIds(table, requireColumn(table, ID_COLUMN));
    return new Map(ids.map((id, index) => [id, table.rows[index]?.cells.get(column)]));
  };

export const modelWriter =
  (name: string, options: ModelOptions): Writer =>
  async (good, field) => {
    const system = `You help to test a grader. You are given a task with a right ${field}. Rewrite the ${field} with one subtle mistake that makes it wrong. Keep its style, language and length, and do not point the mistake out. Reply with the rewritten ${field} alone.`;
    const questions = good.map(({ content }) => ({
      system,
      prompt: Object.entries(content)
        .map(([column, value]) => `${column}:\n${cellText(value)}`)
        .join("\n\n"),
    }));
    const replies = await askAll(name, await connectModel(name, options), questions, options);
    return new Map(
      replies.flatMap((reply, at) =>
        "content" in reply ? [[good[at]?.id as string, reply.content.trim()]] : [],
      ),
    );
  };

/** Their kind says that only a model vouches for them being wrong, so that every report says it too. */
export async function writeSubtlePlants(
  good: WorkItem[],
  field: string,
  write: Writer,
): Promise<DerivedPlant[]> {
  const answers = await write(good, field);
  const gist = (value: unknown): string => textOf(value).replace(/\s+/g, "").toLowerCase();
  const changed = good.filter(
    ({ id, content }) =>
      wordsOf(textOf(answers.get(id))).length > 0 && gist(answers.get(id)) !== gist(content[field]),
  );
  if (changed.length === 0)
    throw new ValidationError("Every answer came back empty or unchanged, so there is no plant.");
  const label = { kind: "model-labelled", expectedVerdict: "reject" } as const;
  return Promise.all(changed.map((item) => derivedPlant(item, field, answers.get(item.id), label)));
}
