import { expect, it } from "vitest";
import { canonicalJson } from "../../../core/json/canonical.ts";
import { parseJson } from "../../../core/json/parse.ts";
import { mutationKind as kind } from "../../../core/kinds/mutation/kind.ts";
import { REPORTS } from "../../../report/kinds/index.ts";
import { LIMITS } from "../../../schemas/limits.ts";
import { control, definition, evidence, exit, tested, unedited } from "./builders.ts";

const classify = (plan, run) =>
  kind.classifiers.at(-1)(kind.plan.parse(plan), kind.evidence.parse(run));
const plan = { cases: [definition(), definition({ id: "n" }), control()], leftOut: 2 };
const answers = (second = evidence()) => [
  { id: "m", evidence: evidence() },
  { id: "n", evidence: second },
  { id: "c", evidence: unedited() },
];

it("passes its own example", () => {
  expect(classify(kind.example.plan, kind.example.evidence).outcome).toBe("passed");
});

it("counts no control as a catch, and shows what was left out", () => {
  const judged = classify(plan, { cases: answers() });
  expect(kind.summarize(judged).headline).toBe(
    "Yes: these tests caught 2 of 2 mutants (2 more left out).",
  );
  expect(REPORTS.mutation.tabulate(judged.result).rows.map((row) => row[2])).toEqual([
    "caught",
    "caught",
    "control passed",
  ]);
  expect(JSON.parse(canonicalJson(judged.result))).toEqual(kind.result.parse(judged.result));
});

it("shows the gate, and expected beside observed failures", () => {
  const judged = classify(plan, { cases: answers(evidence([tested({ failedIds: ["a", "c"] })])) });
  expect(judged.outcome).toBe("failed");
  const { findings } = REPORTS.mutation.report(judged).find(({ id }) => id === "not-caught");
  expect(findings).toMatchObject([
    { title: "a.js", label: { text: "wrong-failure" }, difference: { before: "<", after: "<=" } },
  ]);
  expect(Object.fromEntries(findings[0].facts)).toEqual({
    Why: 'The named test "b" did not fail.',
    Case: "n",
    Gate: "9: expectation",
    Expected: ["test exited with code 1", "failing: a", "failing: b"],
    Observed: ["test exited with code 1", "failing: a", "failing: c"],
  });
});

it("leads with the survivors, by file and line", () => {
  const places = [
    ["b.js", 2],
    ["a.js", 10],
    ["a.js", 9],
  ];
  const cases = places.map(([path, line], at) => ({
    id: `m${at}`,
    evidence: evidence([tested({ failedIds: [] }, exit(0))], {
      mutation: { kind: "changed", differences: [{ path, line, before: "x", after: "y" }] },
    }),
  }));
  const judged = classify({ cases: cases.map(({ id }) => definition({ id })) }, { cases });
  const [{ findings }] = REPORTS.mutation.report(judged);
  expect(findings.map(({ group, title }) => `${group} ${title}`)).toEqual([
    "a.js a.js:9",
    "a.js a.js:10",
    "b.js b.js:2",
  ]);
});

it.each(["interrupted", "infrastructure"])(
  "is inconclusive after a failure of the kind %s",
  (failure) => {
    expect(classify(plan, { cases: answers(), failures: [{ kind: failure }] }).outcome).toBe(
      "inconclusive",
    );
  },
);

it("does not pass with no evidence", () => {
  const { outcome, result } = classify(plan, kind.merge([]));
  expect([outcome, result.semanticScore]).toEqual(["failed", null]);
  expect(result.cases[2]).toMatchObject({
    verdict: "not-run",
    control: true,
    gate: null,
    observed: null,
  });
});

it("refuses to seal controls alone, or one id twice", async () => {
  await expect(kind.briefOf(kind.plan.parse({ cases: [control()] }))).rejects.toThrow("one mutant");
  await expect(
    kind.briefOf(kind.plan.parse({ cases: [definition(), definition()] })),
  ).rejects.toThrow("Two cases");
});

it("takes a part with failures alone, but no verdict, foreign id or dangling reference", () => {
  const answeredBy = (part) => kind.answeredBy(kind.evidence.parse(part), { ids: ["m"] });
  expect(answeredBy({ cases: [], failures: [{ kind: "interrupted" }] })).toEqual([]);
  expect(() =>
    answeredBy({ cases: [{ id: "m", evidence: evidence(), verdict: "caught" }] }),
  ).toThrow("verdict");
  expect(() => answeredBy({ cases: [], failures: [{ kind: "control", affected: ["x"] }] })).toThrow(
    "not in this run",
  );
  expect(() =>
    answeredBy({ cases: [{ id: "m", evidence: evidence([tested({ failedIds: 0 })]) }] }),
  ).toThrow("idLists[0]");
});

it("fits the most cases, each with 500 test ids, into a run, and judges the parts as the whole", () => {
  const suites = [0, 1, 2].map((n) =>
    Array.from({ length: 500 }, (_, i) => `test/suite-${n}.test.ts > behaves well in case ${i}`),
  );
  const rows = Array.from({ length: LIMITS.mutationCasesPerRun }, (_, i) => {
    const executedIds = suites[i % 3];
    const failures = [executedIds[i % 500]];
    const counts = { discovered: 500, selected: 500, executed: 500, executedIds, skippedIds: [] };
    const stage =
      i % 100
        ? tested({ ...counts, failedIds: failures })
        : tested({ ...counts, failedIds: executedIds }, exit(1));
    const id = `case-${i}`;
    return [
      definition({ id, expect: { kind: "named-tests", failures } }),
      { id, evidence: evidence([stage]) },
    ];
  });
  const large = kind.plan.parse({ cases: rows.map(([given]) => given) });
  const failures = [{ kind: "baseline", message: "", affected: [] }];
  const texts = kind
    .split({ cases: rows.map(([, answer]) => answer), failures })
    .map(canonicalJson);
  expect(texts.join("").length + canonicalJson(large).length).toBeLessThan(LIMITS.runBytes);

  const parts = texts.map((text) => kind.evidence.parse(parseJson(text, "part")));
  expect(parts.map((part) => part.failures.length).join("")).toMatch(/^10+$/);
  const { result } = kind.classifiers[0](large, kind.merge(parts));
  expect(
    result.cases.filter(({ verdict }, i) => verdict !== (i % 100 ? "caught" : "wrong-failure")),
  ).toEqual([]);
  expect(result.idLists).toHaveLength(3);
});

it.each([
  [undefined, 50, true],
  [{ unparsed: [] }, 49, true],
  [{ unparsed: [] }, 50, false],
])(
  "with the change %j and %i cases, leaving some out makes a part: %s",
  (change, length, partial) => {
    expect(kind.isPartial({ leftOut: 1, change, cases: Array(length).fill({}) })).toBe(partial);
  },
);

it.each([
  ["unexpected-build-failure", "b.ts", true],
  ["unexpected-build-failure", "a.ts", false],
  ["timed-out", "b.ts", false],
])(
  "beside a catch in a.ts, a mutant that is %s in %s makes a part: %s",
  (verdict, path, partial) => {
    const cases = [
      { verdict: "caught", path: "a.ts" },
      { verdict, path },
    ];
    expect(kind.isPartial({ leftOut: 0, change: { unparsed: [] }, cases })).toBe(partial);
  },
);
