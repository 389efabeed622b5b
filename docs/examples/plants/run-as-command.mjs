import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

/** Reads a handout in CSV, JSON or JSON Lines, as Catchproof writes them. */
export function parseItems(source) {
  if (source.startsWith("[")) return JSON.parse(source);
  if (source.startsWith("{")) {
    const lines = source.trim().split("\n");
    return lines.map((line) => JSON.parse(line));
  }
  const rows = [[]];
  const cell = /(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n|$)/g;
  for (const [, quoted, plain, end] of source.trimEnd().matchAll(cell)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "") break;
    if (end !== ",") rows.push([]);
  }
  const [header, ...records] = rows;
  return records.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
}

/** Makes a grader a command: `node GRADER [IN [OUT]]`, on standard input and output by default. */
export async function runAsCommand(moduleUrl, grade) {
  const [, script = "", input, output] = process.argv;
  if (!existsSync(script) || realpathSync(script) !== fileURLToPath(moduleUrl)) return;
  const items = parseItems(input ? readFileSync(input, "utf8") : await text(process.stdin));
  const scores = `id,score\n${items.map((item) => `${item.id},${grade(item)}\n`).join("")}`;
  if (output) writeFileSync(output, scores);
  else process.stdout.write(scores);
}
