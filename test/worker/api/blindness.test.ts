import { expect, it } from "vitest";
import { sealManifest } from "../../../core/kinds/plants/manifest.ts";
import { manifestPlant } from "../../../sdk/plants/blind.ts";
import { ROUTES } from "../../../worker/routes/index.ts";
import { newProject, post, useService } from "../../support/service.ts";

const service = useService();
const IDS = ["a", "b", "c", "d"];

function addressesOf(project, run) {
  const values = {
    project,
    run,
    checker: "judge",
    older: run,
    newer: run,
    latest: "latest",
    tile: "entries/000.p/4",
  };
  return ROUTES.filter(({ method, path }) => method === "GET" && path.includes(":project")).flatMap(
    ({ path }) => {
      const filled = path.replace(/:(\w+)(\{[^}]*\})?/g, (_, name) => values[name]);
      const forms = path.startsWith("/p/") ? ["", ".json", ".md", ".csv", ".svg"] : [""];
      return forms.map((form) => `${filled}${form}?index=3&from=1&to=4&checker=judge`);
    },
  );
}

/** All that a visitor can fetch and a runner can provoke, with one run open over the same ids. */
async function transcript({ plants, rule, withhold }) {
  const { client, withKey, project, api } = await newProject(service);
  const runner = await withKey(["submit"]);
  const manifest = await sealManifest({ seed: 0, acceptThreshold: 0.5, itemIds: IDS, plants });
  const { run } = await client.plants.sealManifest({ manifest, rule, withhold, checker: "judge" });
  const lines = [];
  async function look() {
    for (const address of addressesOf(project, run)) {
      const response = await fetch(service.url + address);
      lines.push(
        `${address} ${response.status} ${response.headers.get("etag")} ${response.headers.get("cache-control")} ${await response.text()}`,
      );
    }
  }
  async function attempt(action, body) {
    lines.push(
      JSON.stringify(
        (await post(`${api}/receipts`, await runner.session.sign(action, body, { run }))).body,
      ),
    );
  }
  for (const itemId of IDS.slice(0, -1)) {
    for (const scores of [[7], [0, 0], [0], [0], [1], [null]])
      await attempt("evidence", { results: scores.map((score) => ({ itemId, score })) });
  }
  for (const itemId of ["secret-1", "secret-2"])
    await attempt("evidence", { results: [{ itemId, score: 0 }] });
  await attempt("close", {});
  await attempt("reveal", { kind: "plants", plan: { manifest }, salt: "0".repeat(64) });
  await attempt("decide", { type: "accept" });
  await look();
  // What is random by design: names, times, salted digests, signatures and the hashes of these.
  return lines.map((line) =>
    line
      .replaceAll(project, "PROJECT")
      .replace(/\d{4}-\d\d-\d\d[T ][\d:.]+Z?/g, "TIME")
      .replace(/[\w+/=-]{20,}|\b[0-9a-f]{8,}\b/g, "RANDOM"),
  );
}

it("shows the same of an open run whichever items are its plants", async () => {
  const one = await transcript({ plants: [manifestPlant({ id: "secret-1", kind: "hush" }, "a")] });
  const others = [
    manifestPlant({ id: "secret-2", expectedVerdict: "accept" }, "b"),
    manifestPlant({ id: "x" }, "c"),
    manifestPlant({ id: "y" }, "d"),
  ];
  expect(one.filter((line) => / 200 /.test(line)).length).toBeGreaterThan(15);
  expect(one.join("\n")).not.toMatch(/hush|expectedVerdict|humanScore/);
  expect(await transcript({ plants: others, rule: { minRate: 0.25 } })).toEqual(one);
  expect(await transcript({ plants: others, withhold: true })).toEqual(one);
});

it("does not let one sealer probe another's open plan through the count of reuse", async () => {
  const { client, withKey } = await newProject(service);
  const input = { checker: "judge", plants: [{ id: "secret", content: {} }] };
  const prober = await withKey(["seal"]);
  await client.plants.seal(input);
  expect((await prober.client.plants.seal(input)).reusedIn).toBe(0);
  expect((await client.plants.seal(input)).reusedIn).toBe(1);
});
