import {
  kindOf,
  languageOf,
  parseSource,
  partsOf,
  type SyntaxNode,
  walk,
} from "../syntax/parse.ts";

const NAMED =
  /^(?:\w+_(?:declaration|definition)|variable_declarator|export_specifier|enum_assignment)$/;
const FUNCTION = /^(?:(?:generator_)?function(?:_\w+)?|arrow_function|method_definition|lambda)$/;

export const unquoted = (text: string): string => text.replace(/["']/g, "");

function nameOf(node: SyntaxNode): SyntaxNode | null {
  const kind = kindOf(node);
  if (kind === "shorthand_property_identifier") return node;
  if (kind === "property_identifier" && kindOf(node.parent()) === "enum_body") return node;
  // Unless it is handed on, a name that is taken from an object is only an import.
  if (kind === "shorthand_property_identifier_pattern")
    return node.ancestors().some((outer) => kindOf(outer) === "export_statement") ? node : null;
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

type Member = [owner: string, name: string];

interface Declared {
  /** Those outside its functions, and its objects' fields. Those that it hands out begin "export ". */
  names: string[];
  /** Of its classes and objects. One that may override is left out. */
  members: Member[];
}

const inherits = (owner: SyntaxNode): boolean =>
  /^(?!\((?:\w+\.)?\w*Enum\))./.test(owner.field("superclasses")?.text() ?? "") ||
  owner
    .children()
    .some((child) => kindOf(child) === "class_heritage" && /^extends\b/.test(child.text()));

/** TypeScript makes a field of a constructor's parameter that is `private`, `readonly` or the like. */
const parameterFields = (method: SyntaxNode): string[] =>
  partsOf(method.field("parameters"))
    .filter((one) => one.children().some((part) => /_modifier$|^readonly$/.test(kindOf(part))))
    .flatMap((one) => one.field("pattern")?.text() ?? []);

/** What a JavaScript or Python module declares. */
export async function declaredIn(path: string, text: string): Promise<Declared> {
  if (languageOf(path) !== "javascript" && languageOf(path) !== "python")
    return { names: [], members: [] };
  const names: string[] =
    text.match(/(?<=\b(?:this|self)\.)\w+(?=(?:: [^=\n]+)? ?[-+*|&?]*=[^=]|\+\+|--)/g) ?? [];
  names.push(...(text.match(/(?<=\bdefine(?:Getter|Property)\([\w.]+, ?["'])\w+/g) ?? []));
  const members: Member[] = [];
  walk(await parseSource(path, text), (node) => {
    const name = nameOf(node)?.text();
    if (name && /^[\w$]+$/.test(name)) {
      const ancestors = node.ancestors();
      const exported = [node, ...ancestors].some((outer) =>
        /^(?:export_statement|assignment_expression)$/.test(kindOf(outer)),
      );
      names.push(name, ...(exported ? [`export ${name}`] : []));
      const owner = ancestors.find(nameOf);
      if (owner && !inherits(owner)) members.push([`${nameOf(owner)?.text()}`, name]);
    } else if (name?.startsWith("[Symbol.")) names.push(name.slice(1, -1));
    // A quoted key is a value too, so it counts only where a test looks it up.
    else if (name && kindOf(node) === "pair") names.push(`[${unquoted(name)}]`);
    if (name === "constructor") names.push(...parameterFields(node));
    return !FUNCTION.test(kindOf(node));
  });
  return { names, members };
}

/** The members that an existing class or object has gained, though another may have had the name. */
export function gainedMembers(was: Member[], is: Member[]): string[] {
  const [owners, known] = [new Set(was.map(([owner]) => owner)), new Set(was.map(String))];
  return is.flatMap((pair) => (owners.has(pair[0]) && !known.has(`${pair}`) ? pair[1] : []));
}

const PACKAGE_FILE = /(?:^|\/)(?:package(?:-lock)?|[tj]sconfig[^/]*)\.json$/;

/** The keys that a JSON file has gained, which code reads like an object's members. */
export function gainedKeys(path: string, before: string, after: string): string[] {
  if (!path.endsWith(".json") || PACKAGE_FILE.test(path)) return [];
  const [was, is = []] = [before, after].map(
    (text) => text.match(/(?<=")[a-z_$][\w$]*(?="\s*:)/gi) ?? [],
  );
  const known = new Set(was);
  return is.filter((key) => !known.has(key));
}
