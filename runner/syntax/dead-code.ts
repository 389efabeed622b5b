import { isDocstring, kindOf, languageOf, parseSource, partsOf, type SyntaxNode } from "./parse.ts";

// Python comes with a parser, so its tests can search a syntax tree, where comments leave no trace.
// Code that never runs does. In the other languages it would often fail to compile.

const definedBy = (node: SyntaxNode): SyntaxNode => node.field("definition") ?? node;

/** The statements of a module and of its classes, each with its name if it is a function. */
function statementsIn(scope: SyntaxNode | null, prefix = ""): [name: string | null, SyntaxNode][] {
  return partsOf(scope).flatMap((node) => {
    const defined = definedBy(node);
    const name = `${prefix}.${defined.field("name")?.text()}`;
    if (kindOf(defined) === "class_definition") return statementsIn(defined.field("body"), name);
    return [[kindOf(defined) === "function_definition" ? name : null, node]];
  });
}

/** Each statement gets a function of its own, so that it binds no name. */
function neverRun(statements: readonly SyntaxNode[], source: string, indent: string): string[] {
  const lines = source.split("\n");
  const copies = statements.flatMap((node) => {
    const { start } = node.range();
    const margin = /^[ \t]*/.exec(lines[start.line] ?? "")?.[0];
    return [" def _unused():", ...`${margin}${node.text()}`.split("\n").map((line) => `  ${line}`)];
  });
  return ["if False:", " pass", ...copies].map((line) => indent + line);
}

/**
 * Gives each function of a Python file its version in `other` as dead code, where they differ.
 * Whatever else only `other` has goes at the end. Any other file comes back as it is.
 */
export async function withDeadCode(path: string, content: Buffer, other: string): Promise<Buffer> {
  const text = content.toString();
  if (languageOf(path) !== "python" || !content.equals(Buffer.from(text))) return content;
  // The parser is an optional dependency.
  const tree = await parseSource(path, text).catch(() => null);
  if (!tree) return content;
  const [own, theirs] = [statementsIn(tree), statementsIn(await parseSource(path, other))];
  const [ownTexts, theirTexts] = [own, theirs].map(
    (statements) => new Set(statements.map(([, node]) => node.text())),
  );
  const missing = theirs.filter(
    ([, node]) =>
      !ownTexts?.has(node.text()) && !/^from\s+(?:__future__|\S+\s+import\s*\*)/.test(node.text()),
  );
  const lines = text.split("\n");
  for (const [name, node] of own.toReversed()) {
    if (name === null || theirTexts?.has(node.text())) continue;
    const first = partsOf(definedBy(node).field("body")).find((part) => !isDocstring(part));
    const start = first?.range().start;
    const indent = start && lines[start.line]?.slice(0, start.column);
    // A body on the line of its `def` has no room.
    if (!indent || indent.trim()) continue;
    const versions = missing.filter(([theirName]) => theirName === name).map(([, one]) => one);
    const dead = neverRun(versions, other, indent);
    lines.splice(node.range().end.line + 1, 0, ...dead);
    lines.splice(start.line, 0, ...dead);
  }
  const rest = missing.map(([, node]) => node);
  return Buffer.from([...lines, ...neverRun(rest, other, ""), ""].join("\n"));
}
