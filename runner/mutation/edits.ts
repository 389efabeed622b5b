import { existsSync, readFileSync, statSync } from "node:fs";
import { relative } from "node:path";
import { applyPatch, parsePatch, type StructuredPatch, structuredPatch } from "diff";
import { CatchproofError, messageOf, ValidationError } from "../../core/errors.ts";
import { clipDifference, MOST_DIFFERENCES } from "../../core/kinds/mutation/locate.ts";
import { plural, quote } from "../../core/text/format.ts";
import type { CaseEvidence, Difference, Edit } from "../../schemas/mutation.ts";
import { jsonIn } from "../formats/json.ts";
import type { Workspace } from "../process/workspace.ts";
import { languageOf, syntaxErrorsIn } from "../syntax/parse.ts";

type Editable = Pick<Workspace, "directory" | "resolve" | "write">;

/** One character to a byte, so that an edit changes nothing else in a file of any encoding. */
const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

const asText = (bytes: string | null): string => Buffer.from(bytes ?? "", "latin1").toString();

function contentOf(file: string): string | null {
  return existsSync(file) && statSync(file).isFile() ? readFileSync(file, "latin1") : null;
}

/** A case's edits, held in memory until all of them are known to apply. */
class Draft {
  /** By real path. Null is no file. */
  readonly files = new Map<string, { before: string | null; after: string | null }>();
  readonly #workspace: Editable;

  constructor(workspace: Editable) {
    this.#workspace = workspace;
  }

  #entry(path: string): { after: string | null } {
    const file = this.#workspace.resolve(path);
    const before = contentOf(file);
    const entry = this.files.get(file) ?? { before, after: before };
    this.files.set(file, entry);
    return entry;
  }

  read(path: string): string {
    const { after } = this.#entry(path);
    if (after !== null) return after;
    throw new ValidationError(`${path} is not a file of the project, or git ignores it`);
  }

  replace(path: string, content: string | null): void {
    this.read(path);
    this.#entry(path).after = content;
  }

  create(path: string, content: string): void {
    const entry = this.#entry(path);
    if (entry.after !== null) throw new ValidationError(`${path} already exists`);
    entry.after = content;
  }
}

function replaceText(draft: Draft, edit: Edit & { kind: "replace" }): void {
  const source = draft.read(edit.path);
  // A plan is written once, but git may check a file out with either line ending.
  const crlf = !source.includes(asBytes(edit.find)) && source.includes("\r\n");
  const spell = (text: string): string => asBytes(crlf ? text.replace(/\r?\n/g, "\r\n") : text);
  const pieces = source.split(spell(edit.find));
  if (pieces.length - 1 !== edit.count) {
    throw new ValidationError(
      `the text to find occurs ${plural(pieces.length - 1, "time")} in ${edit.path}, not ${edit.count}`,
    );
  }
  draft.replace(edit.path, pieces.join(spell(edit.replace)));
}

const NO_FILE = "/dev/null";

function patchFile(draft: Draft, patch: StructuredPatch): void {
  const { oldFileName: from, newFileName: to } = patch;
  if (!from || !to) throw new ValidationError("the patch names no file");
  if (patch.isBinary) throw new ValidationError(`the patch of ${to} is binary`);
  const prefixed = /^(a\/|\/dev\/null$)/.test(from) && /^(b\/|\/dev\/null$)/.test(to);
  const pathOf = (name: string): string => (prefixed ? name.slice(2) : name);
  const creates = from === NO_FILE || patch.isCreate;
  const hunks = patch.hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map(asBytes) }));
  const patched = applyPatch(creates ? "" : draft.read(pathOf(from)), { ...patch, hunks });
  if (patched === false) throw new ValidationError(`the patch does not fit ${pathOf(from)}`);

  const deletes = to === NO_FILE || patch.isDelete;
  if (deletes || patch.isRename) draft.replace(pathOf(from), null);
  if (creates || patch.isRename || patch.isCopy) draft.create(pathOf(to), patched);
  else if (!deletes) draft.replace(pathOf(to), patched);
}

function applyEdit(draft: Draft, edit: Edit): void {
  if (edit.kind === "replace") replaceText(draft, edit);
  else if (edit.kind === "create") draft.create(edit.path, asBytes(edit.content));
  else if (edit.kind === "delete") draft.replace(edit.path, null);
  else for (const patch of parsePatch(edit.diff)) patchFile(draft, patch);
}

/** Each stretch of lines that an edit changed. Of a deleted file, only its first line is published. */
function differencesOf(path: string, before: string | null, after: string | null): Difference[] {
  const [was, is] = [asText(before), asText(after)];
  if (after === null) return [{ path, line: 1, before: was.split(/\r?\n/, 1).join(), after }];
  if (before === null) return [{ path, line: 1, before, after: is }];
  return structuredPatch(path, path, was, is, "", "", { context: 0 }).hunks.map((hunk) => {
    const side = (sign: string): string | null => {
      const lines = hunk.lines.filter((line) => line.startsWith(sign));
      return lines.length > 0 ? lines.map((line) => line.slice(1).trimEnd()).join("\n") : null;
    };
    return { path, line: hunk.oldStart, before: side("-"), after: side("+") };
  });
}

export interface Applied {
  mutation: CaseEvidence["mutation"];
  /** Whether every edited file is as it was before, as after a command that regenerates it. */
  isUndone(): boolean;
  /** The first file that the edits leave with a new syntax error. */
  unparsable(): Promise<string | undefined>;
}

type Changed = [file: string, { before: string | null; after: string | null }][];

const isJson = (text: string | null): boolean => jsonIn(asText(text).trim()) !== undefined;

async function firstUnparsable(changed: Changed): Promise<string | undefined> {
  for (const [file, { before, after }] of changed) {
    if (after === null) continue;
    if (file.endsWith(".json") && isJson(before) && !isJson(after)) return file;
    if (!languageOf(file)) continue;
    const errorsIn = (text: string | null): Promise<number> =>
      syntaxErrorsIn(file, asText(text)).catch((error: unknown) => {
        if (error instanceof CatchproofError && error.code === "no_parser") return 0;
        throw error;
      });
    const errors = await errorsIn(after);
    if (errors > 0 && errors > (await errorsIn(before))) return file;
  }
  return undefined;
}

export function applyEdits(workspace: Editable, edits: readonly Edit[]): Applied {
  const draft = new Draft(workspace);
  try {
    for (const edit of edits) applyEdit(draft, edit);
    const changed = [...draft.files].filter(([, { before, after }]) => before !== after);
    const differences: Difference[] = [];
    for (const [file, { before, after }] of changed) {
      const path = relative(workspace.directory, file);
      const content = after === null ? null : Buffer.from(after, "latin1");
      workspace.write(path, content);
      differences.push(...differencesOf(path, before, after));
    }
    // A case is reported at its first edit's line, so that difference leads.
    const line = edits[0]?.kind === "replace" ? edits[0].line : undefined;
    const distance = (one: Difference): number => Math.abs((one.line ?? 0) - (line ?? 0));
    if (line && changed.length === 1) differences.sort((a, b) => distance(a) - distance(b));
    return {
      mutation:
        changed.length > 0
          ? {
              kind: "changed",
              differences: differences.slice(0, MOST_DIFFERENCES).map(clipDifference),
            }
          : { kind: "unchanged" },
      isUndone: () =>
        changed.length > 0 && changed.every(([file, { before }]) => contentOf(file) === before),
      unparsable: () =>
        firstUnparsable(changed).then((file) => file && relative(workspace.directory, file)),
    };
  } catch (error) {
    return {
      mutation: { kind: "rejected", message: messageIn(workspace, error) },
      isUndone: () => false,
      unparsable: async () => undefined,
    };
  }
}

/** An error's message, fit for evidence: it does not say where the copy lies. */
export const messageIn = ({ directory }: Editable, error: unknown): string =>
  messageOf(error).replaceAll(directory, ".").toWellFormed();

export function describeEdits(edits: readonly Edit[]): string {
  const words = edits.map((edit) => {
    if (edit.kind === "patch") return "Apply a patch.";
    if (edit.kind !== "replace")
      return `${edit.kind === "create" ? "Create" : "Delete"} ${edit.path}.`;
    return `In ${edit.path}, ${quote(edit.find, 50)} becomes ${quote(edit.replace, 50)}.`;
  });
  return words.join(" ") || "No edit.";
}
