import { kindOf, type SyntaxNode } from "./parse.ts";

// Scopes of JavaScript and Python, to the nearest function. A name that only a block hides is missed.

const FUNCTION = /^(?:(?:generator_)?function(?:_\w+)?|arrow_function|method_definition|lambda)$/;
const NAME_KINDS = [
  ...["identifier", "type_identifier"],
  ...["shorthand_property_identifier", "shorthand_property_identifier_pattern"],
];
const DECLARES =
  /declarator|declaration|definition|function|class|module|named_expression|arrow_function|catch_clause/;

const fills = (node: SyntaxNode, ...fields: string[]): boolean =>
  fields.some((field) => node.parent()?.field(field)?.id() === node.id());

const scopeOf = (node: SyntaxNode): number | undefined =>
  node
    .ancestors()
    .find((outer) => FUNCTION.test(kindOf(outer)))
    ?.id();

/** The node that introduces a name, whose nearest function is the name's scope. Null for a use. */
function bindingOf(name: SyntaxNode): SyntaxNode | null {
  const parent = name.parent();
  const kind = kindOf(parent);
  if (!parent || fills(name, "right", "type", "key")) return null;
  if (fills(name, "value") && kind !== "pair_pattern") return null;
  if (/parameters$|import|^as_pattern_target$|^case_pattern$/.test(kind)) return name;
  if (/(?<!^as_)pattern|_parameter$|^dotted_name$/.test(kind)) return bindingOf(parent);
  if (/^(?:assignment$|for_)/.test(kind) && fills(name, "left")) return name;
  if (!DECLARES.test(kind) || !fills(name, "name", "parameter")) return null;
  // A function's own name lies outside it.
  return fills(name, "name") ? parent : name;
}

/** Whether some use of this name lies in no scope that declares it. */
export function isFree(root: SyntaxNode, name: string): boolean {
  const nodes = root
    .findAll({ rule: { regex: `^${name.replaceAll("$", "\\$")}$` } })
    .filter((node) => NAME_KINDS.includes(kindOf(node)));
  const scopes = new Set(
    nodes.flatMap((node) => {
      if (kindOf(node.parent()) === "global_statement") return [undefined];
      const binding = bindingOf(node);
      return binding ? [scopeOf(binding)] : [];
    }),
  );
  const isUse = (node: SyntaxNode): boolean =>
    /identifier$/.test(kindOf(node)) &&
    kindOf(node) !== "type_identifier" &&
    !bindingOf(node) &&
    // These only name a member or an argument, or make a global.
    !fills(node, "attribute", "name") &&
    !(kindOf(node.parent()) === "assignment_expression" && fills(node, "left"));
  return (
    !scopes.has(undefined) &&
    nodes.some((node) => isUse(node) && !node.ancestors().some((outer) => scopes.has(outer.id())))
  );
}
