/** One line of a source file, rewritten. */
export interface LineMutant {
  line: number;
  /** The whole file, mutated. */
  content: string;
  description: string;
}

const HASH_COMMENTS = /\.(?:py|rb)$/;
const SLASH_COMMENTS = /\.(?:[cm]?[jt]sx?|java|kt|scala|groovy|go|rs|cs|swift|php|cc?|cpp|h|hpp)$/;

export const isSourceFile = (path: string): boolean =>
  HASH_COMMENTS.test(path) || SLASH_COMMENTS.test(path);

const STRINGS = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/;
const NOT_CODE = {
  hash: new RegExp(`${STRINGS.source}|#.*`, "g"),
  slash: new RegExp(`${STRINGS.source}|//.*|/\\*[\\s\\S]*?\\*/`, "g"),
};

/** Blanks strings and comments, keeping every other character in its place. */
export function codeOnly(path: string, source: string): string {
  const pattern = HASH_COMMENTS.test(path) ? NOT_CODE.hash : NOT_CODE.slash;
  return source.replace(pattern, (text) => text.replace(/[^\n]/g, "\0"));
}

const SWAPS = new Map(
  [
    ["===", "!=="],
    ["==", "!="],
    ["<", "<="],
    [">", ">="],
    ["&&", "||"],
    ["and", "or"],
    ["+", "-"],
    ["*", "/"],
    ["+=", "-="],
    ["true", "false"],
    ["True", "False"],
    ["min", "max"],
  ].flatMap(([a = "", b = ""]): [string, string][] => [
    [a, b],
    [b, a],
  ]),
);

const TARGETS = new RegExp(
  [
    // Spaces tell an operator from a type's brackets, a pointer or a sign.
    /(?<= )(?:[<>]=?|[-+*/]|[-+]=|and|or)(?=\s)/,
    /[=!]==?|&&|\|\|/,
    /\b(?:[tT]rue|[fF]alse)\b|\b(?:min|max)(?=\()/,
    /(?<![\w.])(?:0|[1-9]\d{0,8})(?![\w.])/,
    /\bnot |(?<=[\s(])!(?=[\w(])/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

/** A swap, a number off by one, or a negation dropped. */
const replacementOf = (token: string): string =>
  SWAPS.get(token) ?? (/^\d/.test(token) ? String(Number(token) + 1) : "");

/** Each line's first mutant, then each one's second, so that a small budget is spread over the fix. */
export function interleave<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const ranked = lists.flatMap((list) => list.map((item, rank) => ({ item, rank })));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

export function mutantsOf(
  path: string,
  source: string,
  changed: readonly number[],
  most: number,
): LineMutant[] {
  const lines = source.split("\n");
  const code = codeOnly(path, source).split("\n");
  const targets = changed.map((line) =>
    [...(code[line - 1] ?? "").matchAll(TARGETS)].map(({ 0: token, index }) => ({
      line,
      token,
      index,
    })),
  );
  return interleave(targets)
    .slice(0, most)
    .map(({ line, token, index }) => {
      const text = lines[line - 1] as string;
      const replacement = replacementOf(token);
      const mutated = text.slice(0, index) + replacement + text.slice(index + token.length);
      const change = replacement ? `${token} to ${replacement}` : `drop ${token.trim()}`;
      const content = lines.with(line - 1, mutated).join("\n");
      return { line, content, description: `${path}:${line}:${index + 1} ${change}` };
    });
}
