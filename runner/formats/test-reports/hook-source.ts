import { readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { pathWithin } from "../../process/paths.ts";
import { parseTrace, type TraceFrame } from "../../repro/trace.ts";
import { ID_SEPARATOR } from "./assemble.ts";
import { isBreakdown } from "./failure-kind.ts";
import type { TestReport, TestResult } from "./test-report.ts";

const JAVASCRIPT = /\.[cm]?[jt]sx?$/;
const JVM_TEST_FOLDERS = "**/src/test/{java,kotlin}";

/** A hook or a fixture, up to the bracket that opens it. */
const HOOK = {
  javascript:
    /\b(?:(?:before|after)(?:Each|All)|onTestFinished|(?:test|it|base|baseTest)\.extend(?:<[^(]*>)?)\s*\(/g,
  go: /^func \([^)]*\) (?:(?:Setup|TearDown)(?:Test|SubTest|Suite)|(?:Before|After)Test)\([^{]*\{/gm,
  jvm: /@(?:Before|After)(?:Each|Method|Test)?\b[^{;]*\{/g,
};

/** A hook that is given a name or a call's result, so that its code may be anywhere. */
const HOOK_ELSEWHERE =
  /\b(?:before|after)(?:Each|All)\s*\(\s*(?!async\b|function\b)[\w$.]+\s*[(),]/;
const TEST_CALL = /\b(?:test|it|specify)(?:\.\w+(?:\((?:[^()]|\([^()]*\))*\)(?=\s*\())?)*\s*\(/g;
/** V8 keeps this many frames unless it is told otherwise. */
const FRAMES_IN_CUT_TRACE = 10;
const STRINGS_AND_COMMENTS =
  /"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|\/\/.*|\/\*[\s\S]*?\*\//g;

/** The offset of the bracket that closes the one at `opening`, or -1. */
function closingOf(code: string, opening: number): number {
  const [open, close] = code[opening] === "(" ? "()" : "{}";
  let depth = 0;
  for (let at = opening; at < code.length; at++) {
    // An escaped bracket belongs to a regular expression.
    if (code[at] === "\\") at++;
    else if (code[at] === open) depth++;
    else if (code[at] === close && --depth === 0) return at;
  }
  return -1;
}

function liesIn(pattern: RegExp, code: string, { line, column }: TraceFrame): boolean {
  const lines = code.split("\n", line);
  const text = lines.pop() ?? "";
  const start = lines.reduce((sum, { length }) => sum + length + 1, 0);
  // The JVM gives no column, so any part of the line may be meant.
  const [first, last] = [start + (column ?? 0), start + (column ?? text.length)];
  return [...code.matchAll(pattern)].some(({ index, 0: head }) => {
    const opening = index + head.length - 1;
    return opening < last && first <= closingOf(code, opening);
  });
}

function pathsOf({ path, partial }: TraceFrame, jvmFolders: () => string[]): string[] {
  if (partial) return jvmFolders().map((folder) => join(folder, path));
  if (!JAVASCRIPT.test(path) || path.includes("node_modules")) return [];
  // Vitest puts a function's name before the path, and either may hold spaces.
  return path.split(" ").map((_, skipped, words) => words.slice(skipped).join(" "));
}

/** The code of the first of these that is a file of the project, or null. */
function codeAt(root: string, paths: readonly string[]): string | null {
  for (const path of paths) {
    try {
      const file = join(root, path);
      if (pathWithin(root, file))
        return readFileSync(file, "utf8").replace(STRINGS_AND_COMMENTS, (text) =>
          text.replace(/[^\n]/g, "\0"),
        );
    } catch {
      // That was not the path.
    }
  }
  return null;
}

/** testify gives the place of each line that led to a failure, as a panic does. */
function beganInGoHook(trace: string, root: string): boolean {
  const firstFailure = trace.replace(/\tError: .*/s, "");
  const places = [...firstFailure.matchAll(/(?<=\t)([^\t\n]*_test\.go):(\d+)/g)];
  return places.some(([, path = "", line]) => {
    const code = codeAt(root, [path]);
    return !!code && liesIn(HOOK.go, code, { path, line: Number(line) });
  });
}

/**
 * Vitest, JUnit and testify report a broken `beforeEach` as a failure of the test, whose body never
 * ran. Only the source under `root` shows that the trace begins in a hook.
 */
export function markBrokenHooks(report: TestReport, root: string): TestReport {
  const sources = new Map<string, string | null>();
  // Each module of a project has its own.
  let folders: string[] | undefined;
  const ignore = ["**/node_modules/**", "**/target/**"];
  const jvmFolders = (): string[] =>
    (folders ??= globSync(JVM_TEST_FOLDERS, {
      cwd: root,
      ignore,
      onlyDirectories: true,
      expandDirectories: false,
    }));
  const codeOf = (frame: TraceFrame): string | null => {
    if (!sources.has(frame.path)) sources.set(frame.path, codeAt(root, pathsOf(frame, jvmFolders)));
    return sources.get(frame.path) ?? null;
  };
  function beganInHook({ id, file }: TestResult, frames: TraceFrame[]): boolean {
    const own = frames.filter((frame) => codeOf(frame) !== null);
    const [outermost] = own;
    const hook = outermost?.partial ? HOOK.jvm : HOOK.javascript;
    if (outermost && liesIn(hook, codeOf(outermost) as string, outermost)) return true;
    if (own.some((frame) => liesIn(TEST_CALL, codeOf(frame) as string, frame))) return false;
    // Nothing shows that the test's body ran. That matters if a hook could have left this trace.
    const code = codeOf({ path: file ?? (id.split(ID_SEPARATOR)[0] as string), line: 1 }) ?? "";
    const isCut =
      frames.length >= FRAMES_IN_CUT_TRACE && !own.some((frame) => codeOf(frame) === code);
    return HOOK_ELSEWHERE.test(code) || (isCut && code.search(HOOK.javascript) >= 0);
  }
  for (const test of report.tests) {
    const { id, failure, todo } = test;
    if (todo || !failure || isBreakdown(failure.kind)) continue;
    const isHook =
      report.format === "go-test"
        ? beganInGoHook(failure.trace, root)
        : beganInHook(test, parseTrace(failure.trace).frames);
    if (!isHook) continue;
    failure.kind = "hook";
    report.setupErrors.push({ ...failure, kind: "hook", where: id });
  }
  // In Go a parent fails with its subtests.
  for (const { id, failure } of report.format === "go-test" ? report.tests.toReversed() : []) {
    if (failure?.kind !== "unknown") continue;
    const below = report.tests.filter((test) => test.failure && test.id.startsWith(`${id}/`));
    if (below.length > 0 && below.every((test) => test.failure?.kind === "hook"))
      failure.kind = "hook";
  }
  return report;
}
