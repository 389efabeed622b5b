import type { SgNode } from "@ast-grep/napi";
import { CatchproofError } from "../../core/errors.ts";

export type SyntaxNode = SgNode;
export type Language = "javascript" | "python" | "go" | "rust" | "java";

/** TypeScript is JavaScript to us, though it has grammars of its own. */
const GRAMMARS: [extension: RegExp, language: Language, grammar: string][] = [
  [/\.[cm]?jsx?$/, "javascript", "JavaScript"],
  [/\.[cm]?ts$/, "javascript", "TypeScript"],
  [/\.tsx$/, "javascript", "Tsx"],
  [/\.py$/, "python", "python"],
  [/\.go$/, "go", "go"],
  [/\.rs$/, "rust", "rust"],
  [/\.java$/, "java", "java"],
];

export const LANGUAGE_NAMES = "JavaScript, TypeScript, Python, Go, Rust and Java";

const grammarOf = (path: string) => GRAMMARS.find(([extension]) => extension.test(path));

export const languageOf = (path: string): Language | null => grammarOf(path)?.[1] ?? null;

async function loadParser(): Promise<typeof import("@ast-grep/napi")> {
  try {
    const parser = await import("@ast-grep/napi");
    const grammars = ["python", "go", "rust", "java"].map(async (name) => [
      name,
      (await import(`@ast-grep/lang-${name}`)).default,
    ]);
    // ast-grep allows one registration in a process, so it holds every grammar.
    parser.registerDynamicLanguage(Object.fromEntries(await Promise.all(grammars)));
    return parser;
  } catch (cause) {
    throw new CatchproofError(
      "no_parser",
      "Reading source code needs ast-grep, an optional dependency that is not installed. Install Catchproof again with `npm install --include=optional`.",
      { cause },
    );
  }
}

let parser: ReturnType<typeof loadParser> | undefined;

/** The syntax tree of a file for which `languageOf` gives a language. */
export async function parseSource(path: string, text: string): Promise<SyntaxNode> {
  const grammar = grammarOf(path)?.[2];
  if (!grammar) throw new CatchproofError("no_parser", `There is no parser for ${path}.`);
  parser ??= loadParser();
  return (await parser).parse(grammar, text).root();
}

/** How many places in a file do not parse. A token that is missing has no text. */
export async function syntaxErrorsIn(path: string, text: string): Promise<number> {
  const root = await parseSource(path, text);
  return root
    .findAll({ rule: { any: [{ kind: "ERROR" }, { regex: "^$" }] } })
    .filter((node) => node.parent() && kindOf(node) !== "string_content").length;
}

export const kindOf = (node: SyntaxNode | null | undefined): string => String(node?.kind() ?? "");

export const isComment = (node: SyntaxNode): boolean => kindOf(node).endsWith("comment");

export const isDocstring = (node: SyntaxNode): boolean =>
  kindOf(node) === "expression_statement" &&
  /^(?:string|concatenated_string)$/.test(kindOf(node.child(0))) &&
  !/^["']use /.test(node.text());

/** Lines count from 1. */
export const lineOf = (node: SyntaxNode): number => node.range().start.line + 1;

export const partsOf = (node: SyntaxNode | null | undefined): SyntaxNode[] =>
  node?.namedChildren().filter((child) => !isComment(child)) ?? [];

/** Visits a tree in source order. `visit` returns false to pass over a node's children. */
export function walk(root: SyntaxNode, visit: (node: SyntaxNode) => boolean): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node)) for (const child of node.children().reverse()) pending.push(child);
  }
}
