import { kindOf, type Language, partsOf, type SyntaxNode } from "./parse.ts";

type Table = [type: RegExp, empty: string][];

const GO: Table = [
  [/^string$/, '""'],
  [/^bool$/, "false"],
  [/^(?:u?int\d*|float\d+|byte|rune)$/, "0"],
  [/^(?:error$|any$|\*|\[\]|map\[|chan\b|func\b|interface\b)/, "nil"],
];

const RUST: Table = [
  [/^bool$/, "false"],
  [/^[iu](?:\d+|size)$/, "0"],
  [/^f\d+$/, "0.0"],
  [/^&(?:'\w+ )?str$/, '""'],
  [/^String$/, "String::new()"],
  [/^Vec</, "Vec::new()"],
  [/^Option</, "None"],
  [/^(?:\w+::)*Result(?:<\(\)[,>]|$)/, "Ok(())"],
  [/^(?:\w+::)*Result<(?:bool|[iuf](?:\d+|size)|String|Vec|Option)\b/, "Ok(Default::default())"],
];

const JAVA: Table = [
  [/^[bB]oolean$/, "false"],
  [/^(?:byte|short|int|long|float|double|char)$/, "0"],
  [/^String$/, '""'],
  [/./, "null"],
];

const lookUp = (table: Table, type: SyntaxNode | null | undefined): string | undefined =>
  type ? table.find(([pattern]) => pattern.test(type.text()))?.[1] : undefined;

function goResults(result: SyntaxNode | null | undefined): string | undefined {
  if (!result) return undefined;
  const types =
    kindOf(result) === "parameter_list"
      ? partsOf(result).flatMap((part) =>
          Array(Math.max(1, part.fieldChildren("name").length)).fill(part.field("type")),
        )
      : [result];
  return types.map((type) => lookUp(GO, type) ?? `*new(${type.text()})`).join(", ");
}

/** What a Rust function panics with where no value of its type is known. That can show it untested, but is no catch. */
export const ONLY_REACHED = "catchproof reached this";

const FUNCTION =
  /^(?:(?:function|method)_(?:declaration|item)|func_literal|(?:lambda|closure)_expression)$/;

/** The emptiest value that the function around `node` could return, if its type shows one. */
export function emptyResult(node: SyntaxNode, language: Language): string | undefined {
  if (language === "javascript") return "undefined";
  if (language === "python") return "None";
  const owner = node.ancestors().find((ancestor) => FUNCTION.test(kindOf(ancestor)));
  if (language === "go") return goResults(owner?.field("result"));
  if (language === "rust") return lookUp(RUST, owner?.field("return_type"));
  return lookUp(JAVA, owner?.field("type"));
}
