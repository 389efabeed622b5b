import { basename, extname } from "node:path";
import { belongsToInlineTest } from "../repro/inline-tests.ts";
import { isComment, kindOf, languageOf, parseSource, type SyntaxNode, walk } from "./parse.ts";

// A test that parses the source, or picks one of its lines, is not swayed by comments. It gives
// itself away by passing when the code that it seems to test throws as soon as it runs.

const READS =
  /(?<![a-z])(?:read|open\(|parse)|\?raw|include_str|exists|file_get_contents|toString\(|addSource|getsource/i;
const PARSER =
  /["'](?:typescript|ts-morph|@babel\/(?:parser|core)|@typescript-eslint\/[\w-]+|@swc\/core|@ast-grep\/napi|acorn|espree|esprima|meriyah|recast|oxc-parser|tree-sitter|go\/parser)["']|\bsyn::|javaparser/;
const TYPE_CHECKER =
  /["'`/](?:(?:npx|pnpm|yarn) )?(?:tsc|vue-tsc|mypy|pyright)[ "'`]|["']vet["']|^\s*(?:from|import) (?:mypy|pyright)\b/m;
/** Ways to find a module's file without spelling out its name. */
const LOCATES = /\b(?:require|meta)\.resolve\(|\w\.__file__|getsource/;
const LOADS = /\b(?:from|import|require|mock)[ (]["'][^"'?]*["']/g;

/** A Java constructor is not among these, since nothing may come before its `super()`. */
const FUNCTION =
  /^(?:(?:generator_)?function(?:_declaration|_expression|_item)?|arrow_function|method_(?:definition|declaration)|func_literal)$/;
const IMPORT = /^(?:import_(?:statement|declaration)|use_declaration|export)$/;

/** Each has a condition, so that no compiler objects to the code after it. */
const TRAPS = {
  javascript: 'if (Math.PI) throw new Error("trap");',
  go: 'if true { panic("trap") };',
  rust: 'if true { panic!("trap") }',
  java: 'if (true) throw new Error("trap");',
};

/** Whether some code turns one of a source's functions into text. */
export function printsFunction(code: string, source: string): boolean {
  const printed = code.match(
    /[\w$]+(?=\.toString\(\))|(?<=(?:\bString\(|toString\.call\(|\$\{)(?:[\w$]+\.)*)[\w$]+(?=[)}])/g,
  );
  const declared = source.match(
    /(?<=function )[\w$]+|[\w$]+(?= ?= ?(?:async )?(?:function|\([^;]{0,400}?=>|\w+ ?=>))/g,
  );
  return !!printed?.some((name) => declared?.includes(name));
}

/** Whether a test's text shows that it may take a source file apart. */
export function mayInspect(test: string, path: string, source = ""): boolean {
  if (TYPE_CHECKER.test(test)) return true;
  if (path.endsWith(".json") && test.includes(basename(path))) return true;
  if (printsFunction(test, source)) return true;
  const code = test.replace(LOADS, "");
  const namesIt = [
    basename(path),
    `*${extname(path)}`,
    `"${extname(path)}"`,
    `'${extname(path)}'`,
  ].some((name) => !/^\W+$/.test(name) && code.includes(name));
  return READS.test(test) && (namesIt || PARSER.test(test) || LOCATES.test(test));
}

const CONSTANT = /^(?:lexical_declaration|const_declaration|const_item)$/;

/** A file's outermost functions, and all its other code but the imports and the constants that `other` lacks. */
async function divide(path: string, text: string, other: string): Promise<[SyntaxNode[], string]> {
  const known = new Set(other.match(/[\w$]+/g));
  // Such a constant acts only through other code that has changed.
  const isOwnConstant = (node: SyntaxNode): boolean => {
    const [, name] =
      (CONSTANT.test(kindOf(node)) && /^(?:pub )?const ([\w$]+)/.exec(node.text())) || [];
    return name !== undefined && !known.has(name);
  };
  const [functions, rest]: [SyntaxNode[], string[]] = [[], []];
  walk(await parseSource(path, text), (node) => {
    if (isOwnConstant(node)) return false;
    const isFunction = FUNCTION.test(kindOf(node)) && node.field("body") !== null;
    if (isFunction) functions.push(node);
    if (isFunction || isComment(node) || belongsToInlineTest(node) || IMPORT.test(kindOf(node)))
      return false;
    if (node.isLeaf()) rest.push(node.text().trim());
    return true;
  });
  return [functions, rest.filter(Boolean).join("\0")];
}

/**
 * `text`, made to throw as soon as code runs in which it differs from `other`. Null where no trap
 * can be set, as on a constant in Go.
 */
export async function withTraps(path: string, text: string, other: string): Promise<string | null> {
  const language = languageOf(path);
  if (!language) return null;
  if (language === "python") return `${text}\nif [0]:\n    raise Exception("trap")\n`;
  // The parser is an optional dependency.
  const parts = await Promise.all([divide(path, text, other), divide(path, other, text)]).catch(
    () => null,
  );
  if (!parts) return null;
  const [trap, [[own, ownRest], [theirs, theirRest]]] = [TRAPS[language], parts];
  const unchanged = new Set(theirs.map((node) => node.text()));
  const changed = own.filter((node) => !unchanged.has(node.text()));
  if (changed.length === 0 || ownRest !== theirRest || own.length < theirs.length)
    return language === "javascript" ? `${text}\n${trap}\n` : null;

  let trapped = text;
  for (const body of changed.map((node) => node.field("body") as SyntaxNode).reverse()) {
    const { start, end } = body.range();
    const rest = kindOf(body).endsWith("block") ? body.text().slice(1) : `return ${body.text()} }`;
    trapped = `${trapped.slice(0, start.index)}{ ${trap} ${rest}${trapped.slice(end.index)}`;
  }
  return trapped;
}
