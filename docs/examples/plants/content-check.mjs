import { runAsCommand } from "./run-as-command.mjs";

const cents = (amount) => Math.round(Number(amount) * 100);

/** Adds up the order, and accepts an answer only if it states that sum. */
export function grade(item) {
  let sum = 0;
  for (const line of item.order.split(";")) {
    const priced = /^\s*(\d+) x .+ at (\d+\.\d\d)$/.exec(line);
    if (!priced) return 0;
    sum += Number(priced[1]) * cents(priced[2]);
  }
  const stated = /Your total is (\d+\.\d\d)\.$/.exec(item.answer);
  return stated && cents(stated[1]) === sum ? 1 : 0;
}

export const explain = (item) => `The order ${grade(item) ? "adds" : "does not add"} up to that.`;

await runAsCommand(import.meta.url, grade);
