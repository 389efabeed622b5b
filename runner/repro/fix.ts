import { posix } from "node:path";
import { CatchproofError } from "../../core/errors.ts";
import type { FileChange } from "../git/diff.ts";
import { hasComments, withoutComments } from "../syntax/comments.ts";
import {
  isComment,
  isDocstring,
  kindOf,
  languageOf,
  parseSource,
  partsOf,
  type SyntaxNode,
  walk,
} from "../syntax/parse.ts";
import { declaredIn, gainedKeys, gainedMembers } from "./declared-names.ts";
import { belongsToInlineTest, inlineTestsOf } from "./inline-tests.ts";
import type { Declarations } from "./moved-names.ts";
import { readEntry } from "./shared-tests.ts";

/** A changed source on both revisions. A side is null where the file does not exist. */
export interface ChangedSource extends FileChange {
  before: Buffer | null;
  after: Buffer | null;
}

/** What a fix does to the sources. */
export interface Fix {
  sources: ChangedSource[];
  /** The files that differ in more than comments and tests. */
  changedCode: string[];
  /** Functions, classes, members and files that only the fixed revision has. */
  newNames: string[];
  declarations: Declarations[];
  /** The tests inside each source whose tests changed. */
  inlineTests: Map<string, string>;
}

/** Comments that a compiler or a loader obeys. */
const DIRECTIVE = /^(?:\/\/(?:go:|export | ?\+build)|#!)|@jsx|#cgo|#include/;

const isRemark = (node: SyntaxNode): boolean =>
  (isComment(node) && !DIRECTIVE.test(node.text())) ||
  isDocstring(node) ||
  belongsToInlineTest(node);

/** A text that two files share if they differ only in comments, layout and inline tests. */
export async function codeOf(path: string, text: string): Promise<string> {
  const tokens: string[] = [];
  walk(await parseSource(path, text), (node) => {
    if (isRemark(node)) return false;
    // Some grammars give a string's escapes as its only children.
    const isWhole =
      node.isLeaf() ||
      (/^(?:string|\w+_literal|template_string|regex)$/.test(kindOf(node)) &&
        !/^(?:func|composite)_/.test(kindOf(node)));
    if (isWhole) tokens.push(node.text().trim() && node.text());
    // Python shows where a block ends by indentation alone.
    else if (kindOf(node) === "block")
      tokens.push(String(partsOf(node).filter((part) => !isRemark(part)).length));
    return !isWhole;
  });
  return tokens.filter(Boolean).join("\0");
}

async function readSyntax({ path, before, after }: ChangedSource, fix: Fix): Promise<boolean> {
  const [old, now] = [`${before ?? ""}`, `${after ?? ""}`];
  const [was, is] = [await declaredIn(path, old), await declaredIn(path, now)];
  fix.declarations.push({ path, was: was.names, is: is.names });
  fix.newNames.push(...gainedMembers(was.members, is.members));
  if (before && after) {
    const tests = await inlineTestsOf(path, now);
    if (tests !== (await inlineTestsOf(path, old))) fix.inlineTests.set(path, tests);
  }
  return (await codeOf(path, old)) !== (await codeOf(path, now));
}

/** Compares the changed sources in copies of the two revisions. */
export async function readFix(
  changes: readonly FileChange[],
  buggyRoot: string,
  fixedRoot: string,
): Promise<Fix> {
  const sources = changes.map((change) => ({
    ...change,
    before: readEntry(buggyRoot, change.oldPath)?.content ?? null,
    after: readEntry(fixedRoot, change.path)?.content ?? null,
  }));
  const fix: Fix = {
    sources,
    changedCode: [],
    newNames: [],
    declarations: [],
    inlineTests: new Map(),
  };
  const files: string[] = [];
  for (const source of sources) {
    const { path, status } = source;
    const differsAsText = (): boolean =>
      withoutComments(path, `${source.before ?? ""}`) !==
      withoutComments(path, `${source.after ?? ""}`);
    const differs = languageOf(path)
      ? await readSyntax(source, fix).catch((error: unknown) => {
          if (error instanceof CatchproofError && error.code === "no_parser")
            return differsAsText();
          throw error;
        })
      : !hasComments(path) || differsAsText();
    // An empty file, such as `__init__.py`, can matter just by being there.
    const isNote = status === "added" && source.after?.length && !path.endsWith("__init__.py");
    if (differs || (status !== "modified" && !isNote)) fix.changedCode.push(path);
    if (status === "added" || status === "renamed") files.push(posix.basename(path));
  }
  // A new key that no code names is only more data.
  const written = new Set(
    sources
      .flatMap(({ path, hunks }) => (languageOf(path) ? hunks : []))
      .flatMap(({ added }) => added.join(" ").match(/[\w$]+/g) ?? []),
  );
  const keys = sources
    .flatMap(({ path, before, after }) => (before ? gainedKeys(path, `${before}`, `${after}`) : []))
    .filter((key) => written.has(key));
  const known = new Set(fix.declarations.flatMap(({ was }) => was));
  const names = fix.declarations
    .flatMap(({ is }) => is)
    .filter((name) => !known.has(name))
    .map((name) => name.replace(/^export /, ""));
  return { ...fix, newNames: [...new Set([...names, ...fix.newNames, ...keys, ...files])] };
}
