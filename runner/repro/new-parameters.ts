import {
  kindOf,
  languageOf,
  parseSource,
  partsOf,
  type SyntaxNode,
  walk,
} from "../syntax/parse.ts";
import type { ChangedSource } from "./fix.ts";

// JavaScript ignores an argument that a function does not declare, where other languages refuse the
// call. A test that hands a fake clock to a new parameter then fails the old code, and shows no bug.

export interface NewParameter {
  /** The function or class that takes it. */
  owner: string;
  name: string;
  /** Among the arguments, from 0. */
  place: number;
  /** Whether it is a member of the object in that place. */
  isKey: boolean;
}

const ownerOf = (node: SyntaxNode): string | undefined => {
  const own = node.field("name")?.text();
  if (own === "constructor") return node.parent()?.parent()?.field("name")?.text();
  const holder = ["name", "left", "key"].map((field) => node.parent()?.field(field)).find(Boolean);
  return own ?? holder?.text().replace(/.*\./, "");
};

/** No test can call a function that its module keeps to itself. */
function isPrivate(node: SyntaxNode, name: string, source: string): boolean {
  if (
    ![node, node.parent()].some((one) =>
      /^(?:function_declaration|variable_declarator)$/.test(kindOf(one)),
    )
  )
    return false;
  const exported = source
    .match(/\bexports?\b[^\n{(]*(?:\{[^}]*)?/g)
    ?.join()
    .match(/[\w$]+/g);
  return !exported?.includes(name);
}

/** A member with such a default stands for something that the function uses, and is no option. */
const INJECTED = /([\w$]+)\s*=\s*(?!true\b|false\b|null\b|undefined\b)[a-z_$(]/gi;

async function parametersIn(path: string, text: string): Promise<Map<string, string[]>> {
  const found = new Map<string, string[]>();
  walk(await parseSource(path, text), (node) => {
    // Without a constructor of its own or a parent, a class takes nothing.
    const isBare =
      kindOf(node) === "class_declaration" &&
      !/\bconstructor\b|^[^{]*\bextends\b/.test(node.text());
    if (isBare) found.set(`${node.field("name")?.text()}`, []);
    const list = node.field("body") && (node.field("parameters") ?? node.field("parameter"));
    const owner = list && ownerOf(node);
    if (!list || !owner || isPrivate(node, owner, text)) return true;
    const declared = (kindOf(list) === "identifier" ? [list] : partsOf(list)).map((one) =>
      one.text(),
    );
    const takesAny = /\barguments\b/.test(node.text()) || found.has(owner);
    found.set(owner, takesAny ? ["..."] : declared.filter((one) => !/^this\b/.test(one)));
    return true;
  });
  return found;
}

export async function newParameters(sources: readonly ChangedSource[]): Promise<NewParameter[]> {
  const gained: NewParameter[] = [];
  for (const { path, before, after } of sources) {
    if (languageOf(path) !== "javascript" || !before || !after) continue;
    // The parser is an optional dependency.
    const [was, is] = await Promise.all(
      [before, after].map((text) => parametersIn(path, `${text}`).catch(() => undefined)),
    );
    for (const [owner, parameters] of is ?? []) {
      const old = was?.get(owner);
      if (!old || [...old, ...parameters].some((one) => one.startsWith("..."))) continue;
      const known = new Set(old.join().match(/[\w$]+/g));
      for (const [place, parameter] of parameters.entries()) {
        const name =
          /(?!(?:private|public|protected|readonly) )\b[\w$]+/.exec(parameter)?.[0] ?? "";
        if (place >= old.length) gained.push({ owner, name, place, isKey: false });
        else if (parameter.startsWith("{") && old[place]?.startsWith("{"))
          for (const [, key = ""] of parameter.matchAll(INJECTED))
            if (!known.has(key)) gained.push({ owner, name: key, place, isKey: true });
      }
    }
  }
  return gained;
}

/** The arguments of the call whose bracket has just opened. */
function argumentsAt(code: string): string[] {
  const found = [""];
  let depth = 0;
  for (const sign of code) {
    depth += Number("([{".includes(sign)) - Number(")]}".includes(sign));
    if (depth < 0) break;
    if (depth === 0 && sign === ",") found.push("");
    else found[found.length - 1] += sign;
  }
  return found.filter((one) => one.trim());
}

/** The new parameter to which some code hands a value. */
export function filledParameter(
  parameters: readonly NewParameter[],
  code: string,
): string | undefined {
  const calls = code
    .replace(/(["'`])(?:\\.|(?!\1)[^\\\n])*\1/g, "text")
    .matchAll(/(?<![\w$]|\b(?:assert|t)\.)([\w$]+)\(/g);
  for (const { 0: opening, 1: callee, index, input } of calls) {
    const own = parameters.filter(({ owner }) => owner === callee);
    const given = own.length > 0 ? argumentsAt(input.slice(index + opening.length)) : [];
    const filled = own.find(({ name, place, isKey }) =>
      isKey ? given[place]?.match(/[\w$]+/g)?.includes(name) : place < given.length,
    );
    if (filled) return filled.name;
  }
  return undefined;
}
