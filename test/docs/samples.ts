import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/cli.ts";

const markdownIn = (folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name));

export const PAGES = [
  ...markdownIn("."),
  ...["docs", "docs/guides", "docs/reference"].flatMap(markdownIn),
];

export const readPage = (page) => readFileSync(join(ROOT, page), "utf8");

const FENCE = /^( *)(`{3,})(.*)\n([\s\S]*?)^\1\2$/gm;

export const proseOf = (markdown) => markdown.replace(FENCE, "");

/** The fenced blocks of a page, in order. */
export const blocksOf = (markdown) =>
  [...markdown.matchAll(FENCE)].map(({ 1: indent, 3: info, 4: body, index }) => ({
    line: markdown.slice(0, index).split("\n").length,
    info: info.trim(),
    code: body.replace(new RegExp(`^${indent}`, "gm"), "").trimEnd(),
  }));

/** Output, file contents and synopses. A block in any other language is code, and must run. */
const SHOWN = /^(text|json|jsonl|csv|tsv|toml|yaml|xml|markdown|md|diff|http)$/;

const PRELUDE = `set -eo pipefail
trap 'status=$?; kill -- $(jobs -p) $server_groups 2>/dev/null || true; wait; exit $status' EXIT
exited() { [ "$1" = "$2" ] || { echo "It exited with $1, and the page says $2." >&2; exit 1; }; }
# Leaves a server running until the page ends, as another terminal would, with its URL in SERVED.
serving() {
  local log=$(mktemp)
  setsid "$@" >"$log" 2>&1 &
  server_groups+=" -$!"
  until SERVED=$(grep -oP 'serving at \\K\\S+' "$log"); do
    kill -0 $! || { cat "$log" >&2; exit 1; }
    sleep 0.2
  done
}`;

function shellOf({ info, code, line }, variables) {
  const [, language, exit] = /^(\S*)(?: exit=(\d+))?$/.exec(info) ?? [];
  const script = (interpreter, file) =>
    `cat >${file} <<'END_OF_SAMPLE'\n${code}\nEND_OF_SAMPLE\n${variables} ${interpreter} ${file}`;
  const text = {
    sh: code,
    js: script("node", `sample-${line}.mjs`),
    python: script("/usr/bin/python3", `sample-${line}.py`),
  }[language];
  if (text === undefined) throw new Error(`Line ${line}: no way to run a block marked "${info}".`);
  return (exit ? `${text} # exit ${exit}` : text).replace(
    / +# exit (\d+)\b.*$/gm,
    " && exited 0 $1 || exited $? $1",
  );
}

/** One bash script that runs a page's samples in order. `variables` are set for its programs. */
export const scriptOf = (blocks, variables = "") =>
  [
    PRELUDE,
    ...blocks
      .filter(({ info }) => !SHOWN.test(info))
      .map((block) => `echo "--- line ${block.line}" >&2\n${shellOf(block, variables)}`),
  ].join("\n");
