import { shorten } from "./cells.ts";
import type { Finding } from "./document.ts";

/** One side of a difference: what changed, with a little of what stands around it. */
export interface Excerpt {
  sign: "-" | "+";
  lead: string;
  changed: string;
  tail: string;
}

const CONTEXT = 60;
const INSIDE_WORD = /^(?:[\w.]\w|\w\.\d|[<>=!&|+*-]{2}|[\ud800-\udbff][\udc00-\udfff])/;

const splitsWord = (text: string, at: number): boolean =>
  at > 0 && INSIDE_WORD.test(text.slice(at - 1, at + 2));

/** How much two texts share at each end, in whole words, so that 72 to 73 is not shown as 2 to 3. */
function sharedEnds(a: string, b: string): [start: number, end: number] {
  const most = Math.min(a.length, b.length);
  let start = 0;
  while (start < most && a[start] === b[start]) start++;
  while (splitsWord(a, start) || splitsWord(b, start)) start--;
  let end = 0;
  while (end < most - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  while (splitsWord(a, a.length - end) || splitsWord(b, b.length - end)) end--;
  return [start, end];
}

/** The two sides of a difference, each cut around the stretch that differs. */
export function excerpts(
  { before, after }: NonNullable<Finding["difference"]>,
  most: number,
): Excerpt[] {
  const [start, end] = sharedEnds(before ?? "", after ?? "");
  function excerpt(sign: Excerpt["sign"], text: string | null): Excerpt[] {
    if (text === null) return [];
    const lead = text.slice(text.lastIndexOf("\n", start - 2) + 1, start).trimStart();
    const [tail = ""] = text.slice(text.length - end).split("\n", 1);
    return [
      {
        sign,
        lead: lead.length > CONTEXT ? `…${lead.slice(-CONTEXT).replace(/^\p{Cs}/u, "")}` : lead,
        changed: shorten(text.slice(start, text.length - end), most),
        tail: shorten(tail.trimEnd(), CONTEXT),
      },
    ];
  }
  return [...excerpt("-", before), ...excerpt("+", after)];
}

/** A difference as lines of plain text, each starting with its sign. */
export const differenceLines = (difference: Finding["difference"], most: number): string[] =>
  (difference ? excerpts(difference, most) : []).flatMap(({ sign, lead, changed, tail }) => {
    const text = lead + changed + tail;
    const lines = text.trim() === "" ? ["(nothing)"] : text.replace(/\r?\n$/, "").split(/\r?\n/);
    return lines.map((line) => `${sign} ${line.replaceAll("\t", "  ")}`);
  });
