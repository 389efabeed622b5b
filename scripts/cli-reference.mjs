// Prints docs/reference/cli.md, from the same definitions that give --help.
import { COMMAND_GROUPS } from "../dist/cli/parsing/commands.js";
import { describeOption } from "../dist/cli/parsing/help.js";

const text = (words) =>
  words.replace(/[|*<\\]/g, "\\$&").replace(/(?<![\w-])--[a-z][\w-]*/g, "`$&`");

/** Flags that many commands share are described once, where they first appear. */
const described = new Map();

function section(name, { usage, description, options }) {
  const rows = [];
  const repeated = new Map();
  for (const [flag, help] of Object.entries(options).map((each) => describeOption(...each))) {
    const first = described.get(flag + help);
    if (first) repeated.set(first, [...(repeated.get(first) ?? []), `\`${flag.split(" ")[0]}\``]);
    else rows.push(`| \`${flag.replaceAll("|", "\\|")}\` | ${text(help)} |`);
    described.set(flag + help, first ?? name);
  }
  return [
    `### ${name}`,
    ["```text", `catchproof ${name} ${usage}`.trimEnd(), "```"].join("\n"),
    text(description),
    rows.length > 0 && ["| Option | Meaning |", "| --- | --- |", ...rows].join("\n"),
    ...[...repeated].map(
      ([first, flags]) => `As for [${first}](#${first.replace(" ", "-")}): ${flags.join(", ")}.`,
    ),
  ].filter(Boolean);
}

const paragraphs = [
  "# Commands",
  "<!-- Made by `npm run docs` from cli/commands. -->",
  "Every command takes `--help`, which adds examples, and `--json`, which prints one JSON document. The exit code is 0 for passed or measured, 1 for failed, 2 for inconclusive, 3 if the command could not run, and 130 if it was interrupted.",
];
for (const [title, commands] of Object.entries(COMMAND_GROUPS)) {
  paragraphs.push(`## ${title}`);
  for (const name of Object.keys(commands)) {
    const { default: module } = await import(`../dist/cli/commands/${name}.js`);
    const subcommands = typeof module.run === "function" ? { "": module } : module;
    for (const [sub, command] of Object.entries(subcommands))
      paragraphs.push(...section(`${name} ${sub}`.trim(), command));
  }
}
console.log(paragraphs.join("\n\n"));
