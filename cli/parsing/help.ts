import { readFileSync } from "node:fs";
import type { Command, Option } from "./command.ts";
import { COMMAND_GROUPS } from "./commands.ts";

const WIDTH = 96;

/** A file of the installed package. This module runs from `dist/cli/parsing`. */
export const packageFile = (path: string): URL => new URL(`../../../${path}`, import.meta.url);

export const version = (): string =>
  JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;

function wrap(text: string, indent: number): string {
  const line = new RegExp(`(?=.{${WIDTH - indent + 1}})(.{1,${WIDTH - indent}}) `, "g");
  return text.replace(line, "$1\n").replaceAll("\n", `\n${" ".repeat(indent)}`);
}

function columns(rows: readonly (readonly [string, string])[], least = 0): string {
  const width = Math.max(least, ...rows.map(([left]) => left.length)) + 2;
  return rows.map(([left, right]) => `  ${left.padEnd(width)}${wrap(right, width + 2)}`).join("\n");
}

export function overview(): string {
  const groups = Object.entries(COMMAND_GROUPS).map(
    ([title, commands]) => `${title}\n${columns(Object.entries(commands), 10)}`,
  );
  return [
    "Catchproof: would this checker have noticed a wrong answer, and can a stranger confirm it?",
    "Usage: catchproof COMMAND [options]",
    ...groups,
    "Exit codes: 0 passed or measured, 1 failed, 2 inconclusive, 3 could not run, 130 interrupted.\nEvery command takes --json and --help. New here? Run: catchproof demo",
  ].join("\n\n");
}

export function describeOption(
  name: string,
  { type, value, help, choices }: Option,
): [string, string] {
  const placeholder =
    value ?? choices?.join("|") ?? (type === "number" || type === "integer" ? "N" : "TEXT");
  return [type === "boolean" ? `--${name}` : `--${name} ${placeholder}`, help];
}

export const usageLine = (name: string, { usage }: Command): string =>
  `Usage: catchproof ${name} ${usage}`.trimEnd();

export function commandHelp(name: string, command: Command): string {
  const options = Object.entries(command.options).map(([flag, option]) =>
    describeOption(flag, option),
  );
  const examples = command.examples
    ?.map((example) => `  ${example.replaceAll("\n", "\n  ")}`)
    .join("\n");
  return [
    usageLine(name, command),
    wrap(command.description, 0),
    `Options\n${columns([...options, ["--json", "Print one JSON document"]])}`,
    ...(examples ? [`Examples\n${examples}`] : []),
  ].join("\n\n");
}

export function groupHelp(name: string, commands: Record<string, Command>): string {
  const rows = Object.entries(commands).map(
    ([sub, { description }]) => [sub, description.split(/(?<=\.)\s/)[0] ?? ""] as const,
  );
  return `Usage: catchproof ${name} COMMAND [options]\n\n${columns(rows)}\n\nFor one of them: catchproof ${name} COMMAND --help`;
}
