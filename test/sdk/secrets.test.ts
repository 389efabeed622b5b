import { afterEach, describe, expect, it, vi } from "vitest";
import { verdictOutput } from "../../cli/output/verdict.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { redact } from "../../sdk/secrets.ts";
import { newProject, useService } from "../support/service.ts";

const SECRET = "q7Vt2mXc9LbR4nZk8WfH3sDy+/A1";

it.each([
  ["whole", `401 for key=${SECRET}`],
  ["in a URL", `GET /?key=${encodeURIComponent(SECRET)}`],
  ["in base64", `Basic ${btoa(SECRET)}`],
  ["in base64 after a name", `Basic ${btoa(`bot:${SECRET}`)}`],
  ["in base64 after a longer name", `Basic ${btoa(`user:${SECRET}`)}`],
  ["cut at its end", `expected '${SECRET.slice(0, 18)}…' to be ''`],
  ["cut at its start", `…${SECRET.slice(9)} was refused`],
])("hides a token from the environment: %s", (_, message) => {
  const hidden = redact({ message }, { DEPLOY_TOKEN: SECRET }).message;
  expect(hidden).toContain("[secret");
  expect(hidden).not.toMatch(/LbR4nZk8|[\w+/]{16}/);
  expect(hidden.length).toBeLessThanOrEqual(message.length);
});

it.each([
  [{ OPENAI_API_KEY: "abcd1234" }, "abcd1234"],
  [{ npm_config__authToken: "abcd1234" }, "abcd1234"],
  [{ DB_PASSWORD: "correct horse" }, "correct horse"],
  [{ DATABASE_URL: "postgres://app:hunter2hunter2@db/app" }, "hunter2hunter2"],
  [{ SSH_KEY: "-----BEGIN X-----\nAAAAC3NzaC1lZDI1\n-----END X-----" }, "AAAAC3NzaC1lZDI1"],
  [{ OPENAI_API_KEYS: "aaaa1111bbbb2222,cccc3333dddd4444,e" }, "cccc3333dddd4444"],
  [{ APP_CREDENTIALS: '{"id":"a","secret":"cccc3333dddd4444"}' }, "cccc3333dddd4444"],
  [{ AUTH_HEADER: "Token cccc3333dddd4444" }, "cccc3333dddd4444"],
  [{ accessKey: "abcd1234" }, "abcd1234"],
  [{ STORAGE: "AccountName=a;AccountKey=abcd1234;Secure=1" }, "abcd1234"],
  [{ UPLOAD_URL: "https://example.com/?token=abcd1234&v=1" }, "abcd1234"],
  [{ REMOTE: "https://cccc3333dddd4444eeee@example.com/a" }, "cccc3333dddd4444eeee"],
  [{ DATABASE_URL: "postgres://app:p%40ssw0rd99@db/app" }, "p@ssw0rd99"],
  [{}, `ghp_${"aB3".repeat(12)}`],
])("finds the secret of %j", (variables, secret) => {
  expect(redact(`got ${secret}.`, variables)).toMatch(/^got \[secret[ \w]*\]\.$/);
});

it("leaves alone what only looks like a secret by its name", () => {
  const variables = {
    POSTGRES_PASSWORD: "postgres",
    GIT_AUTHOR_EMAIL: "team@example.com",
    CACHE_KEY: "0123456789abcdef",
    TOKEN_FILE: "config/token",
    PWD: "/home/app/project",
  };
  const value = { texts: [...Object.values(variables), "sk-learn-compatible-estimators"] };
  expect(redact(value, variables)).toBe(value);
});

describe("nothing that is signed holds a secret", () => {
  const service = useService("embedded");
  afterEach(() => vi.unstubAllEnvs());
  const message = `401 for ${SECRET}`;

  it("nor does what is printed of an unsealed run", async () => {
    vi.stubEnv("SERVICE_TOKEN", SECRET);
    const example = structuredClone(KINDS.repro.example);
    example.evidence.buggy[0].tests[0].failure.message = message;
    const printed = JSON.stringify(verdictOutput(await classifyUnsealed(KINDS.repro, example)));
    expect(printed).toContain("401 for [secret");
    expect(printed).not.toContain(SECRET.slice(0, 12));
  });

  it.each([
    ["mutation", (_, { cases }) => cases[0].evidence.stages[0].witnesses.push(message)],
    ["repro", (_, { buggy }) => Object.assign(buggy[0].tests[0].failure, { message })],
    [
      "campaign",
      (_, { cells }) =>
        cells.splice(0, 1, {
          cellId: cells[0].cellId,
          failure: { stage: "judge", error: message, attempts: 1 },
        }),
    ],
    [
      "adaptation",
      (plan, { verdicts }) => {
        plan.baseline = null;
        plan.claims[0].statement = message;
        verdicts[0].note = message;
      },
    ],
    ["plants", () => {}],
  ])("in a %s run", async (kind, leak) => {
    vi.stubEnv("SERVICE_TOKEN", SECRET);
    const { client } = await newProject(service);
    const { plan, evidence } = structuredClone(KINDS[kind].example);
    leak(plan, evidence);
    const provenance = { modelVersions: { judge: `model?key=${SECRET}` } };
    const { run } = await client.seal({ kind, plan, checker: "leaky", provenance });
    await client.submit(run, evidence, { close: true });
    await client.withdraw(run, message);
    const bundle = await client.bundle(run);
    const statements = [...JSON.stringify(bundle).matchAll(/"payload":"([^"]+)"/g)].map(
      ([, text]) => atob(text),
    );
    expect(statements.join()).toContain("model?key=[secret");
    expect(JSON.stringify(bundle)).toContain("401 for [secret");
    expect(JSON.stringify([bundle, statements])).not.toContain(SECRET.slice(0, 12));
  });
});
