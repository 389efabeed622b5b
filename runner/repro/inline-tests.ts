import type { FileChange } from "../git/diff.ts";
import { isComment, kindOf, parseSource, type SyntaxNode } from "../syntax/parse.ts";
import { isInlineTest } from "../syntax/untestable.ts";

// Rust and Vitest keep tests in the file that they test, and both revisions must run the same ones.

/** A test item, or one of the attributes before it. */
export function belongsToInlineTest(node: SyntaxNode): boolean {
  let item: SyntaxNode | null = node;
  while (item && (kindOf(item) === "attribute_item" || isComment(item))) item = item.next();
  return item !== null && isInlineTest(item);
}

/** Doctests are not shared, so each revision runs its own. */
export const editsRustDocs = ({ path, hunks }: FileChange): boolean =>
  path.endsWith(".rs") &&
  hunks.some(({ removed, added }) =>
    [...removed, ...added].some((line) => /^\s*\/\/[/!]/.test(line)),
  );

/** A file's top level, or a Rust module or `impl` inside it. */
interface Scope {
  headings: string[];
  tests: SyntaxNode[];
  /** Where more can be added. */
  end: number;
}

function scopesIn(body: SyntaxNode, headings: string[], end: number): Scope[] {
  const inner = body.children().flatMap((item) => {
    const inside =
      /^(?:mod|impl)_item$/.test(kindOf(item)) && !isInlineTest(item) && item.field("body");
    if (!inside) return [];
    const name = item.field("name")?.text();
    const heading = name ? `mod ${name}` : item.text().slice(0, -inside.text().length).trim();
    return scopesIn(inside, [...headings, heading], inside.range().end.index - 1);
  });
  return [{ headings, tests: body.children().filter(belongsToInlineTest), end }, ...inner];
}

const scopesOf = async (path: string, text: string): Promise<Scope[]> =>
  scopesIn(await parseSource(path, text), [], text.length);

const textOf = ({ tests }: Scope): string => tests.map((item) => `${item.text()}\n`).join("");

/** A file's tests, inside the modules that hold them. */
export async function inlineTestsOf(path: string, text: string): Promise<string> {
  const scopes = (await scopesOf(path, text)).filter(({ tests }) => tests.length > 0);
  return scopes
    .map((scope) =>
      scope.headings.reduceRight((inside, heading) => `${heading} {\n${inside}}\n`, textOf(scope)),
    )
    .join("");
}

/** A file with `tests`, as `inlineTestsOf` gave them, in place of its own. */
export async function withInlineTests(path: string, text: string, tests: string): Promise<string> {
  const [own, wanted] = [await scopesOf(path, text), await scopesOf(path, tests)];
  let code = text;
  // Blanked and not cut out, so that what follows keeps its line numbers.
  for (const item of own.flatMap((scope) => scope.tests)) {
    const { start, end } = item.range();
    code = code.slice(0, start.index) + item.text().replace(/[^\n]/g, " ") + code.slice(end.index);
  }
  // A type may have several `impl` blocks, and one of them takes all its tests.
  const ends = new Map(own.map(({ headings, end }) => [`${headings}`, end]));
  for (const [place, end] of [...ends].sort(([, a], [, b]) => b - a)) {
    const added = wanted.filter(({ headings }) => `${headings}` === place).map(textOf);
    if (added.join("")) code = `${code.slice(0, end)}\n${added.join("")}${code.slice(end)}`;
  }
  return code;
}
