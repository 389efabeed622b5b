import { ValidationError } from "../../../core/errors.ts";
import { nameSome, quote } from "../../../core/text/format.ts";
import { isObject, parseReportJson } from "../json.ts";
import { type Findings, type FoundTest, noFindings } from "./assemble.ts";
import { firstLine } from "./failure-kind.ts";
import type { TestFailure } from "./test-report.ts";

type Ending = "pass" | "fail" | "skip";

/** A package or a test. Reruns repeat both, so each keeps all of its endings. */
interface Unit {
  endings: Ending[];
  running: boolean;
  output: string;
}

interface Package extends Unit {
  tests: Map<string, Unit>;
  failedBuild: string | null;
}

const STATUS = { pass: "passed", fail: "failed", skip: "skipped" } as const;
const newUnit = (): Unit => ({ endings: [], running: true, output: "" });
const textOf = (value: unknown): string => (typeof value === "string" ? value : "");

export function readGoTest(text: string, name: string): Findings {
  const found = noFindings();
  const packages = new Map<string, Package>();
  const builds = new Map<string, string>();
  // Before Go 1.24, the compiler's errors come as plain text among the events.
  let plainText = "";

  text.split(/\r\n?|\n/).forEach((line, index) => {
    if (!line.trimStart().startsWith("{")) {
      const where = /^FAIL\t(\S+) \[\w+ failed\]/.exec(line)?.[1];
      plainText += `${line}\n`;
      if (where === undefined) return;
      found.setupErrors.push(loadError(where, "The package did not build.", plainText));
      plainText = "";
      return;
    }
    const event = parseEvent(line, `${name}, line ${index + 1},`);
    if (event === null) {
      found.incomplete.push(`Line ${index + 1} is not a whole event.`);
    } else if (textOf(event.Action).startsWith("build-")) {
      const path = textOf(event.ImportPath);
      builds.set(path, (builds.get(path) ?? "") + textOf(event.Output));
    } else {
      record(event, packages);
    }
  });

  if (packages.size === 0 && found.setupErrors.length === 0) {
    if (builds.size === 0 && found.incomplete.length === 0) {
      throw new ValidationError(`${name} holds no event of go test -json.`);
    }
    found.incomplete.push("No package has a result.");
  }
  for (const [path, unit] of packages) readPackage(path, unit, builds, found);
  return found;
}

function parseEvent(line: string, name: string): Record<string, unknown> | null {
  try {
    const event = parseReportJson(line, name);
    return isObject(event) && typeof event.Action === "string" ? event : null;
  } catch (error) {
    if (error instanceof ValidationError && error.code === "malformed_json") return null;
    throw error;
  }
}

function record(event: Record<string, unknown>, packages: Map<string, Package>): void {
  const { Action: action } = event;
  const path = textOf(event.Package);
  const owner = packages.get(path) ?? { ...newUnit(), tests: new Map(), failedBuild: null };
  packages.set(path, owner);
  const testName = textOf(event.Test);
  const unit: Unit = testName ? (owner.tests.get(testName) ?? newUnit()) : owner;
  if (testName) owner.tests.set(testName, unit);

  if (action === "start" || action === "run") {
    owner.running = true;
    unit.running = true;
    unit.output = "";
  } else if (action === "output") {
    unit.output += textOf(event.Output);
  } else if (action === "pass" || action === "fail" || action === "skip") {
    unit.endings.push(action);
    unit.running = false;
    if (event.FailedBuild) owner.failedBuild = textOf(event.FailedBuild);
  }
}

function readPackage(
  path: string,
  unit: Package,
  builds: ReadonlyMap<string, string>,
  found: Findings,
): void {
  const passed = !unit.running && unit.endings.at(-1) === "pass";
  const tests = [...unit.tests]
    // A benchmark that passes has no final event.
    .filter(([name, test]) => !(passed && test.running && name.startsWith("Benchmark")))
    .map(([name, test]) => readTest(path, name, test));
  sharePanic(tests);
  for (const test of tests) found.tests.push(test);

  const unfinished = tests.filter(({ status }) => status === "unfinished");
  if (unfinished.length > 0) {
    const names = nameSome(unfinished.map((test) => test.path[1] as string));
    const timedOut = [unit, ...unit.tests.values()].some(({ output }) => TIMEOUT.test(output));
    const cause = timedOut ? ": go test timed out" : "";
    found.incomplete.push(`In ${quote(path)}, ${names} started and never finished${cause}.`);
  } else if (unit.running) {
    found.incomplete.push(`The package ${quote(path)} has no result.`);
  } else if (unit.failedBuild !== null) {
    const output = builds.get(unit.failedBuild) ?? unit.output;
    found.setupErrors.push(loadError(path, "The package did not build.", output));
  } else if (unit.endings.at(-1) === "fail" && !tests.some(({ failure }) => failure)) {
    found.setupErrors.push(loadError(path, "The package failed outside its tests.", unit.output));
  }
  if (tests.some(({ failure }) => failure?.type === "panic")) {
    found.notes.push(`A panic ended ${quote(path)}, so any later tests in it never started.`);
  }
}

/** Go prints a subtest's panic under its topmost parent. The last subtest to start had it. */
function sharePanic(tests: readonly FoundTest[]): void {
  const top = tests.find(({ failure }) => failure?.type === "panic");
  const last = tests.findLast(({ path }) => top && path[1]?.startsWith(`${top.path[1]}/`));
  if (top?.failure && last?.failure?.kind === "unknown") last.failure = { ...top.failure };
}

function readTest(owner: string, name: string, { endings, running, output }: Unit): FoundTest {
  const last = endings.at(-1);
  const status = running || last === undefined ? "unfinished" : STATUS[last];
  return {
    path: [owner, name],
    status,
    failure: status === "failed" ? failureOf(output) : null,
    retries: Math.max(0, endings.length - (running ? 0 : 1)),
    flaky: endings.includes("pass") && endings.includes("fail"),
  };
}

const TIMEOUT = /^panic: test timed out after .*/m;

function failureOf(output: string): TestFailure {
  const trace = output.replace(/^ *(?:=== [A-Z]+|--- FAIL:) .*\n?/gm, "").trim();
  const timeout = TIMEOUT.exec(output)?.[0];
  if (timeout) return { kind: "timeout", type: null, message: timeout, trace };
  const panic = /^panic: (.*)/m.exec(output)?.[1];
  if (panic !== undefined) return { kind: "error", type: "panic", message: panic, trace };
  // t.Error and t.Fatal print their place. A parent that fails through a subtest prints nothing.
  const kind = /\.go:\d+: /.test(trace) ? "assertion" : "unknown";
  return { kind, type: null, message: firstLine(trace), trace };
}

const loadError = (where: string, message: string, output: string): Findings["setupErrors"][0] => ({
  kind: "load",
  where,
  type: null,
  message,
  trace: output.trim(),
});
