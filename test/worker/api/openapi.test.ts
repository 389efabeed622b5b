import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { beforeAll, expect, it } from "vitest";
import { KINDS } from "../../../core/kinds/index.ts";
import { signToken } from "../../../core/receipts/token.ts";
import { ExportTable } from "../../../schemas/move.ts";
import { REQUEST_EXAMPLES, RESPONSE_EXAMPLES } from "../../../worker/http/openapi-examples.ts";
import { ROUTES } from "../../../worker/routes/index.ts";
import { newProject, useService } from "../../support/service.ts";

const service = useService();
const destination = useService("embedded");
const ajv = addFormats(new Ajv({ strict: false }));
let document = {};
let operations = [];

/** A response may gain members in later releases. Today's must all be described. */
const closed = (_, node) =>
  node?.type === "object" && node.properties && !("additionalProperties" in node)
    ? { ...node, additionalProperties: false }
    : node;

const local = (value) =>
  JSON.parse(JSON.stringify(value).replaceAll('"#/components/', '"api#/components/'), closed);

function faultsOf(schema, value) {
  const validate = ajv.compile(local(schema));
  return validate(value) ? null : JSON.stringify(validate.errors.slice(0, 5));
}

beforeAll(async () => {
  document = await (await fetch(`${service.url}/openapi.json`)).json();
  ajv.addSchema(local({ components: { schemas: document.components.schemas } }), "api");
  operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
});

const named = (id) => operations.find(({ operationId }) => operationId === id);
/** These need the project's own key, a CI job or another deployment, which no example can supply. */
const MOVING = [
  "createGrant",
  "listShares",
  "getExportHeader",
  "getExportRows",
  "beginImport",
  "importRows",
  "finishImport",
];

const examplesOf = ({ requestBody }) =>
  Object.values(requestBody?.content["application/json"].examples ?? {}).map(({ value }) => value);

/** Calls an operation with its examples, or other values, and holds the answer to the document. */
async function call(operation, { at = service, body, token = at.adminToken, ...given } = {}) {
  const url = new URL(at.url + operation.path);
  for (const { name, in: place, required, example } of operation.parameters) {
    const value = given[name] ?? example;
    if (place === "path") url.pathname = url.pathname.replace(`%7B${name}%7D`, value);
    else if (required) url.searchParams.set(name, value);
  }
  const isOpen = operation.security.some((needs) => Object.keys(needs).length === 0);
  const response = await fetch(url, {
    method: operation.method.toUpperCase(),
    headers: operation.security.length > 0 && !isOpen ? { authorization: `Bearer ${token}` } : {},
    body: body && JSON.stringify(body),
  });
  const what = `${operation.operationId}, which answered ${response.status}`;
  const { content } = operation.responses[response.status] ?? document.components.responses.Problem;
  const type = response.headers.get("content-type").split(";")[0];
  expect(Object.keys(content), what).toContain(type);
  const { schema } = content[type];
  const answer = await (schema ? response.json() : response.text());
  if (schema) expect(faultsOf(schema, answer), what).toBeNull();
  return { ok: response.ok, answer };
}

async function succeeds(operation, values) {
  const { ok, answer } = await call(operation, values);
  expect(ok, `${operation.operationId}: ${answer.detail}`).toBe(true);
  return answer;
}

it("is valid OpenAPI 3.1, and lists every route of the API", async () => {
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  const routes = ROUTES.filter(({ path }) => /^\/(v1\/|health)/.test(path));
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(routes.length);
});

it("has an example of every request and required parameter, and each example fits", () => {
  for (const id of Object.keys({ ...REQUEST_EXAMPLES, ...RESPONSE_EXAMPLES }))
    expect(named(id), id).toBeDefined();
  for (const operation of operations) {
    const { operationId: id, requestBody, parameters, responses } = operation;
    if (requestBody) expect(examplesOf(operation), id).not.toEqual([]);
    for (const example of examplesOf(operation))
      expect(faultsOf(requestBody.content["application/json"].schema, example), id).toBeNull();
    for (const { name, schema, example } of parameters.filter(({ required }) => required))
      expect(faultsOf(schema, example), `${id}: ${name}`).toBeNull();
    const shown = Object.values({ ...responses, default: document.components.responses.Problem });
    for (const { schema, example } of shown.flatMap(({ content }) => Object.values(content)))
      if (schema && example) expect(faultsOf(schema, example), id).toBeNull();
  }
});

it("matches the answer of every operation to its own examples", async () => {
  const { client, project, withKey } = await newProject(service);
  const { plan, evidence } = KINDS.adaptation.example;
  const first = await client.seal({
    kind: "adaptation",
    plan: { ...plan, baseline: null },
    checker: "judge",
  });
  await client.submit(first.run, evidence);
  await (await withKey(["decide"])).client.decide(first.run, { type: "accept-baseline" });
  const { baseline } = await succeeds(named("getBaseline"), { project });
  const { run } = await client.seal({
    kind: "adaptation",
    plan: { ...plan, baseline },
    checker: "judge",
  });
  await client.submit(run, { ...evidence, steps: [{ action: "revoke", locators: ["#revoke"] }] });
  const elsewhere = { getCrystal: { project, run }, checkIntent: { project } };

  const writesFirst = ["post", "get"].flatMap((wanted) =>
    operations.filter(
      ({ method, operationId }) => method === wanted && !MOVING.includes(operationId),
    ),
  );
  for (const operation of writesFirst) {
    for (const body of operation.requestBody ? examplesOf(operation) : [undefined])
      await succeeds(operation, { body, ...elsewhere[operation.operationId] });
  }
  expect((await succeeds(named("getRun"))).result).toEqual(RESPONSE_EXAMPLES.getRun.result);
});

it("matches the answers to an owner who moves a project", async () => {
  const { client, session, project } = await newProject(service, { visibility: "private" });
  const { plan, evidence } = KINDS.plants.example;
  const { run } = await client.seal({ kind: "plants", plan, checker: "judge" });
  await client.submit(run, evidence);
  await session.send(await session.sign("share", { id: "0".repeat(64), target: `run:${run}` }));
  const token = await signToken(project, new Date(Date.now() + 600_000), await session.signer());
  expect((await succeeds(named("listShares"), { project, token })).shares).toHaveLength(1);

  const at = destination;
  const { publicKey: successor } = await succeeds(named("getDeployment"), { at });
  await session.send(await session.sign("freeze", { successor }));
  const header = await succeeds(named("getExportHeader"), { project, token });
  await succeeds(named("beginImport"), { at, body: header });
  for (const table of ExportTable.options) {
    const { rows } = await succeeds(named("getExportRows"), { project, token, table });
    if (rows.length > 0)
      await succeeds(named("importRows"), { at, body: { project, table, rows } });
  }
  expect(await succeeds(named("finishImport"), { at, body: header })).toMatchObject({ project });
});

it("matches a run that is open, closed, judged and withdrawn", async () => {
  const { client, project, logKey } = await newProject(service);
  const { plan } = KINDS.plants.example;
  const { run, opening } = await client.seal({
    kind: "plants",
    plan,
    checker: "judge",
    withhold: true,
  });
  const states = [];
  for (const step of [
    () => {},
    () => client.close(run),
    () => client.close(run, { opening }),
    () => client.withdraw(run, "A rehearsal."),
  ]) {
    await step();
    states.push((await succeeds(named("getRun"), { project, run })).state);
    for (const id of ["listRuns", "getRunHistory", "listCheckers", "getChecker", "listEntries"])
      await succeeds(named(id), { project, run });
  }
  expect(states).toEqual(["open", "closed", "judged", "judged"]);
  const bundle = await succeeds(named("getBundle"), { project, run });
  expect((await succeeds(named("verify"), { body: { bundle, logKey } })).valid).toBe(true);
});

it("matches every operation's refusal", async () => {
  const refusable = operations.filter(
    ({ operationId }) => !["health", "getDeployment"].includes(operationId),
  );
  for (const operation of refusable) {
    const body = operation.method === "post" ? [] : undefined;
    const { ok } = await call(operation, { project: "absent", token: "wrong", body });
    expect(ok, operation.operationId).toBe(false);
  }
});

it("would notice a member that is missing or not described", () => {
  const { schema, example } = named("getProject").responses[200].content["application/json"];
  expect(faultsOf(schema, { ...example, extra: 1 })).toContain("additional");
  expect(faultsOf(schema, { ...example, origin: undefined })).toContain("required");
});

it("lists each error code with its status and meaning", () => {
  const lines = document.components.responses.Problem.description.split("\n");
  expect(lines).toContain("- 410 `erased`: An admin erased this run's contents");
  expect(lines).toHaveLength(document.components.schemas.Problem.properties.code.enum.length);
});
