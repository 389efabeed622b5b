import { calculateMetrics } from "mutation-testing-metrics";
import { describe, expect, it } from "vitest";
import { showAudit } from "../../../cli/output/tool-report.ts";
import { parseAnyReport } from "../../../runner/formats/read-report.ts";
import { editMaker } from "../../../runner/mutation/stryker/edit.ts";
import { sample } from "./samples.ts";

const audit = async (text) => (await parseAnyReport(text, "report")).audit;
const stryker = (statuses, file = "a.js") => ({
  schemaVersion: "1.0",
  files: {
    [file]: { source: "", mutants: statuses.map((status, id) => ({ id: `${id}`, status })) },
  },
});
const auditOf = (...given) => audit(JSON.stringify(stryker(...given)));

describe("audits", () => {
  it("gives no kill rate to a suite that scores 100% by timing out", async () => {
    const result = await auditOf(["Timeout", "Timeout"]);
    expect(result).toMatchObject({ toolScore: 1, killRate: null, complete: false });
    expect(showAudit(result, "report", false).text).toContain(
      "Timeout (2). No test failed: the run was stopped. The tool's score counts them as caught.",
    );
  });

  it("agrees with Stryker's own arithmetic", async () => {
    const statuses =
      "Killed Killed Killed Timeout Survived NoCoverage CompileError RuntimeError Ignored Pending".split(
        " ",
      );
    const result = await auditOf(statuses);
    const { mutationScore } = calculateMetrics(stryker(statuses).files).metrics;
    expect(result.toolScore * 100).toBeCloseTo(mutationScore, 10);
    expect(result.killRate).toBe(0.75);
    expect(result.mutants).toEqual({
      total: 10,
      killed: 3,
      survived: 1,
      timedOut: 1,
      uncovered: 1,
      other: 4,
    });
  });

  it.each([
    "Timeout",
    "NoCoverage",
    "CompileError",
    "RuntimeError",
    "Pending",
    "Novel",
    "constructor",
  ])("is incomplete while a mutant is %s", async (status) => {
    const result = await auditOf(["Killed", status]);
    expect(result).toMatchObject({ complete: false, killRate: 1, groups: [{ status }] });
  });

  it("is complete when all were killed, survived or set aside, and not when empty", async () => {
    expect((await auditOf(["Killed", "Survived", "Ignored"], "__proto__")).complete).toBe(true);
    expect(await auditOf([])).toMatchObject({ complete: false, toolScore: null, killRate: null });
  });

  it("does not take PIT's `detected` for a kill", async () => {
    const result = await audit(sample("pit"));
    expect(result).toMatchObject({ toolScore: 6 / 8, mutants: { killed: 3, other: 2 } });
    expect(result.groups[0].mutants).toMatchObject([{ file: "shop/Cart.java", line: 14 }]);
  });

  it("needs cargo-mutants to have finished, after a passing baseline", async () => {
    const whole = JSON.parse(sample("cargo"));
    expect(await audit(sample("cargo"))).toMatchObject({
      complete: true,
      killRate: 0.75,
      toolScore: null,
    });
    const [baseline, ...mutants] = whole.outcomes;
    for (const change of [
      { end_time: null },
      { end_time: undefined },
      { total_mutants: 5 },
      { outcomes: mutants },
      { outcomes: [{ ...baseline, summary: "Failure" }, ...mutants] },
    ]) {
      expect((await audit(JSON.stringify({ ...whole, ...change }))).incomplete).toHaveLength(1);
    }
  });
});

describe("a Stryker mutant as an edit", () => {
  function mutate(source, line, column, length, replacement, mutatorName = "Any") {
    const location = { start: { line, column }, end: { line, column: column + length } };
    const edit = editMaker(source)({ location, replacement, mutatorName });
    if (!edit) return null;
    expect(source.split(edit.find)).toHaveLength(2);
    expect(edit.find.isWellFormed()).toBe(true);
    return source.split(edit.find).join(edit.replace);
  }

  it("changes the right one of several equal texts", () => {
    expect(mutate("f(1);\r\nf(1);\r\nf(1);", 2, 3, 1, "$&")).toBe("f(1);\r\nf($&);\r\nf(1);");
    expect(mutate("'😀😀😀'+1+'😀😀😀'+1", 1, 10, 1, "2")).toBe("'😀😀😀'+2+'😀😀😀'+1");
  });

  it("keeps the grouping that Stryker tested", () => {
    expect(mutate("a && b && c", 1, 1, 6, "a || b", "LogicalOperator")).toBe("(a || b) && c");
    expect(mutate("a && b", 1, 1, 6, "a || b", "LogicalOperator")).toBe("a || b");
    expect(mutate("(a || b).trim().at(0)", 1, 1, 15, "a || b", "MethodExpression")).toBe(
      "(a || b).at(0)",
    );
    expect(mutate("!(a + b) * c", 1, 1, 8, "a + b", "BooleanLiteral")).toBe("(a + b) * c");
  });

  it("gives none for a place outside the file", () => {
    expect(mutate("a", 2, 1, 1, "b")).toBeNull();
    expect(mutate("a", 1, 1, 9, "b")).toBeNull();
  });
});
