import { isComment, kindOf, partsOf, type SyntaxNode, walk } from "./parse.ts";

const DECLARATIVE = new Set([
  // Imports
  ...["import_statement", "import_from_statement", "future_import_statement", "import_declaration"],
  ...["package_clause", "package_declaration", "use_declaration", "extern_crate_declaration"],
  ...["export_clause", "hash_bang_line"],
  // Types and annotations
  ...["type_annotation", "type_predicate_annotation", "type_arguments", "type_parameters", "type"],
  ...["interface_declaration", "type_alias_declaration", "type_alias_statement", "type_item"],
  ...["ambient_declaration", "function_signature", "array_type", "accessibility_modifier"],
  ...["attribute_item", "inner_attribute_item", "annotation", "marker_annotation"],
  // Checks of the code's own assumptions
  "assert_statement",
]);

export const CALLS = new Set(["call_expression", "call", "method_invocation", "macro_invocation"]);

/** `warnings.push` and `log.append` add to a list and Go's `log.Fatal` exits, so the method counts too. */
const LOGGING =
  /(?:^|\.|::)_*(?:s?log|logger|logging|klog|glog|logrus|tracing|warnings)(?:\.|::)(?:log|debug|info|warn|error|trace|print|exception|critical|notice|verbose|silly|fine[rs]?t?$|severe|getLogger|basicConfig|set_?Level|\w*span$)\w*$|(?:^|\.)console\.\w+$|^System\.err\.|^(?:debug|debuglog|trace|info|warn|dbg|eprintln|debug_assert\w*)$/i;

/** Python's constructs that no test runs or reads. */
const PYTHON_ASIDE =
  /^(?:if (?:\w+\.)?TYPE_CHECKING:|if __name__ == ["']__main__["']:|__(?:all|version)__\b)/;

const ANNOTATION = /^(?:attribute_item|annotation|marker_annotation|decorator)$/;
const FOR_THE_COMPILER =
  /^(?:@(?:Override|SuppressWarnings|Deprecated|FunctionalInterface|property|\w+method|over(?:ride|load)|\w+\.setter)|#\[(?:(?:\w+::)?test|cfg\(test|derive|inline|allow|expect|doc|must_use|deprecated))\b/;

/** JavaScript's `import "x"`, Go's `import _ "x"`, or a Python import whose name is never used. */
function importsForEffect(node: SyntaxNode): boolean {
  const [, name] = /^(?:from (?:\.+|(?!__)\w[\w.]*) )?import ([\w.]+)$/.exec(node.text()) ?? [];
  const isUnused = name && node.ancestors().at(-1)?.text().split(name).length === 2;
  return Boolean(isUnused) || /^(?:import|_)\s*["']/.test(node.text());
}

/** Logic that is left alone by custom, and so must be named as not mutated. */
export const isSetAside = (node: SyntaxNode): boolean =>
  (ANNOTATION.test(kindOf(node)) && !FOR_THE_COMPILER.test(node.text())) ||
  (/^import_(?:(?:from_)?statement|spec)$/.test(kindOf(node)) && importsForEffect(node)) ||
  (kindOf(node) === "expression_statement" &&
    node.text().startsWith("require(") &&
    onlyLogs(node)) ||
  kindOf(node) === "assert_statement" ||
  (kindOf(node) === "if_statement" &&
    (node.text().startsWith("if __name__") ||
      (PYTHON_ASIDE.test(node.text()) && !!node.field("alternative"))));

/** What is called, such as `console.log`. */
export function calleeOf(call: SyntaxNode): string {
  const callee = call.field("function") ?? call.field("macro");
  if (callee) return callee.text();
  return [call.field("object"), call.field("name")].flatMap((part) => part?.text() ?? []).join(".");
}

/** With anything but one argument that is a string, `require` is a guard of the product's own. */
const isImport = (call: SyntaxNode): boolean =>
  /^require\((?:"[^"]*"|'[^']*'|`[^`]*`)\)$/.test(call.text());

/** A bare `warn` may be the product's own function, and `console.log` its output. */
export const surelyLogs = (call: SyntaxNode): boolean =>
  isImport(call) ||
  (LOGGING.test(calleeOf(call)) &&
    calleeOf(call) !== "console.log" &&
    (kindOf(call) === "macro_invocation" || /\W/.test(calleeOf(call))));

/** A test beside the code that it tests: under Rust's `#[cfg(test)]` or `#[test]`, or Vitest's guard. */
export function isInlineTest(node: SyntaxNode): boolean {
  if (kindOf(node) === "if_statement")
    return /^\(\s*import\.meta\.vitest\b/.test(node.field("condition")?.text() ?? "");
  if (!kindOf(node).endsWith("_item")) return false;
  for (let before = node.prev(); before; before = before.prev()) {
    if (isComment(before)) continue;
    if (kindOf(before) !== "attribute_item") return false;
    if (/^#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?(?:test|bench)\b)/.test(before.text())) return true;
  }
  return false;
}

function onlyLogs(node: SyntaxNode): boolean {
  const kind = kindOf(node);
  if (CALLS.has(kind)) return isImport(node) || LOGGING.test(calleeOf(node));
  if (!/^(?:expression_statement|statement_block|block|statement_list)$/.test(kind)) return false;
  const parts = partsOf(node);
  return parts.length > 0 && parts.every(onlyLogs);
}

/** Code for which no one would write a test: comments, imports, types, logging and tests. */
export function isUntestable(node: SyntaxNode): boolean {
  if (!node.isNamed()) return false;
  const kind = kindOf(node);
  // Java's interfaces hold code too, where TypeScript's have only signatures.
  if (kind === "interface_declaration")
    return partsOf(node.field("body")).every(
      (part) => !kindOf(part).endsWith("_declaration") || isUntestable(part),
    );
  if (kind === "method_declaration" && !node.field("body")) return true;
  const owner = node.parent();
  if (owner?.field("initializer") && owner.field("condition")?.id() === node.id())
    return guardsLog(owner);
  if (DECLARATIVE.has(kind) || isComment(node) || isInlineTest(node) || onlyLogs(node)) return true;
  if (kind === "export_statement") return partsOf(node).every(isReexportOrType);
  // A string that stands alone is a docstring or a directive, and `satisfies` is for the compiler.
  if (kind === "expression_statement")
    return (
      /^(?:string|satisfies_expression)$/.test(kindOf(node.child(0))) ||
      PYTHON_ASIDE.test(node.text())
    );
  if (kind !== "if_statement" && kind !== "if_expression") return false;
  // Go does the work itself before the condition, as in `if err := pay(); err != nil`.
  return PYTHON_ASIDE.test(node.text()) || (guardsLog(node) && !node.field("initializer"));
}

function guardsLog(node: SyntaxNode): boolean {
  const body = node.field("consequence");
  const acts = /\bawait\b|\+\+|--|[^=!<>]=[^=>]/.test(node.field("condition")?.text() ?? "");
  return !!body && !acts && !node.field("alternative") && onlyLogs(body);
}

const isReexportOrType = (part: SyntaxNode): boolean =>
  DECLARATIVE.has(kindOf(part)) || part.id() === part.parent()?.field("source")?.id();

/** Layout that a formatter adds and removes. */
const PUNCTUATION = new Set([";", ",", "\n"]);

const CAST = /^(?:as|satisfies|non_null)_expression$/;
const NEEDS_NO_BRACKETS = /^(?:identifier|this|(?:member|call|subscript|as)_expression)$/;

/** All that TypeScript erases of `(value as Type)` or `value!`. */
function isPartOfCast(node: SyntaxNode): boolean {
  const parent = node.parent();
  if (CAST.test(kindOf(parent))) return node.prev() !== null;
  const inner = kindOf(parent) === "parenthesized_expression" ? parent?.child(1) : null;
  return (
    !node.isNamed() && CAST.test(kindOf(inner)) && NEEDS_NO_BRACKETS.test(kindOf(inner?.child(0)))
  );
}

/** A string, whichever quotes a formatter put round it or inside an f-string's braces. */
function contentOf(literal: string): string {
  const [, prefix = "", , content = literal] = /^(\w*)('{3}|"{3}|["'])(.*)\2$/s.exec(literal) ?? [];
  const plain = content.replace(/\\(["'])/g, "$1");
  return `${prefix}"${/f/i.test(prefix) ? plain.replace(/\{.*?\}/g, (code) => code.replaceAll("'", '"')) : plain}`;
}

/** What a test could notice of a file or some of its lines, as a text that is the same however the code is laid out. */
export function behaviourOf(
  root: SyntaxNode,
  [first, last] = [1, Infinity],
  isInert = isUntestable,
): string {
  const tokens: string[] = [];
  walk(root, (node) => {
    const { start, end } = node.range();
    if (start.line >= last || end.line + 1 < first || isInert(node)) return false;
    if (isPartOfCast(node)) return false;
    const kind = kindOf(node);
    if (kind === "string") tokens.push(contentOf(node.text()));
    // Python shows where a block ends by indentation alone, and a tuple of one by its comma.
    else if (kind === "block" || kind === "tuple")
      tokens.push(String(partsOf(node).filter((part) => !isInert(part)).length));
    else if (node.isLeaf() && !PUNCTUATION.has(kind)) tokens.push(node.text());
    return kind !== "string";
  });
  return tokens.join("\0");
}
