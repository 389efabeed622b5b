import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathWithin } from "../process/paths.ts";
import { codeOnly } from "../repro/operators.ts";
import { parseTrace, type TraceFrame } from "../repro/trace.ts";
import { isBreakdown } from "./failure-kind.ts";
import type { TestReport } from "./test-report.ts";

const JAVASCRIPT = /\.[cm]?[jt]sx?$/;
/** A hook or a fixture, up to its opening bracket. */
const HOOK_CALL =
  /\b(?:(?:before|after)Each|onTestFinished|(?:test|it|base|baseTest)\.extend(?:<[^(]*>)?)\s*\(/g;

/** The offset of the bracket that closes the one at `opening`, or -1. */
function closingOf(code: string, opening: number): number {
  let depth = 0;
  for (let at = opening; at < code.length; at++) {
    // An escaped bracket belongs to a regular expression.
    if (code[at] === "\\") at++;
    else if (code[at] === "(") depth++;
    else if (code[at] === ")" && --depth === 0) return at;
  }
  return -1;
}

function liesInHook(code: string, { line, column = 1 }: TraceFrame): boolean {
  const offset = code.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, column);
  return [...code.matchAll(HOOK_CALL)].some(({ index, 0: call }) => {
    const opening = index + call.length - 1;
    return opening < offset && offset <= closingOf(code, opening);
  });
}

/** The code of a project's own JavaScript file, or null. */
function codeAt(root: string, spelled: string): string | null {
  if (!JAVASCRIPT.test(spelled) || spelled.includes("node_modules")) return null;
  // Vitest puts a function's name before the path, and either may hold spaces.
  for (let path = spelled; path !== ""; path = path.replace(/^[^ ]* ?/, "")) {
    try {
      const file = join(root, path);
      if (pathWithin(root, file)) return codeOnly(path, readFileSync(file, "utf8"));
    } catch {
      // That was not yet the path.
    }
  }
  return null;
}

/**
 * Vitest and Jest report a broken `beforeEach` as a failure of the test, whose body never ran. Only
 * the source under `root` shows that the trace begins in a hook.
 */
export function markBrokenHooks(report: TestReport, root: string): TestReport {
  const sources = new Map<string, string | null>();
  const codeOf = ({ path }: TraceFrame): string | null => {
    if (!sources.has(path)) sources.set(path, codeAt(root, path));
    return sources.get(path) ?? null;
  };
  for (const { id, failure, todo } of report.tests) {
    if (todo || !failure || isBreakdown(failure.kind)) continue;
    const outermost = parseTrace(failure.trace).frames.find((frame) => codeOf(frame) !== null);
    if (!outermost || !liesInHook(codeOf(outermost) as string, outermost)) continue;
    failure.kind = "hook";
    report.setupErrors.push({ ...failure, kind: "hook", where: id });
  }
  return report;
}
