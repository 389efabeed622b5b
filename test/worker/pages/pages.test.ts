import { parse } from "csv-parse/sync";
import { Hono } from "hono";
import { describe, expect, test } from "vitest";
import { KindName } from "../../../schemas/common.ts";
import { createApp } from "../../../worker/app.ts";
import { openEmbedded } from "../../../worker/entry/embedded.ts";
import { newProject, useService } from "../../support/service.ts";
import { exampleRun, graded } from "./runs.ts";

const service = useService("embedded");

const FORMS = ["", ".json", ".md", ".csv", ".svg"];
const get = async (url) => {
  const response = await fetch(url);
  expect(response.status, url).toBe(200);
  return response.text();
};
const decode = (text) => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
const read = async (url) => decode((await get(url)).replace(/<style>.*?<\/style>|<[^>]*>/g, ""));
const linksOf = (page) =>
  [...page.matchAll(/ (?:href|action)="(?!data:)([^"]*)"/g)].map(([, url]) => decode(url));
const checkerOf = ({ url, project }, name = "judge") =>
  `${url}/p/${project}/checkers/${encodeURIComponent(name)}`;

describe("a run's page", () => {
  test("answers, and says what weakens the answer", async () => {
    const { client, logKey } = await newProject(service);
    await client.plants.check(graded({ miss: [0] }));
    await client.plants.seal(graded());
    const provenance = { codeSha: "abc123", modelVersions: { judge: "large-2" } };
    const { url } = await client.plants.check(graded({ miss: [3], abstain: [4], provenance }));
    const text = await read(url);
    for (const said of [
      "caught 8 of 10 known-bad plants",
      "2 failed 1 open or abandoned",
      "One key both sealed",
      "2 earlier runs used",
      "plant-3",
      "plant-4",
      "abc123",
      "judge: large-2",
      `catchproof verify ${url} --log-key LOG_KEY`,
      "Never take it from this report",
    ])
      expect(text).toContain(said);
    expect(text).toMatch(
      /Plan sealed entry 6 .*Evidence submitted entry 7 .*Verdict signed entry 8 /,
    );
    expect(text).not.toContain(logKey.split("+")[1].concat("+"));
    expect(await get(`${url}.md`)).toContain("2 failed, 1 open or abandoned");
  });

  test("shows a second key's evidence with its own provenance", async () => {
    const { client, withKey } = await newProject(service);
    const runner = await withKey(["submit"]);
    const { run, url, handout } = await client.plants.seal(graded({ real: 30 }));
    for (const { id, reply } of handout)
      await runner.client.plants.submit(run, [{ itemId: id, score: reply }], {
        provenance: { codeSha: "runner-sha" },
      });
    const text = await read(url);
    expect(text).not.toMatch(/One key both|earlier run/);
    expect(text).toMatch(
      new RegExp(`Evidence submitted entry \\d+ · key ${runner.id.slice(0, 8)}.*?runner-sha`),
    );
    expect(text).toMatch(/Plan sealed.*Verdict signed.*leaves out 22 entries/);
  });

  test("never shows a withdrawn pass as a pass", async () => {
    const { client } = await newProject(service);
    const { run, url } = await client.plants.check(graded());
    const { headers } = await fetch(url);
    await client.withdraw(run, "wrong rubric");
    expect((await fetch(url, { headers: { "if-none-match": headers.get("etag") } })).status).toBe(
      200,
    );
    expect(await read(url)).toMatch(
      /Withdrawn \(was passed\).*withdrawn: "wrong rubric" \(by key \w{8} on/,
    );
    expect(await get(`${url}.md`)).toMatch(/^### ⚠️ judge@1: withdrawn/);
    expect(await read(`${url}.svg`)).not.toMatch(/passed|10\/10/);
  });

  test("reads 'not measured' for what is unknown", async () => {
    const { client } = await newProject(service);
    const { run, url } = await client.plants.seal(graded());
    await client.close(run);
    expect(await read(url)).toMatch(/Known-bad, rejectednot measured.*Plants with no result/);
    expect(parse(await get(`${url}.csv`), { columns: true })[0]).toMatchObject({
      outcome: "missing",
      score: "not measured",
    });
  });

  test("pages a long list, and leaves no row out", async () => {
    const { client } = await newProject(service);
    const { url } = await client.plants.check(graded({ bad: 120, miss: [...Array(120).keys()] }));
    const named = [];
    for (const page of [1, 2, 3])
      named.push(...(await get(`${url}?section=missed&page=${page}`)).match(/plant-\d+/g));
    expect([named.length, new Set(named).size]).toEqual([120, 120]);
    expect(await read(`${url}?section=missed&page=99`)).toContain("101 to 120 of 120");
    expect((await fetch(`${url}?page=0`)).status).toBe(400);
  });

  test.each(KindName.options)("of the kind %s has every form, and each has a tag", async (kind) => {
    const { client } = await newProject(service);
    const verdict = await exampleRun(client, kind);
    expect(JSON.parse(await get(`${verdict.url}.json`))).toEqual(verdict);
    expect(await read(verdict.url)).toContain(verdict.summary.headline);
    const types = [];
    for (const form of FORMS) {
      const { headers } = await fetch(verdict.url + form);
      types.push(headers.get("content-type").split(";")[0]);
      expect(headers.get("cache-control")).toMatch(/no-(store|cache)/);
      expect(
        (await fetch(verdict.url + form, { headers: { "if-none-match": headers.get("etag") } }))
          .status,
      ).toBe(304);
    }
    expect(types).toEqual([
      "text/html",
      "application/json",
      "text/markdown",
      "text/csv",
      "image/svg+xml",
    ]);
  });

  test("while open is never cached, and is the same whatever the plan and the scores", async () => {
    const seen = [];
    for (const [shape, score] of [
      [{ bad: 2, real: 8 }, 0],
      [{ bad: 5, good: 2, real: 3, rule: { minRate: 0.5 } }, 1],
    ]) {
      const { client, api, url: base, project } = await newProject(service);
      // Only the second project has used its plants before.
      await client.plants.check(graded(score ? {} : { ids: [..."abcdefghij"] }));
      const { run, url, handout } = await client.plants.seal(graded(shape));
      await client.plants.submit(
        run,
        handout.slice(1).map(({ id }) => ({ itemId: id, score })),
      );
      const addresses = [
        ...FORMS.map((form) => url + form),
        `${api}/runs`,
        `${api}/runs/${run}/history`,
        `${base}/p/${project}`,
        checkerOf({ url: base, project }),
        `${api}/compare/${run}/${run}`,
      ];
      const texts = [];
      for (const address of addresses) {
        const response = await fetch(address);
        expect([
          response.status,
          response.headers.get("cache-control"),
          response.headers.get("etag"),
        ]).toEqual([200, "no-store", null]);
        texts.push(
          (await response.text())
            .replaceAll(project, "P")
            .replace(/run_\w+|P\/\w{16,}|\b[0-9a-f]{8,}\b|[\d-]{10}([T ][\d:.]+)?/g, "_"),
        );
      }
      seen.push(texts);
    }
    expect(seen[0][0]).toContain("9 of 10 items answered");
    expect(seen[1]).toEqual(seen[0]);
  });
});

describe("a checker's badge", () => {
  const GREEN = "#1a7f37";
  async function badge(project, query = "") {
    const svg = await get(`${checkerOf(project)}.svg${query}`);
    return [/>([^<]*)<\/text><\/g>/.exec(svg)[1], svg.includes(GREEN)];
  }

  test("counts known-bad plants out of all seeded", async () => {
    const project = await newProject(service);
    await project.client.plants.check(graded({ good: 50, abstain: [1, 2, 3] }));
    expect(await badge(project)).toEqual(["7/10 · inconclusive", false]);
  });

  test("does not fall back on an earlier pass when a failure is withdrawn", async () => {
    const project = await newProject(service);
    const { client } = project;
    await client.plants.check(graded());
    expect(await badge(project)).toEqual(["10/10 · passed", true]);
    await client.withdraw((await client.plants.check(graded({ miss: [0] }))).run, "unlucky");
    expect(await badge(project)).toEqual(["withdrawn", false]);
    expect(await read(checkerOf(project))).toContain("1 passed 1 withdrawn (1 had failed)");
  });

  test("is not green while a later run is abandoned", async () => {
    const project = await newProject(service);
    const { client } = project;
    await client.plants.check(graded());
    const { run } = await client.plants.seal(graded());
    expect(await badge(project)).toEqual(["10/10 · passed, 1 unfinished", false]);
    await client.withdraw(run, "never mind");
    expect(await badge(project)).toEqual(["10/10 · passed", true]);
  });

  test("counts an earlier run whose plan was never revealed", async () => {
    const project = await newProject(service);
    const { client } = project;
    const { run, handout } = await client.plants.seal(graded({ withhold: true }));
    await client.plants.submit(
      run,
      handout.map(({ id }) => ({ itemId: id, score: 1 })),
    );
    expect(await badge(project)).toEqual(["no verdict, 1 unfinished", false]);
    await client.plants.check(graded());
    expect(await badge(project)).toEqual(["10/10 · passed, 1 unfinished", true]);
  });

  test("names the branch of its verdict when it follows them all", async () => {
    const project = await newProject(service);
    await project.client.plants.check(graded({ miss: [0], provenance: { branch: "develop" } }));
    await project.client.plants.check(graded({ provenance: { branch: "try" } }));
    expect(await badge(project)).toEqual(["10/10 · passed on try", true]);
    expect(await badge(project, "?branch=develop")).toEqual(["9/10 · failed", false]);
  });

  test("shows a later failure on no branch, even where the default branch is asked for", async () => {
    const project = await newProject(service);
    for (const branch of ["main", "try"])
      await project.client.plants.check(graded({ provenance: { branch } }));
    await project.client.plants.check(graded({ miss: [0], provenance: {} }));
    expect(await badge(project, "?branch=main")).toEqual(["9/10 · failed", false]);
    expect(await badge(project, "?branch=try")).toEqual(["10/10 · passed", true]);
  });

  test("and its latest address can keep to one branch", async () => {
    const project = await newProject(service);
    const main = await project.client.plants.check(graded({ provenance: { branch: "main" } }));
    const other = await project.client.plants.check(
      graded({ checker: "judge@2", miss: [0], provenance: { branch: "try" } }),
    );
    expect(await badge(project, "?branch=main")).toEqual(["10/10 · passed", true]);
    expect((await fetch(`${checkerOf(project)}/latest?branch=*`)).url).toBe(other.url);
    expect((await fetch(`${checkerOf(project)}/latest.json?branch=main`)).url).toBe(
      `${main.url}.json`,
    );
    expect((await fetch(`${checkerOf(project)}/latest?branch=none`)).status).toBe(404);
  });
});

test.each(["@scope/judge", "rubric.md", "50% a?b#c%2F", "<b>שלום</b>", "__proto__"])(
  "the checker %s has a page of its own",
  async (name) => {
    const { client } = await newProject(service);
    const { url } = await client.plants.check(graded({ checker: `${name}@1` }));
    const status = await client.checker(name);
    expect(status.checker).toBe(name);
    expect(linksOf(await get(url))).toContain(status.url);
    expect(await read(status.url)).toContain(`${name}@1`);
  },
);

test("mounted under a path, every link stays under it and leads somewhere", async () => {
  const embedded = await openEmbedded(service.data);
  const app = new Hono().route("/qa", createApp(embedded.environment));
  const { client, project } = await newProject(service);
  await client.plants.check(graded());
  await client.plants.check(graded({ bad: 60, miss: [...Array(60).keys()] }));
  const found = new Set([`http://localhost/qa/p/${project}`]);
  for (const url of found) {
    expect(url).toMatch(/^http:\/\/localhost\/qa(\/|$)/);
    const response = await app.request(url);
    expect(response.status, url).toBe(200);
    if (url.includes(project) && response.headers.get("content-type").startsWith("text/html"))
      for (const link of linksOf(await response.text())) found.add(link.split("#")[0]);
  }
  embedded.close();
  for (const reached of [/compare.*\.csv/, /section=missed&page=2/, /outcome=failed/, /bundle$/])
    expect([...found].join("\n")).toMatch(new RegExp(reached, "m"));
});
