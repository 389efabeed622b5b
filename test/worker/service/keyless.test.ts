import { afterAll, afterEach, describe, expect, it, vi } from "vitest";
import { generateKey } from "../../../core/crypto/keys.ts";
import { verifyBundle } from "../../../core/verify/bundle.ts";
import { Grants } from "../../../core/verify/grants.ts";
import { Replay } from "../../../core/verify/replay.ts";
import { auditProject } from "../../../sdk/audit.ts";
import { createClient } from "../../../sdk/client.ts";
import { checkUnexpired } from "../../../worker/ci-sign-in/grant.ts";
import { Issuer } from "../../../worker/ci-sign-in/issuers.ts";
import { newUser } from "../../support/cli.ts";
import { GITHUB_CLAIMS, newIssuerKey, SHOP, startIssuer } from "../../support/issuer.ts";
import { checksTheSum, sums } from "../../support/plants.ts";
import { newProject, post, useService } from "../../support/service.ts";
import { startWorkerd } from "../../support/workerd.ts";

const [github, gitlab, unlisted] = await Promise.all([1, 2, 3].map(startIssuer));
afterAll(() => [github, gitlab, unlisted].map(({ close }) => close()));
const service = useService(() =>
  startWorkerd({ variables: { CATCHPROOF_ISSUERS: `github=${github.url},gitlab=${gitlab.url}` } }),
);

async function trusting(conditions, options) {
  const project = await newProject(service, options);
  const trust = await project.client.trust.add({ issuer: github.url, ...SHOP, ...conditions });
  const origin = project.logKey.split("+")[0];
  const exchange = (token, { publicKey }) =>
    post(`${service.url}/v1/grants`, { project: project.project, token, publicKey });
  async function signIn(claims, signing, issuer = github) {
    const key = await generateKey();
    const token = issuer.token(
      { ...GITHUB_CLAIMS, aud: `${origin}#${key.id}`, ...claims },
      signing,
    );
    const client = createClient({
      url: project.url,
      project: project.project,
      logKey: project.logKey,
      key: key.privateKey,
    });
    return { ...(await exchange(token, key)), token, key, client };
  }
  return { ...project, trust, origin, exchange, signIn };
}

const check = (client, more) => client.plants.check({ ...sums(), grade: checksTheSum, ...more });

describe("a trusted job", () => {
  it("files nothing under main where a comment's job has checked out other code", async () => {
    const project = await trusting();
    const { client } = await project.signIn({ event_name: "issue_comment" });
    for (const codeSha of [GITHUB_CLAIMS.sha, "f".repeat(40)])
      await check(client, { provenance: { codeSha } });
    const { runs } = await project.client.listRuns({});
    expect(runs.map(({ branch }) => branch)).toEqual(["checkout:ffffffffff", "main"]);
  });

  it("seals under the provider's word, which the page, a bundle and an audit all show", async () => {
    const project = await trusting();
    const { client, token } = await project.signIn({ ref: "refs/pull/7/merge", head_ref: "fix" });
    await project.signIn();
    const verdict = await check(client, { provenance: { branch: "main", codeSha: "claimed" } });
    expect(verdict.job).toMatchObject({
      ...SHOP,
      commit: GITHUB_CLAIMS.sha,
      workflow: ".github/workflows/ci.yml",
    });
    expect((await project.client.listRuns({ branch: "fix" })).runs).toHaveLength(1);
    expect(await (await fetch(verdict.url)).text()).toMatch(/GitHub vouches.*acme\/shop/);

    const bundle = await project.client.bundle(verdict.run);
    expect(JSON.stringify(bundle).match(/"expires"/g)).toHaveLength(1);
    const holds = async (repository) =>
      (await verifyBundle(bundle, { logKey: project.logKey, repository })).valid;
    expect(await Promise.all(["Acme/Shop", "acme/other"].map(holds))).toEqual([true, false]);
    expect(await auditProject(project)).toMatchObject({
      valid: true,
      runs: [{ state: "verified" }],
    });
    expect(await project.client.keys.list()).toHaveLength(1);

    const database = await service.database();
    for (const table of ["entries", "bodies", "keys", "runs"]) {
      const { results } = await database.prepare(`SELECT * FROM ${table}`).all();
      expect(JSON.stringify(results)).not.toContain(token.split(".")[2]);
    }
  });

  it("does not lend its repository to scores that a stored key sent", async () => {
    const project = await trusting();
    const { run, handout } = await (await project.signIn()).client.plants.seal(sums());
    await project.client.plants.submit(
      run,
      handout.map((item) => ({ itemId: item.id, score: checksTheSum(item) })),
    );
    const options = { logKey: project.logKey, repository: "acme/shop" };
    const { checks } = await verifyBundle(await project.client.bundle(run), options);
    expect(checks.filter(({ status }) => status !== "passed")).toMatchObject([
      { name: "repository" },
    ]);
  });

  it("has only the trust's scopes, and loses them when the trust is revoked", async () => {
    const project = await trusting({ scopes: ["seal"] });
    const { client } = await project.signIn();
    await expect(check(client)).rejects.toMatchObject({ code: "wrong_scope" });
    await project.client.trust.revoke(project.trust.id);
    await expect(client.plants.seal(sums())).rejects.toMatchObject({ code: "key_revoked" });
    expect((await project.signIn()).body).toMatchObject({
      code: "not_trusted",
      detail: expect.stringContaining("revoked"),
    });
    expect(await project.client.trust.list()).toMatchObject([{ revoked: true }]);
    expect((await auditProject(project)).faults).toEqual([]);
  });

  it("cannot write after its grant has ended, by either clock", async () => {
    const { client, body } = await (await trusting({ minutes: 1 })).signIn();
    const createdAt = new Date(Date.now() + 120_000).toISOString();
    await expect(check(client, { provenance: { createdAt } })).rejects.toMatchObject({
      code: "grant_expired",
    });
    const ended = JSON.stringify({ ...body, expires: new Date(Date.now() - 1).toISOString() });
    expect(() => checkUnexpired({ grant: ended })).toThrow("grant ended");
  });

  it("signs in from GitLab, once for all of a job's commands, to a private project", async () => {
    const project = await trusting(
      { issuer: gitlab.url, branch: "main" },
      { visibility: "private" },
    );
    const claims = {
      project_path: "acme/shop",
      project_id: "1001",
      namespace_id: "77",
      sha: "abc",
      ref: "main",
      ref_type: "branch",
      pipeline_source: "push",
    };
    const job = newUser({ CATCHPROOF_ID_TOKEN: gitlab.token({ ...claims, aud: project.origin }) });
    job.env.TMPDIR = job.cwd;
    job.write(
      "catchproof.json",
      JSON.stringify({ url: project.url, project: project.project, logKey: project.logKey }),
    );
    job.write("plants.csv", "id,text\na,1 + 1 = 3\n");
    const { run } = (
      await job.run([
        "seal",
        "--plants",
        "plants.csv",
        "--checker",
        "c",
        "--out",
        "h.csv",
        "--json",
      ])
    ).json;
    expect((await job.run(["close", run, "--json"])).json.job).toMatchObject({
      provider: "gitlab",
      commit: "abc",
    });

    const bundle = await project.client.bundle(run);
    const holds = async (repository) =>
      (await verifyBundle(bundle, { logKey: project.logKey, repository })).valid;
    expect(
      await Promise.all([`${new URL(gitlab.url).host}/acme/shop`, "acme/shop"].map(holds)),
    ).toEqual([true, false]);
    expect(
      (await project.exchange(job.env.CATCHPROOF_ID_TOKEN, await generateKey())).body.code,
    ).toBe("token_replayed");
    expect((await project.signIn({ aud: "a guess" })).body.code).toBe("not_found");
  });
});

describe("a token", () => {
  const NARROW = { workflow: ".github/workflows/ci.yml", environment: "sealing", branch: "main" };

  it.each([
    [
      "another repository",
      { repository: "acme/other", repository_id: "2" },
      "not_trusted",
      "acme/other",
    ],
    ["a reused name", { repository_id: "2" }, "not_trusted", "reused"],
    ["a repository that changed hands", { repository_owner_id: "2" }, "not_trusted", "ownerId"],
    [
      "another workflow",
      { workflow_ref: "acme/shop/.github/workflows/x.yml@main" },
      "not_trusted",
      "workflow",
    ],
    ["no environment", { environment: undefined }, "not_trusted", "environment"],
    ["a tag of the branch's name", { ref: "refs/tags/main" }, "not_trusted", "refs/tags/main"],
    [
      "pull_request_target",
      { event_name: "pull_request_target" },
      "not_trusted",
      "pull_request_target",
    ],
    ["another audience", { aud: "https://github.com/acme" }, "wrong_audience", "github.com/acme"],
    ["an expiry in the past", { exp: 1 }, "token_expired", "expired"],
    ["no id", { jti: undefined }, "invalid_token", "jti"],
    ["an unknown key", {}, "invalid_token", "key is not", { key: newIssuerKey() }],
    [
      "a wrong signature",
      {},
      "invalid_token",
      "signature",
      { key: { ...newIssuerKey(), kid: github.keys[0].kid } },
    ],
    ["no algorithm", {}, "invalid_token", "algorithm", { alg: "none" }],
    ["a symmetric algorithm", {}, "invalid_token", "algorithm", { alg: "HS256" }],
  ])("is refused for %s", async (_, claims, code, words, signing = undefined) => {
    const project = await trusting(NARROW);
    const { body } = await project.signIn({ environment: "sealing", ...claims }, signing);
    expect(body).toMatchObject({ code, detail: expect.stringContaining(words) });
    expect((await project.signIn({ environment: "sealing" })).status).toBe(200);
  });

  it("earns one grant, for its own key", async () => {
    const project = await trusting({ pullRequestTarget: true });
    const { token, key, body } = await project.signIn({ event_name: "pull_request_target" });
    expect((await project.exchange(token, key)).body).toEqual(body);
    expect((await project.exchange(token, await generateKey())).body.code).toBe("wrong_audience");
    expect((await project.signIn({ jti: "once" })).status).toBe(200);
    expect((await project.signIn({ jti: "once" })).body.code).toBe("token_replayed");
  });

  it("of an issuer that is not listed makes no request", async () => {
    expect((await (await trusting()).signIn({}, {}, unlisted)).body.code).toBe("unknown_issuer");
    expect(unlisted.requests).toBe(0);
  });
});

describe("an issuer's keys", () => {
  afterEach(() => vi.useRealTimers());

  it("are kept, follow a rotation, and outlast an outage for a day", async () => {
    const mock = await startIssuer();
    const issuer = new Issuer("github", mock.url);
    const has = async ({ kid }) =>
      (await issuer.keysFor(kid)).jwks().keys.some((key) => key.kid === kid);
    const later = (hours) => vi.setSystemTime(Date.now() + hours * 3_600_000);
    const [first] = mock.keys;
    expect([await has(first), await has(first), mock.requests]).toEqual([true, true, 2]);
    mock.keys = [newIssuerKey()];
    expect(await has(mock.keys[0])).toBe(true);
    expect([await has(first), await has({ kid: "made up" }), mock.requests]).toEqual([
      false,
      false,
      6,
    ]);
    mock.down = true;
    later(23);
    expect(await has(mock.keys[0])).toBe(true);
    later(2);
    await expect(has(mock.keys[0])).rejects.toMatchObject({ code: "issuer_unavailable" });
    mock.close();
  });
});

describe("a log that grants more than was trusted", () => {
  /** The honest log's entries, as an audit reads them. Signatures are checked elsewhere. */
  async function history() {
    const project = await trusting({ scopes: ["seal"], branch: "main" });
    await (await project.signIn()).client.plants.seal(sums());
    await project.client.trust.revoke(project.trust.id);
    const admit = vi.spyOn(Grants.prototype, "admit");
    await new Replay(project.origin).add(
      (await project.session.json("/log/entries?start=0")).entries,
    );
    const entries = admit.mock.calls.map(([entry]) => entry);
    admit.mockRestore();
    const [grant, seal, distrust] = entries.splice(3);
    return { opening: entries, grant, seal, distrust };
  }
  const edited = ({ grant }, change) => [{ ...grant, body: { ...grant.body, ...change } }];

  it.each([
    [
      "another repository",
      (log) => edited(log, { job: { ...log.grant.body.job, repositoryId: "2" } }),
      "repositoryId",
    ],
    ["a further scope", (log) => edited(log, { scopes: ["seal", "decide"] }), "scope"],
    ["a trust that is not there", (log) => edited(log, { trust: "0".repeat(64) }), "no trust"],
    ["a grant after the revocation", ({ distrust, grant }) => [distrust, grant], "no trust"],
    [
      "a write after the revocation",
      ({ distrust, grant, seal }) => [grant, distrust, seal],
      "revoked",
    ],
    [
      "a write after the grant's end",
      (log) => [...edited(log, { expires: "2020-01-01T00:00:00Z" }), log.seal],
      "ended",
    ],
  ])("is refused for %s", async (_, forge, words) => {
    const log = await history();
    const grants = new Grants();
    const entries = [...log.opening, ...forge(log)];
    const last = entries.pop();
    for (const entry of entries) await grants.admit(entry);
    await expect(grants.admit(last)).rejects.toThrow(words);
  });
});
