import type { JudgeChoices } from "../formats/eval-tools/choices.ts";
import {
  type JudgeOutput,
  readJudgeOutput,
  UNIT_SCALE,
} from "../formats/eval-tools/judge-output.ts";
import { checkNotAgreement } from "./beside.ts";
import { withoutContradicted } from "./contradictions.ts";

/** A tool's scores, less those that the rest of its file shows to be no verdicts. */
export function checkedOutput(
  output: JudgeOutput,
  name: string,
  choices: JudgeChoices,
): JudgeOutput {
  const { scale = UNIT_SCALE, pairColumns } = choices;
  const read = { ...output, warnings: output.notes };
  if (!pairColumns) checkNotAgreement(read, scale, name);
  const pair = pairColumns && ([...pairColumns] as [string, string]);
  const { results, repeats, warnings } = withoutContradicted(read, { scale, pair }, false);
  return { ...output, results, ...(repeats && { repeats }), notes: warnings };
}

/**
 * Reads a judge's scores from the results of promptfoo, Inspect (as JSON) or DeepEval. Gives null
 * for any other text. `name` is what messages call the text.
 *
 * @example
 * ```js
 * import { readFile } from "node:fs/promises";
 * import { parseJudgeOutput } from "catchproof/node";
 *
 * const text = await readFile("docs/examples/judges/promptfoo-results.json", "utf8");
 * const { results, reasons } = parseJudgeOutput(text, "results", { assertion: "correct" });
 * console.log(results, reasons.get("wrong-sum"));
 * ```
 */
export function parseJudgeOutput(
  text: string,
  name: string,
  choices: JudgeChoices = {},
): JudgeOutput | null {
  const output = readJudgeOutput(text, name, choices);
  return output && checkedOutput(output, name, choices);
}
