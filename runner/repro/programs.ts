import { posix } from "node:path";
import type { FileChange } from "../git/diff.ts";
import { isCode } from "../git/roles.ts";

// A program that is not there prints nothing and exits nonzero. A test that starts it then fails by
// an ordinary assertion, though the change only moved or added the file.

const STARTS_PROCESS =
  /\b(?:spawn\w*|exec(?:File|Sync|FileSync|a\w*)|fork|Popen|os\.system|exec\.Command|ProcessBuilder|Command::new)\(|\bchild_process\b|\bsubprocess\b/;

/** A changed file, with each set of words by which a command may name it. */
export interface Program {
  path: string;
  /** Only the fixed revision has it. */
  isNew: boolean;
  spellings: string[][];
}

/** `files` are all those of the fixed revision. */
export function changedPrograms(
  sources: readonly FileChange[],
  files: Iterable<string>,
): Program[] {
  const all = [...files];
  return sources
    .filter(({ status }) => status !== "deleted")
    .map(({ path, status }) => {
      const { base, name, ext, dir } = posix.parse(path);
      const folder = posix.basename(dir);
      const hasNamesake = all.some((other) => other !== path && posix.basename(other) === base);
      const spellings = [hasNamesake && folder ? [folder, base] : [base]];
      if (ext === ".py") spellings.push([`${folder}.${name}`], [`-m ${name}`]);
      if (base === "__main__.py") spellings.push([`-m ${folder}`]);
      if (base === "main.go") spellings.push(["run", folder]);
      return { path, spellings, isNew: status === "added" || status === "renamed" };
    });
}

function quotedIn(code: string): string {
  const quoted = code.replace(/^\s*(?:import|from)\b.*/gm, "").match(/(["'`]).*?\1/g) ?? [];
  return quoted.map((one) => one.slice(1, -1)).join(" ");
}

/**
 * The new or moved data file that a test hands over by its place. Many loaders read a missing one
 * as empty.
 */
export function givenInput(programs: readonly Program[], code: string): string | undefined {
  const parts = ` ${quotedIn(code).replace(/[\s/\\]+/g, " ")} `;
  return programs.find(
    ({ path, isNew }) =>
      isNew && !isCode(path) && parts.includes(` ${path.split("/").slice(-2).join(" ")} `),
  )?.path;
}

/** The new file that a test's code starts as a process. */
export function startedProgram(programs: readonly Program[], code: string): string | undefined {
  if (!STARTS_PROCESS.test(code)) return undefined;
  const text = quotedIn(code);
  const words = new Set(text.match(/-m [\w.]+|[^\s/\\]+/g)?.flatMap(withModule));
  const named = programs.filter(({ spellings }) =>
    spellings.some((spelling) => spelling.every((word) => words.has(word))),
  );
  // Beside a mended program, a bare `config.js` is more likely that program's input.
  const startsMended = named.some(({ isNew }) => !isNew);
  return named.find(({ isNew, path }) => isNew && (!startsMended || text.includes(path)))?.path;
}

/** `-m app.tools.sum` also names `tools.sum` and `-m sum`. */
function withModule(word: string): string[] {
  if (!word.startsWith("-m ")) return [word];
  const parts = word.slice(3).split(".");
  return [parts.slice(-2).join("."), `-m ${parts.at(-1)}`];
}
