import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { KINDS } from "../../core/kinds/index.ts";
import { attest } from "../../core/receipts/attest.ts";
import { Problem } from "../../schemas/problems.ts";
import { ROUTES } from "../../worker/routes/index.ts";
import { expectSoundHistory, logOf, report } from "../durability/history.ts";
import { newStage, RIGS } from "../durability/stage.ts";
import { judgedRun, openRun } from "../durability/writes.ts";
import { useService } from "../support/service.ts";
import { damager, RUNS } from "./damage.ts";

const HANG_MS = 60_000;
const FORMS = ["", "", "", ".json", ".md", ".csv", ".svg", ".html"];
const HEADERS = [
  "accept",
  "authorization",
  "if-none-match",
  "content-encoding",
  "content-type",
  "cookie",
];

/** Good values for every parameter and body, for the damage to start from. */
async function furnish(stage) {
  const runs = [(await openRun(stage)).run];
  for (const kind of [...Object.keys(KINDS), "plants"]) runs.push(await judgedRun(stage, kind));
  const bundle = await stage.client.bundle(runs[1]);
  const { publicKey } = await stage.session.signer();
  const [created, , sealed] = bundle.entries;
  return {
    params: {
      project: [stage.access.project],
      checker: ["subject", "adder", "subject@1"],
      latest: ["latest"],
      tile: ["0/000.p/2", "entries/000.p/3", "63/x999/x999/x999/x999/999"],
      other: runs,
    },
    queries: [...runs, "subject", "plants", "passed", "main", "1", "2", "5", "1000"],
    bodiesFor(path) {
      const kind = KINDS[path.split("/").at(-1)];
      if (kind) return [kind.example];
      if (path !== "/v1/verify")
        return [created, sealed].map(({ envelope, body }) => ({ envelope, body }));
      return [
        { bundle, logKey: stage.access.logKey },
        { manifest: KINDS.plants.example.plan.manifest },
        { envelope: sealed.envelope, body: sealed.body, publicKey: publicKey.spki },
        { report: { rate: 1 }, attestation },
      ];
    },
  };
}

const attestation = await attest({ rate: 1 }, { codeSha: "abc" });

function requestFor(route, stage, good, damage) {
  const mostly = (text) =>
    damage.below(4) > 0 ? text : damage.pick([damage.word(), damage.text(text)]);
  const encoded = (text) =>
    encodeURIComponent(text).replace(/%25/g, () => damage.pick(["%25", "%"]));
  const path = route.path.replace(/:(\w+)(\{[^}]*\})?/g, (_, name, pattern) => {
    const value = mostly(damage.pick(good.params[name] ?? good.params.other));
    return pattern ? value.split("/").map(encoded).join("/") : encoded(value);
  });
  const query = Object.keys(route.query?.shape ?? { any: 0 })
    .filter(() => damage.below(3) > 0)
    .map(
      (name) =>
        `${name}=${encoded(damage.below(3) ? mostly(damage.pick(good.queries)) : String(damage.below(30)))}`,
    )
    .filter((_, _at, all) => all.length < 3 || damage.below(all.length) < 2);
  const headers =
    route.access === "admin"
      ? { authorization: `Bearer ${stage.adminToken}` }
      : { ...stage.credentials };
  if (damage.below(4) === 0)
    headers[damage.pick(HEADERS)] = damage.pick([
      "gzip",
      "text/html",
      "Bearer ",
      "*",
      encoded(damage.word()),
    ]);
  const url = `${stage.url}${path}${route.api ? "" : damage.pick(FORMS)}?${query.join("&")}`;
  if (route.method === "GET") return { url, headers };

  const sound = damage.pick(good.bodiesFor(route.path));
  const spoilt = () => JSON.stringify(damage.value(sound));
  const body = damage.pick([
    ...[spoilt, spoilt, spoilt, spoilt],
    () => damage.text(JSON.stringify(sound)),
    () => Uint8Array.from({ length: damage.below(40) }, () => damage.below(256)),
    () => {
      headers["content-encoding"] = "gzip";
      return gzipSync(spoilt()).subarray(0, damage.pick([undefined, 30, -3]));
    },
  ])();
  return { url, method: route.method, headers, body };
}

describe.each([
  ["embedded", RUNS / 4],
  ["workerd", RUNS / 20],
])("on %s", (runtime, share) => {
  const rig = useService(RIGS[runtime]);
  const set = {};
  const statuses = new Map();
  beforeAll(async () => {
    set.stage = await newStage(rig);
    await set.stage.presentToken();
    set.good = await furnish(set.stage);
    set.log = await logOf(set.stage.access);
  });
  afterAll(() =>
    report(
      `fuzzed ${ROUTES.length} routes on ${runtime}: ${JSON.stringify(Object.fromEntries(statuses))}`,
    ),
  );

  it.each(ROUTES.map((route) => [route.method, route.path, route]))(
    "%s %s answers damage with no 500",
    async (method, path, route) => {
      const damage = damager(`${runtime} ${method} ${path}`);
      for (let run = 0; run < share * (route.body ? 4 : 1); run++) {
        const { url, ...init } = requestFor(route, set.stage, set.good, damage);
        const response = await set.stage.fetch(url, {
          ...init,
          redirect: "manual",
          signal: AbortSignal.timeout(HANG_MS),
        });
        const text = await response.text();
        const context = `${url.slice(0, 400)} ${JSON.stringify(init).slice(0, 3000)} gave ${text.slice(0, 300)}`;
        statuses.set(response.status, (statuses.get(response.status) ?? 0) + 1);
        expect(response.status, context).toBeLessThan(500);
        if (response.headers.get("content-type") === "application/problem+json")
          expect(Problem.parse(JSON.parse(text)).status, context).toBe(response.status);
      }
    },
  );

  it("and none of that has changed the log", async () => {
    expect((await expectSoundHistory(set.stage.access)).log).toEqual(set.log);
    expect(statuses.get(200)).toBeGreaterThan(ROUTES.length);
  });
});
