import { emptyResult, ONLY_REACHED } from "./empty-values.ts";
import { kindOf, type Language, lineOf, partsOf, type SyntaxNode } from "./parse.ts";
import { CALLS, calleeOf, isUntestable } from "./untestable.ts";

/** `text` takes the place of `node`. The mutant belongs to the line of `at`, or else of `node`. */
export interface Rewrite {
  node: SyntaxNode;
  text: string;
  description: string;
  at?: SyntaxNode;
}

type Operator = (node: SyntaxNode, language: Language) => Rewrite[];

/** Their compilers may refuse unused names or dead code, so code is switched off, not deleted. */
const isStrict = (language: Language): boolean =>
  language !== "javascript" && language !== "python";

const spell = (value: boolean, language: Language): string =>
  language === "python" ? (value ? "True" : "False") : String(value);

const forced = (node: SyntaxNode, value: boolean, language: Language): string =>
  isStrict(language)
    ? `${value ? "true ||" : "false &&"} (${node.text()})`
    : spell(value, language);

const bare = (node: SyntaxNode | null | undefined): SyntaxNode | undefined =>
  kindOf(node) === "parenthesized_expression" ? bare(partsOf(node)[0]) : (node ?? undefined);

const operatorOf = (node: SyntaxNode | null | undefined): SyntaxNode | null =>
  node?.field("operator") ?? node?.field("operators") ?? null;

const isString = (node: SyntaxNode | null | undefined): boolean =>
  /^(?:string|template_string|(?:interpreted_)?string_literal)$/.test(kindOf(node));

/** Rust's `if let` binds names, and cannot be forced. */
const binds = (node: SyntaxNode): boolean => kindOf(node).startsWith("let_");

function conditionOf(node: SyntaxNode): SyntaxNode | undefined {
  const kind = kindOf(node);
  if (kind === "conditional_expression") return partsOf(node)[1];
  if (kind === "if_clause") return partsOf(node)[0];
  const condition = bare(node.field("condition"));
  return condition &&
    !binds(condition) &&
    !isUntestable(condition) &&
    !/^(?:true|false|;)$/i.test(condition.text())
    ? condition
    : undefined;
}

/** Forcing a condition, or dropping an operand, already asks more than turning it round would. */
function isForcedAnyway(node: SyntaxNode): boolean {
  const owner = node.ancestors().find((up) => kindOf(up) !== "parenthesized_expression");
  return !!owner && (!!logicalOf(owner) || conditionOf(owner)?.id() === node.id());
}

const forceCondition: Operator = (owner, language) => {
  const node = conditionOf(owner);
  // A loop that never ends shows nothing but the time limit.
  const values = /^(?:while|do|for)_/.test(kindOf(owner)) ? [false] : [true, false];
  if (!node) return [];
  return values.map((value) => ({
    node,
    text: forced(node, value, language),
    description: `The condition is always ${value}.`,
  }));
};

const LOGICAL = /^(?:&&|\|\||\?\?|and|or)$/;
const logicalOf = (node: SyntaxNode | null): string | undefined =>
  LOGICAL.exec(operatorOf(node)?.text() ?? "")?.[0];

const dropOperand: Operator = (node, language) => {
  const operator = logicalOf(node);
  const [left, right] = [node.field("left"), node.field("right")];
  if (!operator || !left || !right) return [];
  const drop = (at: SyntaxNode, kept: SyntaxNode): Rewrite => ({
    at,
    description: `An operand of ${operator} is dropped.`,
    ...(isStrict(language)
      ? { node: at, text: `(${forced(at, operator === "&&", language)})` }
      : { node, text: kept.text() }),
  });
  // In `a && b && c`, the left is a chain whose operands get their own turn.
  return logicalOf(left) === operator
    ? [drop(right, left)]
    : [drop(left, right), drop(right, left)];
};

const bothWays = (...pairs: [string, string][]): Map<string, string> =>
  new Map([...pairs, ...pairs.map(([a, b]): [string, string] => [b, a])]);

const BOUNDARIES = bothWays(["<", "<="], [">", ">="]);
const EQUALITIES = bothWays(["==", "!="], ["===", "!=="], ["is", "is not"], ["in", "not in"]);
const ARITHMETIC = new Map([
  ...bothWays(["+", "-"], ["*", "/"], ["+=", "-="], ["*=", "/="], ["<<", ">>"], ["&", "|"]),
  ["%", "*"],
  ["//", "*"],
]);

function swap(table: Map<string, string>, owner: SyntaxNode): Rewrite[] {
  const node = operatorOf(owner);
  const text = table.get(node?.text() ?? "");
  // JavaScript has no `not in`.
  const lacksOpposite = text === "not in" && kindOf(owner) !== "comparison_operator";
  if (!node || !text || lacksOpposite || kindOf(owner).startsWith("unary")) return [];
  return [{ node, text, description: `${node.text()} becomes ${text}.` }];
}

const moveBoundary: Operator = (node) => swap(BOUNDARIES, node);

function dropNegation(node: SyntaxNode): Rewrite[] {
  const [operand] = partsOf(node);
  const negates = /^(?:unary_expression|not_operator)$/.test(kindOf(node));
  return negates && operand && /^(?:!|not)$/.test(kindOf(node.child(0)))
    ? [{ node, text: operand.text(), description: "A negation is dropped." }]
    : [];
}

const swapOperator: Operator = (node) => {
  const joinsText = isString(node.field("left")) || isString(node.field("right"));
  const turned = [...swap(EQUALITIES, node), ...dropNegation(node)];
  if (turned.length === 0) return joinsText ? [] : swap(ARITHMETIC, node);
  return isForcedAnyway(node) ? [] : turned;
};

const OPPOSITE_CALLS = bothWays(
  ["min", "max"],
  ["Min", "Max"],
  ["floor", "ceil"],
  ["any", "all"],
  ["some", "every"],
);

const swapCall: Operator = (call) => {
  const callee = CALLS.has(kindOf(call)) ? (call.field("function") ?? call.field("name")) : null;
  const node = partsOf(callee).at(-1) ?? callee;
  // `Promise.all` and `query.all()` are not the opposite of anything.
  const isOther = /^(?:all|any)$/.test(node?.text() ?? "") && node !== callee;
  const text = OPPOSITE_CALLS.get(node?.text() ?? "");
  return node && text && !isOther
    ? [{ node, text, description: `${node.text()} becomes ${text}.` }]
    : [];
};

const REMOVABLE =
  /^(?:expression|throw|raise|break|continue|assignment|inc|dec|defer|delete|send)_statement$/;
const BLOCK =
  /^(?:statement_block|block|statement_list|program|module|switch_case|switch_default|constructor_body|switch_block_statement_group|\w+_case)$/;

/** Whether to assign to this defines it: a new object's field, or a name that is neither `global` nor `nonlocal`. */
function isDefinition(name: SyntaxNode): boolean {
  const owner = name.ancestors().find((up) => kindOf(up) === "function_definition");
  if (kindOf(name) !== "identifier")
    return /^self\.\w+$/.test(name.text()) && owner?.field("name")?.text() === "__init__";
  return !partsOf(owner?.field("body")).some(
    (part) =>
      /^(?:global|nonlocal)_statement$/.test(kindOf(part)) &&
      partsOf(part).some((one) => one.text() === name.text()),
  );
}

/** A bare `return` that keeps later statements from running. */
function isEarlyReturn(node: SyntaxNode): boolean {
  if (!/^return;?$/.test(node.text())) return false;
  const outer = node.ancestors();
  const within = outer.slice(
    0,
    outer.findIndex((up) => /func|method|lambda|closure/.test(kindOf(up))),
  );
  return within.some(
    (up) => BLOCK.test(kindOf(up.parent())) && partsOf(up.parent()).at(-1)?.id() !== up.id(),
  );
}

const removeStatement: Operator = (node, language) => {
  if (!(REMOVABLE.test(kindOf(node)) || isEarlyReturn(node)) || !BLOCK.test(kindOf(node.parent())))
    return [];
  const code = node.text();
  const first = kindOf(node.child(0));
  // Without a definition, all that follows breaks, whatever the tests check.
  const defines =
    /^(?:super\b|(?:module\.)?exports\b|\.\.\.$)/.test(code) ||
    (language === "python" &&
      first === "assignment" &&
      isDefinition(node.child(0)?.child(0) as SyntaxNode));
  // Rust wraps `if` and `match` as statements too, and `return` has an operator of its own.
  const isValue =
    language === "rust" &&
    (!code.endsWith(";") || (first === "return_expression" && !isEarlyReturn(node)));
  if (defines || isValue) return [];
  const text = {
    javascript: ";",
    python: "pass",
    go: `if false { ${code} }`,
    rust: `if false { ${code} }`,
    java: `if (false) { ${code} }`,
  }[language];
  return [{ node, text, description: "The statement is removed." }];
};

function returnedBy(node: SyntaxNode): SyntaxNode | undefined {
  const kind = kindOf(node);
  if (kind === "return_statement" || kind === "return_expression") return partsOf(node)[0];
  const body = node.field("body");
  if (kind === "arrow_function") return kindOf(body) === "statement_block" ? undefined : bare(body);
  const last = kind === "function_item" ? partsOf(body).at(-1) : undefined;
  // Rust wraps a closing `match` or `if` as a statement.
  if (kindOf(last) === "expression_statement" && !last?.text().endsWith(";"))
    return partsOf(last)[0];
  return /_(?:statement|declaration|item)$/.test(kindOf(last)) ? undefined : last;
}

const emptyReturn: Operator = (owner, language) => {
  const node = returnedBy(owner);
  const empty = node && emptyResult(node, language);
  // Literals have an operator of their own, and `null` is as empty as `undefined`.
  if (!node || !empty || /^(?:true|false|null|undefined|\d+)$/i.test(node.text())) return [];
  if (node.text() === empty) return [];
  const description = `The result is always ${empty}.`;
  return language === "go"
    ? [{ node: owner, text: `if true { return ${empty} }; ${owner.text()}`, description }]
    : [{ node, text: empty, description }];
};

const PLAIN_VALUE = /^(?:scoped_identifier|(?:string|char)_literal)$/;

/** Another arm's value has the right type, whatever that is. */
const borrowArm: Operator = (arm) => {
  const node = kindOf(arm) === "match_arm" ? arm.field("value") : null;
  if (!node || !PLAIN_VALUE.test(kindOf(node))) return [];
  const text = partsOf(arm.parent())
    .map((other) => other.field("value"))
    .find((value) => PLAIN_VALUE.test(kindOf(value)) && value?.text() !== node.text())
    ?.text();
  return text ? [{ node, text, description: "The arm gives another arm's value." }] : [];
};

const COMPARING_CALL =
  /(?:starts_?with|ends_?with|includes|contains\w*|has\w*|(?:last)?index_?of|equals?\w*|strip_\w+fix)$/i;
const HOLDS_CONSTANT =
  /^(?:variable_declarator|assignment|assignment_pattern|(?:typed_)?default_parameter|required_parameter|(?:const|var)_spec|(?:const|static)_item|switch_case|switch_label|expression_case|match_pattern|or_pattern|case_pattern|comparison_operator)$/;

function isComparedOrNamed(node: SyntaxNode): boolean {
  const [owner, call] = node
    .ancestors()
    .filter((up) => !/^(?:expression_list|tuple|set)$/.test(kindOf(up)));
  if (HOLDS_CONSTANT.test(kindOf(owner)) || EQUALITIES.has(operatorOf(owner)?.text() ?? ""))
    return true;
  return [owner, call].some(
    (up) => up && CALLS.has(kindOf(up)) && COMPARING_CALL.test(calleeOf(up)),
  );
}

function otherNumber(node: SyntaxNode): string | null {
  // `pair.0` in Rust names a field.
  if (kindOf(node.parent()) === "field_expression") return null;
  const [, radix, digit, digits] = /^(0[xob]_?|0(?=\d+$))(\w)(.*)/i.exec(node.text()) ?? [];
  if (radix) return `${radix}${digit === "0" ? 1 : 0}${digits}`;
  const [, whole = "", rest] = /^((?:_?\d)*)(.*)/.exec(node.text()) ?? [];
  return `${BigInt(whole.replaceAll("_", "")) + 1n}${rest}`;
}

function otherConstant(node: SyntaxNode, language: Language): string | null {
  const [kind, code] = [kindOf(node), node.text()];
  if (kind === "true" || kind === "false") return spell(kind === "false", language);
  if (/^(?:number|integer|float|(?:int|float|(?:\w+_)?integer|decimal_\w+)_literal)$/.test(kind)) {
    return otherNumber(node);
  }
  const isCharacter = /^(?:char|character|rune)_literal$/.test(kind);
  if (!(isCharacter || isString(node)) || !isComparedOrNamed(node)) return null;
  const [, opening, quote] = /^(\w*("""|'''|["'`]))/.exec(code) ?? [];
  if (!opening) return null;
  return isCharacter ? `${opening}~${quote}` : `${opening}~${code.slice(opening.length)}`;
}

const changeConstant: Operator = (node, language) => {
  const loops =
    /^(?:while|do)_/.test(kindOf(node.parent()?.parent())) || /^while_/.test(kindOf(node.parent()));
  const text = node.isNamed() || language === "rust" ? otherConstant(node, language) : null;
  if (text === null || (loops && /^true$/i.test(node.text()))) return [];
  return [{ node, text, description: "A constant is changed." }];
};

/** The most telling first, since a line gets only a few. */
export const OPERATORS: readonly Operator[] = [
  dropOperand,
  moveBoundary,
  forceCondition,
  removeStatement,
  swapOperator,
  swapCall,
  changeConstant,
  borrowArm,
  emptyReturn,
];

const FUNCTION = /^(?:function_\w+|arrow_function|method_definition)$/;

/** For a line that no other operator fits. Outside a function it would only stop the file from loading. */
export const emptyVariable: Operator = (owner, language) => {
  const isOwnLine = lineOf(owner) > lineOf(owner.parent() ?? owner);
  const holds = isOwnLine
    ? /^(?:variable_declarator|assignment|pair|keyword_argument)$/
    : /^(?:variable_declarator|assignment)$/;
  if (isStrict(language) || !holds.test(kindOf(owner))) return [];
  const node = owner.field("value") ?? owner.field("right");
  const isLocal = owner.ancestors().some((up) => FUNCTION.test(kindOf(up)));
  if (!node || !isLocal || isUntestable(node) || FUNCTION.test(kindOf(node))) return [];
  const text = emptyResult(node, language) as string;
  return /^(?:null|undefined|None)$/.test(node.text())
    ? []
    : [{ node, text, description: `The value is always ${text}.` }];
};

/** For a Rust function that no other operator fits. */
export function stopFunction(owner: SyntaxNode): Rewrite[] {
  const node = kindOf(owner) === "function_item" ? returnedBy(owner) : undefined;
  if (!node || !owner.field("return_type") || emptyResult(node, "rust")) return [];
  const text = `if true { panic!("${ONLY_REACHED}") } else { ${node.text()} }`;
  return [{ node, text, description: "The function never gives its result." }];
}
