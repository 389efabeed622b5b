import { readFileSync } from "node:fs";
import { devNull } from "node:os";
import { basename, dirname, extname } from "node:path";
import { exitedWith } from "../../core/kinds/process-outcome.ts";
import { runProcess } from "../process/run.ts";
import type { Workspace } from "../process/workspace.ts";
import { languageOf } from "../syntax/parse.ts";
import { editedCode } from "./source-text.ts";

const TIMEOUT_SECONDS = 120;
/** A program that a test starts is compiled out of the test runner's sight. */
const STARTS_PROGRAM =
  /child_process|\bexeca\b|\bzx\b|"os\/exec"|\b(?:subprocess|pexpect|pytester|script_runner|os\.system|os\.popen)\b/;

/** For the languages that have no parser here, or only one that forgives bad indentation. */
const SYNTAX_CHECKS: Record<string, string[]> = {
  ".py": ["python3", "-Sc", "import sys; compile(open(sys.argv[1], 'rb').read(), '', 'exec')"],
  ".sh": ["bash", "-n"],
  ".bash": ["bash", "-n"],
  ".rb": ["ruby", "-c"],
  ".php": ["php", "-l"],
};

function checkOf(path: string, starters: string): string[] | undefined {
  // Other ways to run TypeScript do not check its types.
  if (/\.[cm]?tsx?$/.test(path) && /\bts-node\b/.test(starters))
    return ["npm", "exec", "--offline", "--no", "--", "tsc", "--noEmit"];
  if (/\.[cm]?js$/.test(path)) return [process.execPath, "--check", basename(path)];
  if (path.endsWith(".go")) return ["go", "build", "-o", devNull, "."];
  const check = SYNTAX_CHECKS[extname(path)];
  return check && [...check, basename(path)];
}

const startersByCopy = new WeakMap<Workspace, string>();

/** The text of every file that may start a program. */
function startersIn(workspace: Workspace): string {
  const textIfStarter = (path: string): string[] => {
    const isShell = /\.(?:sh|bats)$|Makefile$/.test(path);
    if (!isShell && !/\.(?:[cm]?[jt]sx?|go|py)$/.test(path)) return [];
    const text = `${workspace.original(path)}`;
    return isShell || STARTS_PROGRAM.test(text) ? [text] : [];
  };
  if (!startersByCopy.has(workspace))
    startersByCopy.set(workspace, workspace.sources.flatMap(textIfStarter).join("\n"));
  return startersByCopy.get(workspace) as string;
}

/** The first edited file that its own compiler refuses, though it takes the original. */
export async function firstUncompilable(workspace: Workspace): Promise<string | undefined> {
  const paths = editedCode(workspace);
  if (paths.every(languageOf) && !startersIn(workspace)) return undefined;
  const compiles = async (path: string): Promise<boolean> => {
    const argv = checkOf(path, startersIn(workspace));
    const options = { cwd: dirname(workspace.resolve(path)), timeoutSeconds: TIMEOUT_SECONDS };
    return (
      !argv || exitedWith((await runProcess(argv, { ...options, env: workspace.env })).outcome, 0)
    );
  };
  for (const path of paths) {
    if (await compiles(path)) continue;
    const edited = paths.map((each) => [each, readFileSync(workspace.resolve(each))] as const);
    for (const each of paths) workspace.write(each, workspace.original(each) ?? "");
    const compiledBefore = await compiles(path);
    for (const [each, content] of edited) workspace.write(each, content);
    if (compiledBefore) return path;
  }
  return undefined;
}
