const indentOf = (line: string): number => line.search(/\S/);
/** A quoted title, or the name in a function's heading. */
const NAME = /(["'`])((?:\\.|(?!\1)[^\\\n])+)\1|\b(?:def|func|fn|void|fun) +(\w+)|\w!\((\w+)/g;

const OPENS_TEST = /^\s*(?:(?:test|it|describe|suite)\b[.(]|(?:async )?def test|class Test)/;

/** The first line after `start` that is no deeper. */
function blockEnd(lines: readonly string[], start: number): number {
  const depth = indentOf(lines[start] as string);
  let end = start + 1;
  while (end < lines.length && (indentOf(lines[end] as string) > depth || !lines[end]?.trim()))
    end++;
  return end;
}

/** The start of a test file, less the tests that end before its last line. */
export function withoutOtherTests(lines: readonly string[]): string {
  const kept: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const end = OPENS_TEST.test(line) ? blockEnd(lines, at) : lines.length;
    if (end < lines.length) at = end - 1;
    else kept.push(line);
  }
  return kept.join("\n");
}

const DEFINED =
  /^(?:(?:export|default|async) )*(?:(?:def|class|function|const|let|var) |(?:module\.)?exports\.)?([\w$]+)/;
const IS_IMPORT = /^(?:import|from) |^.*= require\(/;

/** Some code, with the imports of the helper files and those of their definitions that it leads to. */
export function withHelpers(code: string, helpers: readonly string[]): string {
  let unused = helpers.flatMap((text) => text.split(/\n(?=[\w$@])/));
  for (let text = code; ; ) {
    const words = new Set(text.match(/[\w$]+/g));
    const used = unused.filter(
      (block) => IS_IMPORT.test(block) || words.has(DEFINED.exec(block)?.[1] ?? ""),
    );
    if (used.length === 0) return text;
    unused = unused.filter((block) => !used.includes(block));
    text = [...used, text].join("\n");
  }
}

const OPENS_ONE_TEST =
  /^(\s*)(?:(?=(?:await )?(?:t\.)?(?:test|it)\b[.(])|((?:async )?def )(?=test))/;

/** A JavaScript or Python file in which the tests of these names, or around these lines, are not defined. */
export function switchedOff(
  text: string,
  places: readonly { name: string; line: number | undefined }[],
): string {
  const lines = text.split("\n");
  const starts = places.map(({ name, line }) =>
    lines.findLastIndex(
      (one, at) =>
        OPENS_ONE_TEST.test(one) &&
        (line === undefined ? definitionsOf([one])(name) !== "" : at < line),
    ),
  );
  const off = (_: string, indent: string, def?: string): string =>
    indent + (def ? `${def}_` : "0 && ");
  return lines
    .map((one, at) => (starts.includes(at) ? one.replace(OPENS_ONE_TEST, off) : one))
    .join("\n");
}

/** In Python, a second test of one name takes the place of the first. */
export function hiddenTests(text: string): string[] {
  const lines = text.matchAll(/^(?:class (\w+)|( {4}|\t)?(?:async )?def (test\w*))/gm);
  let owner = "";
  const names = [...lines].flatMap(([, opened, indent, name]) => {
    owner = opened ?? owner;
    return name ? `${indent ? `${owner}.` : ""}${name}` : [];
  });
  return names.filter((name, at) => names.indexOf(name) < at);
}

/**
 * Finds a test's own lines in some files, by the name that a report gives it. Reports seldom say
 * where a test is, so this goes by indentation. A test whose name is computed has none.
 */
export function blocksOf(texts: readonly string[]): (name: string) => string[][] {
  const places = new Map<string, [lines: string[], index: number][]>();
  for (const lines of texts.map((text) => text.split("\n"))) {
    for (const [index, line] of lines.entries()) {
      // Only a line's first name can be a test's title.
      const [, , title, ...others] = line.slice(0, 500).matchAll(NAME).next().value ?? [];
      const name = title?.replace(/\\(.)/g, "$1") ?? others.find(Boolean);
      if (name) places.set(name, [...(places.get(name) ?? []).slice(-20), [lines, index]]);
    }
  }
  return (name) => {
    const found = places.get(name) ?? places.get(name.replace(/^.*(?:::| › )|\(\)$/g, "")) ?? [];
    return found.map(([lines, index]) => lines.slice(index, blockEnd(lines, index)));
  };
}

const inOneLine = (lines: readonly string[]): string => lines.join(" ").replace(/\s+/g, " ").trim();

/** Finds a test's text by its name, whatever its layout. */
export function definitionsOf(texts: readonly string[]): (name: string) => string {
  const blocks = blocksOf(texts);
  return (name) => blocks(name).map(inOneLine).join("\n");
}
