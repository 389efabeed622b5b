import { expect, it } from "vitest";
import { showJudgeLog } from "../../../cli/output/tool-report.ts";
import { countAnswers } from "../../../runner/formats/eval-tools/judge-log.ts";
import { parseAnyReport } from "../../../runner/formats/read-report.ts";
import { parseTestReport } from "../../../runner/formats/test-reports/read-tests.ts";
import { parseTap } from "../../../runner/formats/test-reports/tap.ts";
import { isTape } from "../../../runner/formats/test-reports/tape.ts";
import { countTests } from "../../../runner/formats/test-reports/test-report.ts";
import { describeShared, readShared } from "../../support/shared.ts";

const howMany = (list, test) => list.filter(test).length;

async function audited(text, name, total, byStatus, killedStatus) {
  const { audit } = await parseAnyReport(text, name);
  const { [killedStatus]: killed = 0, ...others } = byStatus;
  expect(audit.mutants).toMatchObject({ total, killed });
  const groups = audit.groups.map(({ status, mutants }) => [status, mutants.length]);
  expect(Object.fromEntries(groups)).toEqual(others);
  return audit;
}

function allPoints({ points, open }) {
  const below = [...points.map(({ subtest }) => subtest), open].filter(Boolean);
  return [...points, ...below.flatMap(allPoints)];
}

const CHECKS = {
  async junit(text, name, want) {
    if (want.reject) {
      const cause = want.reject.startsWith("root") ? want.reject : /cut short.*line 11/;
      return expect(parseAnyReport(text, name)).rejects.toThrow(cause);
    }
    const { tests, complete } = (await parseAnyReport(text, name)).report;
    const { passed, failed, errored, skipped } = want;
    expect(countTests(tests)).toEqual({
      total: want.tests,
      passed,
      failed,
      errored,
      skipped,
      unfinished: 0,
    });
    const failing = tests.filter(({ failure }) => failure).map((test) => test.name);
    expect(failing).toEqual(want.failing.map(([, testName]) => testName));
    expect(howMany(tests, ({ flaky }) => flaky)).toBe(want.flakyPassed ?? 0);
    expect(new Set(tests.map(({ id }) => id)).size).toBe(want.tests);
    expect(complete).toBe(!(want.tests === 0 && want.headerDisagrees));
  },

  tap(text, name, want) {
    const top = parseTap(text, name);
    const results = top.points.map(({ result }) => result);
    const plain = results.filter(({ skip, todo }) => !skip && !todo);
    expect({
      points: results.length,
      passed: howMany(plain, ({ ok }) => ok),
      failed: howMany(plain, ({ ok }) => !ok),
      skipped: howMany(results, ({ skip }) => skip),
      todo: howMany(results, ({ todo }) => todo),
    }).toEqual(want.topLevel);
    expect(allPoints(top).length - results.length).toBe(want.nestedPoints);
    expect([top.planned, top.bailOut !== null]).toEqual([want.plan, want.bailOut]);
    const { complete, tests } = parseTestReport(text, name);
    expect(complete).toBe(want.planMatches && !want.bailOut);
    if (isTape(text)) return;
    expect(tests.length).toBe(howMany(allPoints(top), ({ subtest }) => !subtest));
  },

  async ctrf(text, name, want) {
    const { tests, complete } = (await parseAnyReport(text, name)).report;
    const { passed, failed } = want;
    const skipped = want.skipped + want.pending + want.other;
    expect(countTests(tests)).toMatchObject({ total: want.tests, passed, failed, skipped });
    expect(howMany(tests, ({ flaky }) => flaky)).toBe(want.flaky);
    expect(complete).toBe(true);
  },

  async gotest(text, name, want) {
    const { tests, complete, setupErrors } = (await parseAnyReport(text, name)).report;
    const { passed, failed, skipped, unfinished } = want;
    expect(countTests(tests)).toMatchObject({
      total: want.tests,
      passed,
      failed,
      skipped,
      unfinished,
    });
    expect(howMany(tests, ({ flaky }) => flaky)).toBe(want.bothPassedAndFailed);
    expect(complete).toBe(unfinished === 0);
    if (complete) expect(setupErrors).toHaveLength(want.failedPackagesWithoutFailedTest);
  },

  async stryker(text, name, want) {
    const audit = await audited(text, name, want.mutants, want.byStatus, "Killed");
    expect(audit.killRate).toBe(want.killedOverKilledPlusSurvived);
    const { mutationScore } = want.mutationTestingMetrics390;
    if (mutationScore === null) expect(audit.toolScore).toBeNull();
    else expect(audit.toolScore * 100).toBeCloseTo(mutationScore, 10);
    const decided = Object.keys(want.byStatus).every((status) =>
      /^(Killed|Survived)$/.test(status),
    );
    expect(audit.complete).toBe(decided);
  },

  async pit(text, name, want) {
    const audit = await audited(text, name, want.mutants, want.byStatus, "KILLED");
    expect(audit.toolScore).toBe(want.detectedOverAll);
    expect(audit.killRate).toBe(want.killedOverKilledPlusSurvived);
  },

  async "cargo-mutants"(text, name, want) {
    if (!want.bySummary) return expect(parseAnyReport(text, name)).rejects.toThrow(/no summary/);
    const audit = await audited(text, name, want.mutants, want.bySummary, "CaughtMutant");
    expect(audit.killRate).toBe(want.caughtOverCaughtPlusMissed);
    expect(audit.incomplete.some((why) => why.includes("end_time"))).toBe(!want.finished);
  },

  async inspect(text, name, want) {
    const { log } = await parseAnyReport(text, name);
    expect(log.rows).toHaveLength(want.samples);
    expect(log.incomplete.length === 0).toBe(want.status === "success" && want.samples > 0);
    expect(countAnswers(log)).toMatchObject(
      Object.entries(want.valuesByScorer).map(([name, { C = 0, I = 0 }]) => ({
        name,
        accepted: C,
        rejected: I,
        indecisive: 0,
      })),
    );
  },

  async promptfoo(text, name, want) {
    const { json } = await showJudgeLog((await parseAnyReport(text, name)).log, name, {}, false);
    const { rows: total, passed, failed, errored, rowsWithoutAssertions: ungraded } = want;
    expect(json.rows).toEqual({ total, passed, failed, errored, ungraded });
    const rubric = json.graders.find(({ type }) => type === "llm-rubric");
    expect(rubric?.accepted).toBe(want.llmRubric.pass);
  },
};

describeShared("other tools' real reports", () => {
  const { files } = JSON.parse(readShared("reports/expected.json"));
  const reports = Object.entries(files).filter(([name]) => !name.startsWith("judges/"));
  it.each(reports)("%s gives the expected figures", (name, want) =>
    CHECKS[name.split("/")[0]](readShared(`reports/${name}`), name, want),
  );
});
