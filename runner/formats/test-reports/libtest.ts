import { nameSome, plural, quote } from "../../../core/text/format.ts";
import { type Findings, type FoundTest, noFindings, withoutColour } from "./assemble.ts";
import { firstLine } from "./failure-kind.ts";
import type { TestFailure } from "./test-report.ts";

/** Cargo announces each test program on standard error, which is why both streams are wanted. */
const TARGET =
  /^ +(?:Running (?:unittests )?(.+) \(.*?([^/\\]+)-[\da-f]+(?:\.exe)?\)|Doc-tests (\S+))$/;
const RUNNING = /^running (\d+) tests?$/;
const RESULT = /^test (.+?)(?: - (?:should panic|compile|compile fail))? \.\.\.(?: (.*))?$/;
const TOTALS = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/;

interface Program {
  name: string;
  file: string | null;
  announced: number;
  lines: string[];
}

export const ranNoTest = (name: string): string => `${quote(name)} started and ran no test.`;

/** Reads what `cargo test` prints. A test's id is its test program and its path. */
export function readLibtest(text: string): Findings {
  const found = noFindings();
  const output = withoutColour(text).replace(/\r\n?/g, "\n");
  const programs: Program[] = [];
  const targets: Pick<Program, "name" | "file">[] = [];
  let open: Program | undefined;
  const lines = output.split("\n");
  // Where the streams were kept apart, every heading comes first. Otherwise each comes just before
  // its tests, and a program with a harness of its own has a heading only.
  const firstRun = lines.findIndex((line) => RUNNING.test(line));
  const isMerged =
    lines.findLastIndex((line) => TARGET.test(line)) > firstRun ||
    lines.filter((line) => RUNNING.test(line)).length <
      lines.filter((line) => TARGET.test(line)).length;
  const silent: typeof targets = [];
  for (const line of lines) {
    const target = TARGET.exec(line);
    // Nothing that a test prints may open a program, so the last one must have ended.
    const announced = open ? undefined : RUNNING.exec(line)?.[1];
    if (target) {
      if (isMerged) silent.push(...targets.splice(0));
      targets.push({ name: target[2] ?? `${target[3]} (doc)`, file: target[1] ?? null });
      open = undefined;
    } else if (announced) {
      // Doc-tests may come in two runs under one heading.
      const last = programs.at(-1) ?? { name: "", file: null };
      open = { ...(targets.shift() ?? last), announced: Number(announced), lines: [] };
      programs.push(open);
    } else {
      open?.lines.push(line);
      if (TOTALS.test(line)) open = undefined;
    }
  }
  for (const program of programs) readProgram(program, found);
  for (const { name } of [...silent, ...targets]) found.incomplete.push(ranNoTest(name));
  for (const [message, where = ""] of output.matchAll(/^error: could not compile `(.+?)`.*/gm)) {
    const trace = output.slice(Math.max(0, output.search(/^error/m))).trim();
    found.setupErrors.push({ kind: "load", where, type: null, message, trace });
  }
  if (found.setupErrors.length + programs.length === 0)
    found.incomplete.push("No test program ran.");
  return found;
}

const DOC_LINE = / \(line (\d+)\)/;

function readProgram({ name, file, announced, lines }: Program, found: Findings): void {
  const end = lines.findIndex((line) => /^(?:failures|successes):$/.test(line));
  const [, ...printed] = lines.join("\n").split(/^---- (.+) stdout ----$/m);
  const outputs = new Map(printed.flatMap((test, at) => (at % 2 ? [] : [[test, printed[at + 1]]])));
  const [, passed, failed, ignored] = TOTALS.exec(lines.at(-1) ?? "")?.map(Number) ?? [];
  // A test's own output may come between its name and its result, so the closing list decides.
  const listed = lines.slice(lines.lastIndexOf("failures:") + 1);
  const failures = new Set(failed ? listed.map((line) => line.trim()) : []);

  const tests = lines.slice(0, end < 0 ? undefined : end).flatMap((line): FoundTest[] => {
    const [, test, word = ""] = RESULT.exec(line) ?? [];
    if (test === undefined) return [];
    const common = { path: [name, test], file: file ?? /^(\S+\.rs) - /.exec(test)?.[1] };
    if (word === "FAILED" || failures.has(test)) {
      return [{ ...common, status: "failed", failure: failureOf(outputs.get(test) ?? "") }];
    }
    if (word.startsWith("ignored")) return [{ ...common, status: "skipped" }];
    return [{ ...common, status: word === "ok" || passed !== undefined ? "passed" : "unfinished" }];
  });
  // A doc test is named for its line, which any edit above it moves. Its order stays.
  const lineOf = ({ path }: FoundTest): number => Number(DOC_LINE.exec(path[1] ?? "")?.[1] ?? 0);
  for (const test of tests.toSorted((a, b) => lineOf(a) - lineOf(b)))
    found.tests.push({ ...test, path: [name, (test.path[1] ?? "").replace(DOC_LINE, "")] });

  const count = (wanted: string): number => tests.filter(({ status }) => status === wanted).length;
  const label = name ? quote(name) : "A test program";
  if (passed === undefined) {
    const cut = tests
      .filter(({ status }) => status === "unfinished")
      .map(({ path }) => path[1] ?? "");
    const during = cut.length > 0 ? `, during ${nameSome(cut)}` : "";
    found.incomplete.push(`${label} stopped before its result${during}.`);
  } else if (
    count("passed") !== passed ||
    count("failed") !== failed ||
    count("skipped") !== ignored
  ) {
    found.incomplete.push(
      `${label} announces ${plural(announced, "test")}, and the results that it lists differ. Leave out --quiet and --nocapture.`,
    );
  }
}

const PANIC = /^thread '.*?'(?: \(\d+\))? panicked at (.*)\n?(.*)/m;
/** Rust's own words for a fault in the code. `assert!` with a message panics in the author's. */
const FAULT =
  /^(?:called `\w+::\w+\(\)` on|attempt to |index out of bounds|range (?:start|end) index|byte index|not (?:yet )?implemented|internal error: entered unreachable)/;

function failureOf(output: string): TestFailure {
  const trace = output.replace(/^failures:$[\s\S]*/m, "").trim();
  if (/^Couldn't compile the test/m.test(trace)) {
    return { kind: "load", type: null, message: firstLine(trace), trace };
  }
  const [, place, next] = PANIC.exec(trace) ?? [];
  // Before Rust 1.73 the message came before the place.
  const message = (place?.endsWith(":") ? next : place?.replace(/^'/, "")) ?? firstLine(trace);
  if (
    /^assertion\b/.test(message) ||
    /^note: (?:test did not panic|panic did not contain)/m.test(trace)
  ) {
    return { kind: "assertion", type: null, message, trace };
  }
  const kind = FAULT.test(message) || message.startsWith("Error: ") ? "error" : "unknown";
  return { kind, type: place === undefined ? null : "panic", message, trace };
}
