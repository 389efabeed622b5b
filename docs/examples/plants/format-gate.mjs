import { runAsCommand } from "./run-as-command.mjs";

/** Accepts any answer that is well-formed. It never looks at the order. */
export function grade(item) {
  return /Your total is \d+\.\d\d\.$/.test(item.answer) ? 1 : 0;
}

await runAsCommand(import.meta.url, grade);
