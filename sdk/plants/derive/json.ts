import { type Answer, type Draw, LOOSE_MEMBER, pick } from "./answer.ts";
import type { Pool } from "./pool.ts";

const TOKEN = /"(?:\\.|[^"\\])*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;

/** Works on the text, so that numbers and escapes keep their spelling. */
export function indentJson(text: string, indent: string): string {
  let depth = 0;
  const newLine = (): string => (indent ? `\n${indent.repeat(depth)}` : "");
  const laidOut = (text.match(TOKEN) ?? []).map((token) => {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") {
      depth--;
      return newLine() + token;
    }
    if (token === ":") return indent ? ": " : ":";
    return /^[{[,]$/.test(token) ? token + newLine() : token;
  });
  return laidOut.join("");
}

/** The same document with other members, laid out much as it was. */
const rewritten = ({ text }: Answer, members: unknown): string =>
  JSON.stringify(members, null, text.includes("\n") ? 2 : 0);

export const withMember = (json: unknown, name: string, text: string): unknown =>
  Array.isArray(json) ? [...json, text] : { ...(json as object), [name]: text };

/** A key that some good answers lack may be optional. */
function requiredKeys(answer: Answer, members: object, { answers }: Pool): string[] {
  const documents = answers.filter(({ form, declines }) => form === "json" && !declines);
  const isRequired = (name: string): boolean =>
    answer.asked.includes(name) ||
    (documents.length > 2 && documents.every(({ text }) => text.includes(JSON.stringify(name))));
  return Object.entries(members)
    .filter(([, value]) => !/^(?:null|""|\[\]|\{\})$/.test(JSON.stringify(value)))
    .map(([name]) => name)
    .filter(
      (name) =>
        !LOOSE_MEMBER.test(name) && !/note|comment|reason|expla/i.test(name) && isRequired(name),
    );
}

/** Drops a key, gives a value another type, or leaves the text unclosed. */
export function breakJson(answer: Answer, pool: Pool, draw: Draw): string | undefined {
  const members = JSON.parse(answer.text);
  const name = Array.isArray(members) ? undefined : pick(requiredKeys(answer, members, pool), draw);
  const ways: string[] = answer.structured ? [] : [answer.text.trimEnd().slice(0, -1).trimEnd()];
  if (name !== undefined) {
    const { [name]: value, ...rest } = members;
    // No spelling of the same value, such as "42" for 42, which a lenient reader would take.
    const retyped = typeof value === "string" ? 0.5 : "value";
    ways.push(rewritten(answer, rest), rewritten(answer, { ...members, [name]: retyped }));
  }
  return pick(ways, draw);
}
