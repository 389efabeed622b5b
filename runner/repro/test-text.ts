const indentOf = (line: string): number => line.search(/\S/);
/** A quoted title, or the name in a function's heading. */
const NAME = /(["'`])((?:\\.|(?!\1).)+)\1|\b(?:def|func|fn|void|fun) +(\w+)|\w!\((\w+)/g;

/** A line with the deeper lines under it. */
function blockAt(lines: readonly string[], start: number): string {
  const depth = indentOf(lines[start] as string);
  let end = start + 1;
  while (end < lines.length && (indentOf(lines[end] as string) > depth || !lines[end]?.trim()))
    end++;
  return lines.slice(start, end).join(" ").replace(/\s+/g, " ").trim();
}

/**
 * Finds a test's own text in some files, by the name that a report gives it. Reports seldom say
 * where a test is, so this goes by indentation. A test whose name is computed has no text.
 */
export function definitionsOf(texts: readonly string[]): (name: string) => string {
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
    return found.map(([lines, index]) => blockAt(lines, index)).join("\n");
  };
}
