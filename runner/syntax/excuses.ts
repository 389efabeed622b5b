import { isComment, lineOf, type SyntaxNode, walk } from "./parse.ts";

export interface Excuse {
  /** The comment's line, and the one that it excuses: the next, if the comment stands alone. */
  writtenAt: number;
  line: number;
  reason: string;
}

const MARK = "catchproof-ignore:";

/** The `catchproof-ignore: REASON` comments of a file. One with no reason excuses nothing. */
export function excusesIn(root: SyntaxNode, source: string): Excuse[] {
  const excuses: Excuse[] = [];
  walk(root, (node) => {
    const text = node.text();
    if (!text.includes(MARK)) return false;
    if (!isComment(node)) return true;
    const [said = ""] = text.slice(text.indexOf(MARK) + MARK.length).split(/\*\/|\n/);
    const { start, end } = node.range();
    const before = source.slice(source.lastIndexOf("\n", start.index - 1) + 1, start.index);
    const last = lineOf(node) + text.trimEnd().split("\n").length - 1;
    const after = text.endsWith("\n") ? "" : source.slice(end.index).split("\n", 1).join();
    const line = (before + after).trim() === "" ? last + 1 : lineOf(node);
    if (said.trim()) excuses.push({ writtenAt: lineOf(node), line, reason: said.trim() });
    return false;
  });
  return excuses;
}
