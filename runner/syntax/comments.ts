// How comments are written, for the files that have no parser. A mark inside a string may be taken
// for a comment, which can only make a change look smaller than it is.

/** Without `close`, a comment runs to the end of its line. */
interface Marks {
  open: string;
  close?: string;
}

const [HASH, DASHES, SLASHES] = [{ open: "#" }, { open: "--" }, { open: "//" }];
const STARS = { open: "/*", close: "*/" };
const MARKUP = { open: "<!--", close: "-->" };

const BY_NAME: [RegExp, Marks[]][] = [
  [
    /\.(?:pyi?|rb|pl|(?:ba|z)?sh|ya?ml|toml|ini|cfg|conf|properties|tf)$|(?:^|\/)(?:Docker|Make)file$/,
    [HASH],
  ],
  [/\.(?:sql|lua)$/, [DASHES, STARS]],
  [
    /\.(?:vue|svelte|astro|html?|xml|svg|ejs|erb|hbs|handlebars|mustache|njk|j2|jinja2?|twig|liquid|tmpl|tpl)$/,
    [MARKUP, STARS, SLASHES],
  ],
  [/\.css$/, [STARS]],
  [
    /\.(?:[cm]?[jt]sx?|go|rs|java|kts?|scala|groovy|gradle|php|cs|swift|cc?|cpp|h|hpp|proto|scss|less|jsonc)$/,
    [SLASHES, STARS],
  ],
];

const marksOf = (path: string): Marks[] => BY_NAME.find(([name]) => name.test(path))?.[1] ?? [];

export const hasComments = (path: string): boolean => marksOf(path).length > 0;

export function asComments(path: string, lines: readonly string[]): string[] {
  const [{ open, close } = SLASHES as Marks] = marksOf(path);
  return lines.map((line) =>
    close ? `${open} ${line.replaceAll(close, "")} ${close}` : `${open} ${line}`,
  );
}

/** Lines just as they are, in forms that do nothing at the end of a file that has a parser. */
export function asIdleText(path: string, lines: readonly string[]): string {
  const text = lines.join("\n");
  if (path.endsWith(".py")) return `\nr'''\n${text.replaceAll("'''", '"""')}\n'''\n`;
  // Rust's comments nest.
  const closed = text.replaceAll("*/", "* /").replaceAll("/*", path.endsWith(".rs") ? "/ *" : "/*");
  // A string outlasts a test that strips the comments first.
  const string = /(?<!\.d)\.[cm]?[jt]sx?$/.test(path) && text.replace(/[`\\]|\$\{/g, "\\$&");
  return `\n/*\n${closed}\n*/\n${string ? `void \`\n${string}\n\`;\n` : ""}`;
}

const literally = (mark: string): string => mark.replaceAll("*", "\\*");

/** A text that two files share if they differ only in comments and blank lines. */
export function withoutComments(path: string, text: string): string {
  if (!hasComments(path)) return text;
  const comments = marksOf(path).map(({ open, close }) =>
    close ? `${literally(open)}[^]*?(?:${literally(close)}|$)` : `${open}(?!!).*`,
  );
  return text
    .replace(new RegExp(`(?<![^\\s>;{}])(?:${comments.join("|")})`, "g"), "")
    .split("\n")
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join("\n");
}
