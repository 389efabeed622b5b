import { isComment, kindOf, parseSource, type SyntaxNode } from "../syntax/parse.ts";
import { isRustTest } from "../syntax/untestable.ts";

/** A test item, or one of the attributes before it. */
export function belongsToRustTest(node: SyntaxNode): boolean {
  let item: SyntaxNode | null = node;
  while (item && (kindOf(item) === "attribute_item" || isComment(item))) item = item.next();
  return item !== null && isRustTest(item);
}

/** Parts a Rust file into its tests and the rest, whose lines keep their numbers. */
export async function splitRustTests(
  path: string,
  text: string,
): Promise<{ code: string; tests: string }> {
  const items = (await parseSource(path, text)).children().filter(belongsToRustTest);
  let code = text;
  for (const item of items) {
    const { start, end } = item.range();
    code = code.slice(0, start.index) + item.text().replace(/[^\n]/g, " ") + code.slice(end.index);
  }
  return { code, tests: items.map((item) => `${item.text()}\n`).join("") };
}
