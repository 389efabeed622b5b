import { beforeAll, describe, expect, it } from "vitest";
import { generateKey, importSigner } from "../../../core/crypto/keys.ts";
import { signToken } from "../../../core/receipts/token.ts";
import { auditProject, createClient, verifyBundle } from "../../../sdk/index.ts";
import { ROUTES } from "../../../worker/routes/index.ts";
import { checksTheSum, scoresOf, sums } from "../../support/plants.ts";
import { newProject, useService } from "../../support/service.ts";

const service = useService("workerd");

const STRANGERS = [
  "nobody",
  "expired",
  "endless",
  "revoked",
  "forged",
  "neighbour",
  "operator",
  "revokedLink",
  "otherRunLink",
];
const READERS = ["readKey", "readToken"];
const RUNNERS = [...READERS, "submitKey", "adminKey"];
const RUN_READERS = [...READERS, "runLink"];
const EVERYONE = [...new Set([...STRANGERS, ...RUNNERS, "runLink", "badgeLink"])];

/** Who gets past the door of each route, when the project is private. */
const ADMITTED = {
  "GET /": EVERYONE,
  "GET /verify": EVERYONE,
  "GET /health": EVERYONE,
  "GET /openapi.json": EVERYONE,
  "GET /v1/deployment": EVERYONE,
  "POST /v1/verify": EVERYONE,
  "POST /v1/grants": EVERYONE,
  ...Object.fromEntries(
    ["plants", "mutation", "repro", "adaptation", "campaign"].map((kind) => [
      `POST /v1/classify/${kind}`,
      EVERYONE,
    ]),
  ),
  "POST /v1/projects": ["operator"],
  "POST /v1/admin/rotate": ["operator"],
  "POST /v1/admin/import/begin": ["operator"],
  "POST /v1/admin/import/rows": ["operator"],
  "POST /v1/admin/import/finish": ["operator"],
  "POST /v1/projects/:project/receipts": ["readKey", "submitKey", "adminKey"],
  "GET /v1/projects/:project": RUNNERS,
  "GET /v1/projects/:project/baseline": RUNNERS,
  "GET /v1/projects/:project/runs/:run/seal": RUNNERS,
  "GET /v1/projects/:project/runs/:run/unanswered": RUNNERS,
  "GET /v1/projects/:project/log/checkpoint": RUNNERS,
  "GET /v1/projects/:project/log/consistency": RUNNERS,
  "GET /v1/projects/:project/log/keys": RUNNERS,
  "GET /v1/projects/:project/log/entries": READERS,
  "GET /v1/projects/:project/log/runs": READERS,
  "GET /v1/projects/:project/log/inclusion": READERS,
  "GET /v1/projects/:project/log/tile/:tile{.+}": READERS,
  "GET /v1/projects/:project/keys": READERS,
  "GET /v1/projects/:project/trusts": READERS,
  "GET /v1/projects/:project/intent": READERS,
  "GET /v1/projects/:project/runs": READERS,
  "GET /v1/projects/:project/runs/:run": RUN_READERS,
  "GET /v1/projects/:project/runs/:run/bundle": RUN_READERS,
  "GET /v1/projects/:project/runs/:run/verify": RUN_READERS,
  "GET /v1/projects/:project/runs/:run/crystal": READERS,
  "GET /v1/projects/:project/runs/:run/history": READERS,
  "GET /v1/projects/:project/checkers": READERS,
  "GET /v1/projects/:project/compare/:older/:newer": READERS,
  "GET /v1/projects/:project/checkers/:checker": READERS,
  "GET /v1/projects/:project/shares": ["adminKey"],
  "GET /v1/projects/:project/export": ["adminKey"],
  "GET /v1/projects/:project/export/rows": ["adminKey"],
  "GET /p/:project": READERS,
  "GET /p/:project/runs/:run": RUN_READERS,
  "GET /p/:project/checkers/:checker": READERS,
  "GET /p/:project/checkers/:checker/:latest": READERS,
  "GET /p/:project/compare/:older/:newer": READERS,
};

let project, run, credentials, runLink;

beforeAll(async () => {
  project = await newProject(service, { visibility: "private" });
  const { client, withKey } = project;
  const check = async () => (await client.plants.check({ ...sums(), grade: checksTheSum })).run;
  run = await check();
  const token = async (signer, seconds = 600, name = project.project) =>
    signToken(name, new Date(Date.now() + seconds * 1000), signer);
  const signerWith = async (scope) => (await withKey([scope])).session.signer();
  const secretOf = ({ url }) => new URL(url).searchParams.get("token");
  const [reader, revoked] = [await signerWith("read"), await signerWith("read")];
  await client.keys.revoke(revoked.publicKey.id);
  const ended = await client.access.share({ run });
  await client.access.unshare(ended.id);
  const neighbour = await newProject(service, { key: project.key });
  runLink = await client.access.share({ run });
  credentials = {
    expired: await token(reader, -1),
    endless: await token(reader, 31 * 24 * 3600),
    revoked: await token(revoked),
    forged: await token({
      ...(await importSigner((await generateKey()).privateKey)),
      publicKey: reader.publicKey,
    }),
    neighbour: await neighbour.client.access.token(600),
    operator: service.adminToken,
    revokedLink: secretOf(ended),
    otherRunLink: secretOf(await client.access.share({ run: await check() })),
    readKey: await token(reader),
    readToken: await client.access.token(600),
    submitKey: await token(await signerWith("submit")),
    adminKey: await token(await signerWith("admin")),
    runLink: secretOf(runLink),
    badgeLink: secretOf(await client.access.share({ badge: "adder" })),
  };
});

async function call(method, path, caller, name = project.project, headers = {}) {
  const values = {
    project: name,
    run,
    checker: "adder",
    older: run,
    newer: run,
    latest: "latest",
    tile: "0/000.p/2",
  };
  const address = service.url + path.replace(/:(\w+)(\{[^}]*\})?/g, (_, key) => values[key]);
  const authorization = credentials[caller] && { authorization: `Bearer ${credentials[caller]}` };
  const response = await fetch(address, {
    method,
    redirect: "manual",
    body: method === "POST" ? "{}" : undefined,
    headers: { ...headers, ...authorization },
  });
  const kept = [...response.headers].filter(
    ([header]) => !["x-request-id", "date"].includes(header),
  );
  return {
    status: response.status,
    headers: Object.fromEntries(kept),
    body: await response.text(),
  };
}

it("has every route in the table", () => {
  expect(ROUTES.map(({ method, path }) => `${method} ${path}`).sort()).toEqual(
    Object.keys(ADMITTED).sort(),
  );
});

describe("every route, against every kind of caller", () => {
  it.each(Object.entries(ADMITTED))("%s", async (route, admitted) => {
    const [method, bare] = route.split(" ");
    const forms = bare.startsWith("/p/:project/") ? ["", ".json", ".md", ".csv", ".svg"] : [""];
    for (const path of forms.map((form) => bare + form)) {
      const expected =
        path === "/p/:project/checkers/:checker.svg" ? [...admitted, "badgeLink"] : admitted;
      const absent = path.includes(":project")
        ? await call(method, path, "nobody", "no-such-project")
        : undefined;
      await Promise.all(
        EVERYONE.map(async (caller) => {
          const answer = await call(method, path, caller);
          const about = `${caller} at ${path}`;
          if (!absent) {
            expect(answer.status === 401, about).toBe(!expected.includes(caller));
            expect(answer.body, about).not.toContain(project.project);
          } else if (expected.includes(caller)) {
            expect(answer.body, about).not.toBe(absent.body);
            expect(answer.headers["cache-control"], about).toContain("no-store");
          } else {
            expect(answer, about).toEqual({ ...absent, status: 404 });
          }
        }),
      );
    }
  });
});

it("gives a stranger's browser, and a stranger's cache, nothing", async () => {
  const headers = { accept: "text/html", "if-none-match": "*" };
  expect(await call("GET", "/p/:project/runs/:run", "nobody", undefined, headers)).toEqual(
    await call("GET", "/p/:project/runs/:run", "nobody", "no-such-project", headers),
  );
});

it("keeps a link's secret in a cookie, so that the page's own links work until it is revoked", async () => {
  const page = await fetch(runLink.url);
  const [cookie] = page.headers.getSetCookie().map((line) => line.split(";")[0]);
  expect(page.headers.getSetCookie().join()).toMatch(
    new RegExp(`Path=/p/${project.project}/runs/run_\\w+; HttpOnly`),
  );
  const bundle = () => fetch(`${project.api}/runs/${run}/bundle`, { headers: { cookie } });
  const shared = await (await bundle()).json();
  expect((await verifyBundle(shared, project)).valid).toBe(true);
  expect(JSON.stringify(shared)).not.toMatch(/run:|badge:/);
  await project.client.access.unshare(runLink.id);
  expect((await bundle()).status).toBe(404);
});

it("lets a submit key do its job, and a read token audit, with no other set-up", async () => {
  const { url, project: name, client, withKey } = project;
  const sealed = await client.plants.seal(sums());
  const runner = createClient({ url, project: name, key: (await withKey(["submit"])).key });
  expect((await runner.plants.submit(sealed.run, scoresOf(sealed.handout))).outcome).toBe("passed");
  await expect(runner.verdict(run)).rejects.toMatchObject({ status: 404 });
  expect(
    (
      await auditProject({
        url,
        project: name,
        logKey: project.logKey,
        token: credentials.readToken,
      })
    ).valid,
  ).toBe(true);
});

it("asks a token even on a public project for what only its admins may see", async () => {
  const open = await newProject(service);
  expect((await call("GET", "/v1/projects/:project/export", "nobody", open.project)).status).toBe(
    401,
  );
  await expect(open.session.json("/export")).rejects.toMatchObject({ code: "not_frozen" });
});
