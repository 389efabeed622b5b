import type { FoundTest } from "./assemble.ts";
import type { TestFailure } from "./test-report.ts";

/** tape names each test in a comment, and gives each of its assertions a point of its own. */
export const isTape = (text: string): boolean =>
  /^# pass {2}\d+\s*$/m.test(text) ||
  (/^TAP version 13\r?\n# (?!Subtest)/m.test(text) && /^(?:not )?ok 1 [^-]/m.test(text));

/** What the operator of a failed assertion says of it. */
export function tapeFailure(name: string, operator: unknown, failure: TestFailure): TestFailure {
  const message = failure.message || name;
  if (operator === "fail" && / timed out after \d+ms$/.test(name)) {
    return { ...failure, message, kind: "timeout" };
  }
  if (/^test exited without ending/.test(name)) return { ...failure, message, kind: "hook" };
  // An error that an async test throws has the operator `error`, as has a failed `t.error`.
  const type = operator === "error" ? /^(\w*Error)\b/.exec(name)?.[1] : undefined;
  const kind = type === undefined || type === "AssertionError" ? "assertion" : "error";
  return { ...failure, message, kind, type: type ?? null };
}

/** One test for each comment. It fails as its first failed assertion did. */
export function tapeTests(
  assertions: readonly FoundTest[],
  comments: readonly { text: string; before: number }[],
): FoundTest[] {
  const headings = [{ text: "", before: 0 }, ...comments];
  return headings.flatMap(({ text, before }, index): FoundTest[] => {
    const own = assertions.slice(before, headings[index + 1]?.before);
    const [, skip, name = text] = /^(?:(SKIP)|TODO) (.*)/.exec(text) ?? [];
    if (own.length === 0) return skip ? [{ path: [name], status: "skipped" }] : [];
    const shown =
      own.find(({ failure }) => failure?.kind === "timeout") ??
      own.find(({ failure }) => failure) ??
      own.find(({ status }) => status === "passed") ??
      own[0];
    return [{ ...(shown as FoundTest), path: [name] }];
  });
}
