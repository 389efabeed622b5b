import { runAsCommand } from "./run-as-command.mjs";

/** Accepts any answer that is well-formed. It never looks at the order. */
export function grade(item) {
  return /Your total is \d+\.\d\d\.$/.test(item.answer) ? 1 : 0;
}

export const explain = (item) =>
  grade(item) ? "The answer states a total, in the expected form." : "The answer states no total.";

await runAsCommand(import.meta.url, grade);
