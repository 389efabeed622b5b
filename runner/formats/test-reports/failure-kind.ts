import type { FailureKind, TestFailure } from "./test-report.ts";

/** The words in which frameworks announce their own time limit, matched at a message's start. */
const TIMEOUT_MESSAGES = [
  /^Test timed out (?:in|after) \d/i, // vitest, node:test, JUnit 4, bun
  /^Test timeout of \d+ms exceeded/, // Playwright
  /^(?:thrown: ")?Exceeded timeout of \d/, // Jest
  /^(?:: )?Timeout - Async (?:callback|function)/, // Jasmine, older Jest
  /^Timeout of \d+ms exceeded/, // Mocha
  /^Timeout (?:>|\(>)\d/, // pytest-timeout
  /^\S+\(.{0,200}\) timed out after \d/, // JUnit 5
  /^timeout!$/, // node-tap
];
const TIMEOUT_TYPE =
  /^(?:testTimeoutFailure|test timeout|timed?_?out)$|(?:TestTimedOut|ThreadTimeout)Exception$/i;

const HOOK_MESSAGES = [
  /^Hook timed out in \d/, // vitest
  /^failed on (?:setup|teardown) with |^test (?:setup|teardown) failure/, // pytest
  /^(?:thrown: ")?Exceeded timeout of \d+ ?ms for a hook/, // Jest
  /^"(?:before|after)(?:All|Each)" hook timeout/, // Playwright
];
const HOOK_TYPE = /^(?:hookFailed|cancelledByParent|testAborted|parentAlreadyFinished)$/;
/** Mocha, unittest and the JVM tools report a broken hook as a test of this name. */
const HOOK_NAME =
  /"(?:before|after) (?:all|each)" hook|^(?:setUp|tearDown)(?:Class|Module)\b|^(?:classMethod|executionError|<?(?:before|after)(?:All|Class|Method|Suite)>?)$/;
/** The first function of a Python trace, as pytest's long and short forms and a traceback name it. */
const PYTHON_FUNCTION = /^[> ] {3}(?:async )?def (\w+)\(|\.py(?::\d+:|", line \d+,) in (\w+)$/m;
/** pytest reports these as a failure of the test itself. */
const UNITTEST_HOOK = /^(?:setUp|tearDown|asyncSetUp|asyncTearDown)$/;
const LOAD_MESSAGE = /^(?:collection failure|internal error)$|^(?:● )?Test suite failed to run/;
const LOAD_NAME = /^(?:initializationError$|Test suite failed to run)/;

const ASSERTION_TYPE = /assert|expect(?:ation|\.|$)|ComparisonFailure|MultipleFailures|^Failed$/i;
const ASSERTION_MESSAGE = /^(?:assert(?:ion)?\b|expect(?:ed\b|[(.]))/i;
const EXCEPTION_TYPE = /(?:Error|Exception|^panic)$/;
/** `TypeError: ...`, `AssertionError [ERR_ASSERTION]: ...` or pytest's `Failed: ...`. */
const TYPE_PREFIX = /^((?:[\w.$\\]{0,200}(?:Error|Exception))|Failed)(?: \[\w+\])?(?::\s*|$)/;

const STACK_HEADING = /^(\w{0,100}(?:Error|Exception))(?: \[\w+\])?(?::|$)(?=[\s\S]*?^ +at )/m;

export interface FailureText {
  type?: string | null | undefined;
  message?: string | null | undefined;
  trace?: string | null | undefined;
}

/** Works out how a test failed from the words that frameworks use. */
export function describeFailure(testName: string, given: FailureText): TestFailure {
  const trace = given.trace?.trim() ?? "";
  const message = given.message?.trim() || firstLine(trace);
  const prefix = TYPE_PREFIX.exec(message);
  const type = given.type || prefix?.[1] || null;
  const words = firstLine(message.slice(prefix?.[0].length ?? 0));
  const kind = beginsInHook(trace) ? "hook" : kindOf(testName, type ?? "", words);
  // Mocha gives no type, but prints the stack after the message and the difference.
  const thrown = type ? undefined : STACK_HEADING.exec(trace)?.[1];
  if (!thrown) return { kind, type, message, trace };
  return {
    kind: kind === "unknown" ? kindOf(testName, thrown, words) : kind,
    type: thrown,
    message,
    trace,
  };
}

function beginsInHook(trace: string): boolean {
  const [, quoted, named] = PYTHON_FUNCTION.exec(trace) ?? [];
  return UNITTEST_HOOK.test(quoted ?? named ?? "");
}

function kindOf(testName: string, type: string, words: string): FailureKind {
  if (LOAD_NAME.test(testName) || LOAD_MESSAGE.test(words)) return "load";
  if (HOOK_NAME.test(testName) || HOOK_TYPE.test(type)) return "hook";
  if (HOOK_MESSAGES.some((pattern) => pattern.test(words))) return "hook";
  if (TIMEOUT_TYPE.test(type)) return "timeout";
  if (TIMEOUT_MESSAGES.some((pattern) => pattern.test(words))) return "timeout";
  if (ASSERTION_TYPE.test(type) && !/unexpected/i.test(type)) return "assertion";
  // Jest's and Playwright's matchers throw a plain Error.
  if (type === "Error") return /^expect[(.]/.test(words) ? "assertion" : "error";
  if (EXCEPTION_TYPE.test(type)) return "error";
  return ASSERTION_MESSAGE.test(words) ? "assertion" : "unknown";
}

/** Whether a runner's plain output says that a test met the runner's own time limit. */
export const tellsOfTimeout = (output: string): boolean =>
  output.split("\n").some((line) => {
    const words = line.slice(0, 300).replace(/^(?:E )?\W*(?:\w*Error|Failed|panic): |^\s+/, "");
    return TIMEOUT_MESSAGES.some((pattern) => pattern.test(words));
  });

/** The run broke down around the test, which says nothing of what the test checks. */
export const isBreakdown = (kind: FailureKind): boolean =>
  kind === "timeout" || kind === "hook" || kind === "load";

export const firstLine = (text: string): string => (text.split("\n", 1)[0] as string).trim();

/** Runners report a file that did not load as a test named after it. */
export const isSourceFile = (name: string): boolean => /\.(?:[cm]?[jt]sx?|py|rb|php)$/.test(name);
