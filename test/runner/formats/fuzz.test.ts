import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { showAudit, showJudgeLog, showTests } from "../../../cli/output/tool-report.ts";
import { ValidationError } from "../../../core/errors.ts";
import { parseAnyReport } from "../../../runner/formats/read-report.ts";
import { parseTestReport } from "../../../runner/formats/test-reports/read-tests.ts";
import { SAMPLES, sample } from "./samples.ts";

const settings = { seed: 4, numRuns: Number(process.env.FUZZ_RUNS ?? 40) };
const check = (arbitrary, test) => fc.assert(fc.asyncProperty(arbitrary, test), settings);

/** What `read --json` would print, or null for a clear refusal. Any other error fails the test. */
async function understand(text) {
  try {
    const { kind, report, audit, log } = await parseAnyReport(text, "the-file");
    if (kind === "judge") return (await showJudgeLog(log, "the-file", {}, true)).json;
    if (kind === "mutants") return showAudit(audit, "the-file", true).json;
    expect(new Set(report.tests.map(({ id }) => id)).size).toBe(report.tests.length);
    return showTests(report, true).json;
  } catch (error) {
    if (!(error instanceof ValidationError)) throw error;
    expect(error.message).toContain("the-file");
    return null;
  }
}

const FRAGMENTS = [
  ..."<>&\"'{}[],:\n\\#\0\ud800",
  "    ",
  "NaN",
  "]]>",
  "<!--",
  "not ok",
  "1..",
  "---",
  "null",
  "*a",
  "Bail out!",
];
const damage = fc.array(
  fc.tuple(fc.nat(), fc.nat(40), fc.oneof(fc.constantFrom(...FRAGMENTS), fc.string())),
  { minLength: 1, maxLength: 4 },
);

function places(value) {
  if (value === null || typeof value !== "object") return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])]);
}

describe.each(Object.keys(SAMPLES))("%s", (name) => {
  const text = sample(name);
  // After its plan, Node's TAP has only comments.
  const end = name === "nodeTap" ? text.indexOf("\n# tests") : text.trimEnd().length;

  it("is never complete when cut short", () =>
    check(fc.nat(end - 1), async (length) => {
      // With its plan first, TAP cut within the line of its last result is still valid TAP.
      fc.pre(name !== "vitestTap" || !/\nnot ok(?: | 3[^{\n]*)?$/.test(text.slice(0, length)));
      expect((await understand(text.slice(0, length)))?.complete).not.toBe(true);
    }));

  it("is never complete when its last lines are lost", async () => {
    const lines = text.slice(0, end).split("\n");
    for (let kept = Math.max(1, lines.length - 20); kept < lines.length; kept++) {
      expect((await understand(`${lines.slice(0, kept).join("\n")}\n`))?.complete).not.toBe(true);
    }
  });

  it("is read or clearly refused when damaged", () =>
    check(damage, async (cuts) => {
      const damaged = cuts.reduce((rest, [place, length, put]) => {
        const at = place % (rest.length + 1);
        return rest.slice(0, at) + put + rest.slice(at + length);
      }, text);
      await understand(damaged);
    }));

  if (!SAMPLES[name].endsWith(".json")) return;
  it("is read or clearly refused when a value is of another type", () =>
    check(fc.tuple(fc.nat(), fc.jsonValue({ maxDepth: 2 })), async ([place, value]) => {
      const document = JSON.parse(text);
      const all = places(document);
      const [holder, key] = all[place % all.length];
      holder[key] = value;
      await understand(JSON.stringify(document));
    }));
});

describe("generated reports", () => {
  const name = fc.stringMatching(/^[a-zé<>&"'#\\]([a-zé<>&"'#\\ ]{0,8}[a-z])?$/);
  const tests = fc.array(fc.tuple(name, fc.constantFrom("passed", "failed", "skipped")), {
    minLength: 1,
  });
  const xml = (text) => text.replace(/[<&"]/g, (char) => `&#${char.charCodeAt(0)};`);
  const BODY = { passed: "", failed: "<failure/>", skipped: "<skipped/>" };
  const WRITERS = {
    junit: (all) =>
      `<testsuite>${all.map(([name, status]) => `<testcase name="${xml(name)}">${BODY[status]}</testcase>`).join("")}</testsuite>`,
    tap: (all) =>
      `1..${all.length}\n${all.map(([name, status], at) => `${status === "failed" ? "not " : ""}ok ${at + 1} - ${name.replace(/[#\\]/g, "\\$&")}${status === "skipped" ? " # SKIP" : ""}\n`).join("")}`,
    ctrf: (all) =>
      JSON.stringify({ results: { tests: all.map(([name, status]) => ({ name, status })) } }),
  };

  it.each(Object.keys(WRITERS))("%s gives back what was written", (format) =>
    check(tests, async (all) => {
      const report = parseTestReport(WRITERS[format](all), "the-file");
      expect(report).toMatchObject({ format, complete: true });
      expect(report.tests.map(({ name, status }) => [name, status])).toEqual(all);
    }),
  );

  it("reads or clearly refuses any jumble of TAP lines", () => {
    const line = fc.tuple(
      fc.nat(3),
      fc.constantFrom(
        "ok",
        "not ok 1 - a",
        "ok 2 - b {",
        "}",
        "1..2",
        "1..0",
        "3..1",
        "# Subtest: s",
        "  ---",
        "  a: [",
        '  message: "',
        "  ...",
        "pragma +strict",
        "TAP version 14",
        "Bail out!",
      ),
    );
    return check(fc.array(line, { maxLength: 30 }), async (lines) => {
      await understand(lines.map(([depth, text]) => "    ".repeat(depth) + text).join("\n"));
    });
  });
});
