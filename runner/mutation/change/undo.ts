import type { Hunk } from "../../git/diff.ts";
import { applyMutant, type SourceMutant } from "../../syntax/mutants.ts";
import {
  isComment,
  isDocstring,
  kindOf,
  lineOf,
  parseSource,
  partsOf,
  type SyntaxNode,
  walk,
} from "../../syntax/parse.ts";
import { behaviourOf, isInlineTest, isUntestable } from "../../syntax/untestable.ts";

const DECLARES = /_(?:declaration|definition|item|spec)$|^export_statement$/;

const errorsIn = (root: SyntaxNode): number => root.findAll({ rule: { kind: "ERROR" } }).length;

/** Whether these lines do no more than give names to things. */
export function onlyDeclare(root: SyntaxNode, first: number, last: number): boolean {
  let acts = false;
  walk(root, (node) => {
    const [from, to] = [lineOf(node), lineOf(node) + node.text().trimEnd().split("\n").length - 1];
    if (to < first || from > last || !node.isNamed() || isUntestable(node)) return false;
    if (
      from < first ||
      to > last ||
      /^(?:program|module|source_file|block|statement_list)$/.test(kindOf(node))
    )
      return true;
    acts ||= !DECLARES.test(kindOf(node));
    return false;
  });
  return !acts;
}

/** Whether these lines open a test, which would go with them. */
function touchesTests(root: SyntaxNode, first: number, last: number): boolean {
  let found = false;
  walk(root, (node) => {
    found ||= lineOf(node) >= first && lineOf(node) <= last && isInlineTest(node);
    return !found && lineOf(node) <= last;
  });
  return found;
}

const METHOD = /^(?:function_(?:definition|item)|method_(?:definition|declaration))$/;
const MEMBER = new RegExp(`${METHOD.source}|field_definition$`);

const headingOf = (method: SyntaxNode): string =>
  ["name", "property", "parameters"].map((part) => method.field(part)?.text()).join("");

/** Whether these lines define a member that may stand in for an inherited one, which needs no caller to change. */
function mayOverride(root: SyntaxNode, first: number, last: number, kinds = METHOD): boolean {
  const inherits = (node: SyntaxNode): boolean =>
    ["superclasses", "superclass", "interfaces", "trait"].some((name) => node.field(name)) ||
    node.children().some((child) => kindOf(child) === "class_heritage");
  let found = false;
  walk(root, (node) => {
    if (!kinds.test(kindOf(node))) return true;
    const isSpecial = /^(?:__\w+__|toString|toJSON|equals|hashCode)$/.test(
      node.field("name")?.text() ?? "",
    );
    const isHere = lineOf(node) >= first && lineOf(node) <= last;
    const owner = node
      .ancestors()
      .find((outer) => /^class(?:_de\w+)?$|^impl_item$/.test(kindOf(outer)));
    const hasMoved = partsOf(node.parent()).some(
      (other) => other.id() !== node.id() && headingOf(other) === headingOf(node),
    );
    found ||=
      isHere && !hasMoved && !!owner && lineOf(owner) < first && (isSpecial || inherits(owner));
    return false;
  });
  return found;
}

/** Whether these lines insert a Go constant before others that take their numbers from their places. */
function renumbers(root: SyntaxNode, first: number, last: number): boolean {
  let found = false;
  walk(root, (node) => {
    if (kindOf(node) !== "const_declaration") return true;
    const next = partsOf(node).find((part) => lineOf(part) > last);
    found ||=
      lineOf(node) < first && /\biota\b/.test(node.text()) && !!next && !next.field("value");
    return false;
  });
  return found;
}

const isNoCode = (node: SyntaxNode): boolean =>
  isComment(node) || isDocstring(node) || isInlineTest(node);

/** A variable that the change made assignable stays so, since another hunk may assign to it. */
const keepingAssignable = (old: string, added: string): string =>
  old.replace(/\b(?:const|let) (\w+)\b(?= *[=:])/g, (whole, name) => {
    const [now] = new RegExp(`\\blet (?:mut )?${name}\\b`).exec(added) ?? [];
    return now ?? whole;
  });

/** Where a hunk's new lines start and end. */
export function spanOf(
  source: string,
  { newStart, added }: Pick<Hunk, "newStart" | "added">,
): { start: number; end: number } {
  const lines = source.split(/(?<=\n)/);
  const lengthOf = (count: number): number => lines.slice(0, count).join("").length;
  return { start: lengthOf(newStart - 1), end: lengthOf(newStart - 1 + added.length) };
}

/**
 * A hunk put back as it was, unless that shows nothing: it does not parse, no test could notice
 * it, it takes tests along, or it only takes away a new name or brings back an unused one. It is
 * then "unseen" if it replaced code, its own or inherited, since even a type, an import or a bare
 * declaration can act.
 */
export async function undoHunk(
  path: string,
  source: string,
  root: SyntaxNode,
  { newStart, added, removed }: Hunk,
): Promise<SourceMutant | "unseen" | null> {
  const { start, end } = spanOf(source, { newStart, added });
  const text = keepingAssignable(removed.map((line) => `${line}\n`).join(""), added.join("\n"));
  const line = Math.max(1, Math.min(newStart, source.split(/(?<=\n)/).length));
  const mutant = { line, start, end, text, description: "This part of the change is undone." };

  const undone = await parseSource(path, applyMutant(source, mutant));
  const [lastNew, lastOld] = [newStart + added.length - 1, newStart + removed.length - 1];
  const isSame = (isInert: typeof isUntestable): boolean =>
    behaviourOf(root, [newStart - 1, lastNew + 1], isInert) ===
    behaviourOf(undone, [newStart - 1, lastOld + 1], isInert);
  const showsNothing =
    errorsIn(undone) > errorsIn(root) ||
    touchesTests(root, newStart, lastNew) ||
    isSame(isUntestable) ||
    (removed.length === 0 && onlyDeclare(root, newStart, lastNew)) ||
    ((added.length === 0 || behaviourOf(root, [newStart, lastNew]) === "") &&
      onlyDeclare(undone, newStart, lastOld) &&
      !mayOverride(undone, newStart, lastOld));
  if (!showsNothing) return mutant;
  const replaces =
    removed.length > 0 ||
    mayOverride(root, newStart, lastNew, MEMBER) ||
    renumbers(root, newStart, lastNew);
  return replaces && !isSame(isNoCode) ? "unseen" : null;
}
