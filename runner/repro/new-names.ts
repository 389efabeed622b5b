import { missingNameIn } from "../../core/kinds/repro/new-name.ts";
import { kindOf, languageOf, parseSource, type SyntaxNode, walk } from "../syntax/parse.ts";

// In JavaScript and Python a missing name can fail an assertion, as in `typeof lib.x === "function"`.
// In the compiled languages the test does not build.

const NAMED =
  /^(?:\w+_(?:declaration|definition)|variable_declarator|export_specifier|enum_assignment)$/;
const FUNCTION = /^(?:(?:generator_)?function(?:_\w+)?|arrow_function|method_definition|lambda)$/;

function nameOf(node: SyntaxNode): SyntaxNode | null {
  const kind = kindOf(node);
  if (kind === "shorthand_property_identifier") return node;
  if (kind === "pair") return node.field("key");
  if (kind === "dotted_name" && kindOf(node.parent()) === "import_from_statement") return node;
  if (/^assignment(?:_expression)?$/.test(kind)) {
    const target = node.field("left");
    return target?.field("property") ?? target;
  }
  return NAMED.test(kind)
    ? (node.field("alias") ?? node.field("name") ?? node.field("property"))
    : null;
}

/** The names that a module declares outside its functions. Those that it hands out begin "export ". */
export async function declaredNames(path: string, text: string): Promise<string[]> {
  if (languageOf(path) !== "javascript" && languageOf(path) !== "python") return [];
  const names: string[] = [];
  walk(await parseSource(path, text), (node) => {
    const name = nameOf(node)?.text();
    if (name && /^[\w$]+$/.test(name)) {
      const exported = [node, ...node.ancestors()].some((outer) =>
        /^(?:export_statement|assignment_expression)$/.test(kindOf(outer)),
      );
      names.push(name, ...(exported ? [`export ${name}`] : []));
    }
    return !FUNCTION.test(kindOf(node));
  });
  return names;
}

/** Words by which a check or its failure is about something being there at all. */
const ABSENCE =
  /\b(?:undefined|NaN)\b|\b(?:typeof|hasattr|getattr|hasOwn\w*|toHaveProperty|toBeDefined|exists\w*|isfile|ENOENT|No such file|falsy|truthy|__all__)\b|["'] in \w|\b(?:dir|keys)\(/;

/** The new name whose absence a failure shows, given its message and the test's line that failed. */
export function absentName(
  newNames: readonly string[],
  message: string,
  line: string,
): string | undefined {
  const text = `${message}\n${line}`;
  if (!missingNameIn(message) && !ABSENCE.test(text)) return undefined;
  // As a key or a keyword it is an argument, which the old code may well take and get wrong.
  const words = new Set(text.match(/[\w$]+(?![\w$]|:| ?=[^=])/g));
  return newNames.find((name) => (name.includes(".") ? text.includes(name) : words.has(name)));
}

const LINES_BACK = 10;

/** A test's line, with those just before it that give its variables their values. */
export function lineWithSources(lines: readonly string[], number: number): string {
  let text = lines[number - 1] ?? "";
  for (const line of lines
    .slice(0, Math.max(0, number - 1))
    .slice(-LINES_BACK)
    .reverse()) {
    const [, variable] = /^\s*(?:(?:const|let|var) )?([\w$]+) ?=[^=]/.exec(line) ?? [];
    if (variable && text.match(/[\w$]+/g)?.includes(variable)) text += `\n${line}`;
  }
  return text;
}
