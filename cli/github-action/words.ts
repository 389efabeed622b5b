import { parse } from "shell-quote";
import { variable } from "../../runner/project/config.ts";
import { UsageError } from "../parsing/command.ts";

/** The Action's `run` input as arguments. A variable's value stays within its one word. */
export function wordsOf(input: string): string[] {
  const words = parse(input.replaceAll("\\\n", " "), (name) => variable(name) ?? "").map((word) => {
    if (typeof word === "string") return word;
    if ("pattern" in word) return word.pattern;
    const sign = "op" in word ? word.op : "#";
    throw new UsageError(
      `No shell runs this command, so ${sign} has no meaning in it. Put it in quotes if it is text.`,
    );
  });
  return words[0] === "catchproof" ? words.slice(1) : words;
}
