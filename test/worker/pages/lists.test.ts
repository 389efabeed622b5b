import { beforeAll, describe, expect, test } from "vitest";
import { KINDS } from "../../../core/kinds/index.ts";
import { Comparison } from "../../../schemas/comparison.ts";
import { CheckerList, RunHistory, RunList, RunQuery } from "../../../schemas/lists.ts";
import { selectLatest, selectPrevious, selectTallies } from "../../../worker/store/checkers.ts";
import { selectRuns } from "../../../worker/store/lists.ts";
import { newProject, useService } from "../../support/service.ts";
import { exampleRun, graded } from "./runs.ts";

const service = useService("workerd");

describe("lists", () => {
  const runs = {};
  const project = {};
  const named = async (filter) =>
    RunList.parse(await project.client.listRuns(filter)).runs.map(({ run }) =>
      Object.keys(runs).find((name) => runs[name] === run),
    );

  beforeAll(async () => {
    Object.assign(project, await newProject(service));
    const { client } = project;
    const main = { branch: "main" };
    runs.passed = (await client.plants.check(graded({ provenance: main }))).run;
    runs.failed = (await client.plants.check(graded({ checker: "judge@2", miss: [0] }))).run;
    runs.withdrawn = (await client.plants.check(graded({ miss: [1] }))).run;
    await client.withdraw(runs.withdrawn, "a mistake");
    runs.open = (await client.plants.seal(graded({ checker: "other", provenance: main }))).run;
    runs.waiting = (await exampleRun(client, "adaptation")).run;
  });

  test.each([
    [{}, ["waiting", "open", "withdrawn", "failed", "passed"]],
    [{ kind: "adaptation" }, ["waiting"]],
    [{ checker: "judge" }, ["withdrawn", "failed", "passed"]],
    [{ checker: "judge", version: "2" }, ["failed"]],
    [{ branch: "main" }, ["open", "passed"]],
    [{ branch: "main", checker: "judge", outcome: "passed" }, ["passed"]],
    [{ outcome: "failed" }, ["failed"]],
    [{ outcome: "unfinished", waiting: false }, ["open"]],
    [{ outcome: "withdrawn", checker: "judge" }, ["withdrawn"]],
    [{ waiting: true }, ["waiting"]],
    [{ checker: "' OR 1=1 --" }, []],
  ])("filter by %j", async (filter, expected) => {
    expect(await named(filter)).toEqual(expected);
  });

  test("count each checker's runs, a page at a time", async () => {
    const first = CheckerList.parse(await project.client.listCheckers({ limit: 2 }));
    expect(first.checkers[1]).toMatchObject({
      checker: "judge",
      latest: { run: runs.failed, standing: "failed" },
      record: { runs: { passed: 1, failed: 1, withdrawn: 1, unfinished: 0 }, withdrawnFailures: 1 },
    });
    expect(await project.client.listCheckers({ cursor: first.next })).toMatchObject({
      checkers: [{ checker: "other", latest: null, unfinished: 1 }],
      next: null,
    });
  });

  test("give a run's history, and a comparison", async () => {
    const history = RunHistory.parse(await project.client.history(runs.withdrawn));
    expect(history.steps.map(({ action }) => action)).toEqual([
      "seal",
      "evidence",
      "verdict",
      "decide",
    ]);
    expect(history.previous).toBe(runs.failed);
    expect(
      Comparison.parse(await project.client.compare(runs.failed, runs.withdrawn)),
    ).toMatchObject({
      newlyMissed: [{ id: "plant-1" }],
      warnings: ["The newer run was withdrawn.", expect.stringMatching(/^Both runs failed/)],
    });
  });

  test.each([
    [{ cursor: "nonsense" }, "query.cursor"],
    [{ limit: 201 }, "query.limit"],
    [{ order: "figure" }, "query.kind"],
    [{ version: "2" }, "query.checker"],
  ])("refuse %j", async (filter, place) => {
    await expect(project.client.listRuns(filter)).rejects.toMatchObject({
      code: "invalid_request",
      message: expect.stringContaining(place),
    });
  });

  test("keep their place while runs are added", async () => {
    const { client } = project;
    const { next } = await client.listRuns({ limit: 3 });
    await client.plants.seal(graded({ checker: "other" }));
    expect(await named({ cursor: next })).toEqual(["failed", "passed"]);
  });
});

test("verified reproductions rank by strength, within like coverage", async () => {
  const { client } = await newProject(service);
  const { plan, evidence } = KINDS.repro.example;
  const repro = (times, more = {}) => {
    const again = (runs) => Array(times).fill(runs[0]);
    return exampleRun(client, "repro", {
      plan,
      evidence: {
        ...evidence,
        buggy: again(evidence.buggy),
        fixed: again(evidence.fixed),
        ...more,
      },
    });
  };
  const strong = await repro(5);
  const covered = await repro(2, {
    measurements: { mutation: { killed: 0, survived: 1 } },
  });
  const weak = await repro(2);
  expect((await repro(1)).outcome).toBe("inconclusive");
  const ranked = [];
  let cursor = null;
  do {
    const page = await client.listRuns({ kind: "repro", order: "figure", limit: 1, cursor });
    ranked.push(...page.runs.map(({ run }) => run));
    cursor = page.next;
  } while (cursor);
  expect(covered.summary.figure.value).toBeLessThan(weak.summary.figure.value);
  expect(ranked).toEqual([covered.run, strong.run, weak.run]);
});

test("no list reads more rows because a project has more runs", async () => {
  const { client, project } = await newProject(service);
  await client.plants.check(graded({ checker: "rare", miss: [0], provenance: { branch: "rare" } }));
  const database = await service.database();
  const stored = (
    await database.prepare("SELECT name FROM pragma_table_info('runs')").all()
  ).results.map(({ name }) => name);
  const changed = {
    id: "'run_' || n",
    sealPosition: "100 + n",
    checkerName: "'busy'",
    branch: "'main'",
    outcome: "'passed'",
    figureGroup: "'group'",
    figure: "n % 7",
  };
  await database
    .prepare(`WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 5000)
      INSERT INTO runs (${stored}) SELECT ${stored.map((name) => changed[name] ?? name)} FROM counted, runs WHERE project = ? AND checkerName = 'rare'`)
    .bind(project)
    .run();
  const busy = { project, checkerName: "busy", kind: "plants", branch: "main", sealPosition: 5000 };
  const filters = [
    {},
    { kind: "repro" },
    { checker: "rare" },
    { branch: "rare" },
    { outcome: "failed" },
    { waiting: "true" },
    { checker: "busy", outcome: "failed" },
    { checker: "busy", branch: "rare" },
    { checker: "rare", branch: "main" },
    { kind: "plants", order: "figure" },
  ];
  const statements = [
    ...filters.map((filter) => selectRuns(project, RunQuery.parse(filter))),
    selectRuns(project, RunQuery.parse({}), [200]),
    selectRuns(project, RunQuery.parse({ kind: "plants", order: "figure" }), ["group", 1, 200]),
    selectTallies(project, { after: "", limit: 30 }, ["main"]),
    selectLatest(project, [["busy", "plants", "main"]], { onBranch: true, mostCounted: 100 }),
    selectLatest(project, [["busy", "plants", null]], { onBranch: false, mostCounted: 100 }),
    selectPrevious(busy, ["master"]),
  ];
  const answers = await database.batch(
    statements.map(({ sql, params }) => database.prepare(sql).bind(...params)),
  );
  for (const [at, { meta }] of answers.entries())
    expect(meta.rows_read, statements[at].sql).toBeLessThan(100);
  expect((await client.checker("busy")).record.runs.passed).toBe(5000);
});
