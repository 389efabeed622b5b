import { hasIncidentalParts, isThrow, isWording, type SourceMutant } from "./mutants.ts";
import { kindOf, lineOf, partsOf, type SyntaxNode, walk } from "./parse.ts";
import { CALLS, isInlineTest, isSetAside, isUntestable, surelyLogs } from "./untestable.ts";

// Every changed line is mutated or named, unless it only declares something. A mutant of a whole
// statement speaks for no one of its lines.

const GUARDS = /^(?:with|except|catch)_clause$/;
const TEXT = /^(?:(?:template_)?string|(?:raw_)?string_literal)$/;
/** These hold nothing of their own. */
const EMPTY =
  /type|block|body|parameter|_statement$|_list$|^(?:arguments|nil|self|\w*modifier\w*|mutable_specifier|lifetime)$/;
/** A name that stands right in one of these is being declared. */
const DECLARES =
  /_(?:declaration|definition|item|spec|declarator|signature|variant|parameter|elem|type)$|parameters$|^(?:enum_body|arrow_function|function_expression|catch_clause|(?:global|nonlocal)_statement|jsx_closing_element|(?:object|array|rest|\w+_splat)_pattern|as_pattern_target)$/;

/** Whether a node is a single name or literal that the code uses as it runs. */
function isOperand(node: SyntaxNode): boolean {
  const parent = node.parent();
  if (!parent || !node.isNamed() || partsOf(node).length > 0 || EMPTY.test(kindOf(node)))
    return false;
  const isGiven = ["value", "body"].some((name) => parent.field(name)?.id() === node.id());
  const isExported =
    /^(?:member|assignment)_expression$/.test(kindOf(parent)) &&
    /^(?:module\.)?exports\b[\w$.]*(?: = [\w$]+)?$/.test(parent.text());
  return !isExported && (isGiven || !DECLARES.test(kindOf(parent)));
}

/** Those of `lines` that do or hold something, and of which none of `mutants` was made. */
export function linesLeftAlone(
  root: SyntaxNode,
  lines: readonly number[],
  mutants: readonly SourceMutant[],
): number[] {
  const open = new Set(lines);
  for (const { line } of mutants) open.delete(line);
  const alone = new Set<number>();
  walk(root, (node) => {
    const { start, end } = node.range();
    const isTestable = (): boolean => ![node, ...node.ancestors()].some(isUntestable);
    // No operator looks inside a query or a template.
    const isLongText = end.line > start.line && TEXT.test(kindOf(node)) && isTestable();
    if (isSetAside(node) || isLongText)
      for (const line of open) if (line > start.line && line <= end.line + 1) alone.add(line);
    if (isInlineTest(node) || hasIncidentalParts(node) || isWording(node)) return false;
    if (!open.has(lineOf(node)) || alone.has(lineOf(node))) return true;
    const holdsMutant = (): boolean =>
      mutants.some((mutant) => start.index <= mutant.start && mutant.end <= end.index);
    // Even a type, or what a logger is given, can hold a call that matters.
    const calls = CALLS.has(kindOf(node)) && !surelyLogs(node) && !isThrow(node.parent());
    const guards = GUARDS.test(kindOf(node)) && !holdsMutant();
    if (calls || guards || (isOperand(node) && isTestable())) alone.add(lineOf(node));
    return true;
  });
  return [...alone].sort((a, b) => a - b);
}
