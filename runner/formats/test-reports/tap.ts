import { createRequire } from "node:module";
import type { Parser, Result } from "tap-parser";
import { CatchproofError, messageOf, ValidationError } from "../../../core/errors.ts";
import { plural, quote } from "../../../core/text/format.ts";
import { checkReportLimit } from "../../files/limits.ts";
import { isObject, type JsonObject, textOf } from "../json.ts";
import { type Findings, ID_SEPARATOR, noFindings } from "./assemble.ts";
import { describeFailure, isBreakdown, isSourceFile } from "./failure-kind.ts";
import { endsInsideResult, FURTHER_ERROR, tapLines } from "./tap-lines.ts";
import { isTape, tapeFailure, tapeTests } from "./tape.ts";
import type { TestFailure } from "./test-report.ts";

/** The top level of a TAP stream, or one subtest. */
export interface TapLevel {
  name: string;
  points: { result: Result; subtest: TapLevel | null }[];
  /** Each with the number of points that came before it. */
  comments: { text: string; before: number }[];
  /** How many points the plan announces. */
  planned: number | null;
  bailOut: string | null;
  /** A subtest that no point has closed. */
  open: TapLevel | null;
  /** A result stands where TAP allows none, as when two streams are joined. */
  strayResult: boolean;
}

export function parseTap(text: string, name: string): TapLevel {
  // It is slow to load, and most runners write no TAP.
  const tap = createRequire(import.meta.url)("tap-parser") as typeof import("tap-parser");
  const parser = new tap.Parser();
  const top = watch(parser, 1, name);
  try {
    // Line by line, since the parser copies what is left of its buffer for every line.
    for (const line of tapLines(text)) parser.write(`${line}\n`);
    parser.end();
  } catch (error) {
    if (error instanceof CatchproofError) throw error;
    throw new ValidationError(`${name} is not valid TAP: ${messageOf(error).slice(0, 200)}`);
  }
  return top;
}

function watch(parser: Parser, depth: number, name: string): TapLevel {
  checkReportLimit("reportDepth", depth, name);
  const level: TapLevel = {
    name: "",
    points: [],
    comments: [],
    planned: null,
    bailOut: null,
    open: null,
    strayResult: false,
  };
  parser.on("child", (child: Parser) => {
    level.open = watch(child, depth + 1, name);
    level.open.name = child.name;
  });
  parser.on("assert", (result: Result) => {
    level.points.push({ result, subtest: level.open });
    level.open = null;
  });
  parser.on("comment", (line: string) => {
    level.comments.push({ text: line.replace(/^\s*#/, "").trim(), before: level.points.length });
  });
  parser.on("plan", ({ start, end }: { start: number; end: number }) => {
    // The parser makes up a plan for a stream that has none.
    if (!parser.syntheticPlan) level.planned = Math.max(0, end - start + 1);
  });
  parser.on("extra", (text: string) => {
    level.strayResult ||= /^ *(?:not ok\b|ok \d)/m.test(text);
  });
  parser.on("bailout", (reason: string) => {
    level.bailOut = reason;
  });
  return level;
}

/** Counts leaves. A parent is listed only when it failed for a reason of its own. */
export function readTap(text: string, name: string): Findings {
  const found = noFindings();
  const top = parseTap(text, name);
  if (top.bailOut !== null) {
    found.incomplete.push(`The run bailed out${top.bailOut ? `: ${quote(top.bailOut)}` : ""}.`);
  }
  if (endsInsideResult(text)) found.incomplete.push("The stream stops inside its last result.");
  if (top.strayResult) {
    found.incomplete.push("A result lies outside the plan. Does the file join several streams?");
  }
  readLevel(top, [], false, found);
  if (!isTape(text) || top.points.length !== found.tests.length) return found;
  found.tests.forEach((test, index) => {
    const { name: said, diag } = (top.points[index] as TapLevel["points"][0]).result;
    if (test.failure) test.failure = tapeFailure(said, diag?.operator, test.failure);
  });
  return { ...found, tests: tapeTests(found.tests, top.comments) };
}

const AVA_FILE_BROKE = /^\S.*\.[cm]?[jt]sx? exited (?:with a non-zero exit code|due to )/;

function readLevel(level: TapLevel, outer: string[], excused: boolean, found: Findings): void {
  const { points, planned, open } = level;
  const label = outer.length > 0 ? `The subtest ${quote(outer.join(ID_SEPARATOR))}` : "The stream";
  if (planned === null) {
    found.incomplete.push(`${label} has no plan (1..N), so it may have been cut short.`);
  } else if (planned !== points.length) {
    found.incomplete.push(`${label} plans ${plural(planned, "test")} and holds ${points.length}.`);
  }

  points.forEach(({ result, subtest }, index) => {
    // Nothing that was skipped can fail, so there the directive is part of the name.
    const skip = result.ok && result.skip;
    const tail = result.skip && !skip ? ` # SKIP ${result.skip === true ? "" : result.skip}` : "";
    const own = (result.name + tail).replace(/ # EXPECTED FAILURE.*/, "").trim();
    const path = [...outer, own || subtest?.name || `test ${index + 1}`];
    const diagnostics = isObject(result.diag) ? result.diag : {};
    const isSuite = diagnostics.type === "suite";
    const todo = excused || Boolean(result.todo);
    const file = textOf(diagnostics.location)?.replace(/:\d+:\d+$/, "");
    const first = found.tests.length;
    const errorsBefore = found.setupErrors.length;
    const isParent = subtest !== null && (subtest.points.length > 0 || subtest.open !== null);
    if (subtest && (isParent || subtest.planned)) readLevel(subtest, path, todo, found);

    if (todo || skip || (result.ok && subtest?.planned === 0 && !isParent)) {
      if (!isParent) found.tests.push({ path, file, status: "skipped", todo });
      if (!isParent && !result.ok) {
        found.notes.push(
          `${quote(path.join(ID_SEPARATOR))} says "not ok" with TODO, so it counts as skipped.`,
        );
      }
    } else if (result.ok && /# EXPECTED FAILURE/.test(result.name)) {
      if (!isParent) found.tests.push({ path, file, status: "skipped", todo: true });
    } else if (result.ok) {
      if (!isParent && !isSuite) found.tests.push({ path, file, status: "passed" });
    } else {
      const failure = failureOf(result.name, diagnostics);
      const childFailed =
        found.setupErrors.length > errorsBefore ||
        found.tests.slice(first).some((test) => test.failure);
      const { failureType = "subtestsFailed" } = diagnostics;
      if (childFailed && failureType === "subtestsFailed") return;
      if (isParent && (isSuite || !result.diag) && failure.kind !== "timeout") {
        found.setupErrors.push({ ...failure, kind: "hook", where: path.join(ID_SEPARATOR) });
        return;
      }
      // A file that did not load, or a describe() that threw, is reported as a test.
      const namesFile = outer.length === 0 && isSourceFile(result.name) && "error" in diagnostics;
      if ("exitCode" in diagnostics || isSuite || namesFile || AVA_FILE_BROKE.test(result.name)) {
        if (failure.kind !== "timeout" && failure.kind !== "hook") failure.kind = "load";
      }
      found.tests.push({ path, file, status: "failed", failure });
    }
  });

  if (open) {
    const path = [...outer, open.name];
    found.incomplete.push(`The subtest ${quote(path.join(ID_SEPARATOR))} has no result.`);
    readLevel(open, path, excused, found);
  }
}

/** AVA calls every failure an AssertionError, and prints what happened under a label. */
function avaFailure(testName: string, { details, values, at }: JsonObject): TestFailure | null {
  const labelled = details ?? values;
  const [label, value] = (isObject(labelled) && Object.entries(labelled)[0]) || [];
  if (label === undefined || typeof value !== "string") return null;
  const thrown = /^(?:Error thrown in test|Rejected promise returned by test)/.test(label);
  const type = thrown ? (/^\w*Error\b/.exec(value)?.[0] ?? "Error") : "AssertionError";
  const said = thrown ? /^ {2}message: .(.*?).,$/m.exec(value)?.[1] : undefined;
  return describeFailure(testName, {
    type,
    message: said ?? `${label}\n${value}`,
    trace: textOf(at),
  });
}

/** The keys are those of node:test, node-tap, tape and vitest. */
function failureOf(testName: string, diagnostics: JsonObject): TestFailure {
  const breakdown = Object.entries(diagnostics)
    .filter(([key]) => FURTHER_ERROR.test(key))
    .map(([, error]) =>
      describeFailure(testName, { message: isObject(error) ? textOf(error.message) : null }),
    )
    .find(({ kind }) => isBreakdown(kind));
  if (breakdown) return breakdown;
  const ava = diagnostics.name === "AssertionError" && avaFailure(testName, diagnostics);
  if (ava) return ava;
  const error = isObject(diagnostics.error) ? diagnostics.error : diagnostics;
  const text = {
    message: textOf(error.error) ?? textOf(error.message) ?? textOf(diagnostics.message),
    trace: textOf(error.stack) ?? textOf(diagnostics.at),
  };
  const framework = describeFailure(testName, { ...text, type: textOf(diagnostics.failureType) });
  if (framework.kind === "timeout" || framework.kind === "hook") return framework;
  if ("expired" in diagnostics) return { ...framework, kind: "timeout" };
  // Node leaves out the name of a plain Error.
  const type = textOf(error.name) ?? (error.failureType && text.trace ? "Error" : undefined);
  const failure = describeFailure(testName, { ...text, type });
  const compares = ["operator", "diff", "expected", "wanted"].some((key) => key in diagnostics);
  return failure.kind === "unknown" && compares ? { ...failure, kind: "assertion" } : failure;
}
