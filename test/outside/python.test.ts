import canonicalize from "canonicalize";
import fc from "fast-check";
import { expect, it } from "vitest";
import { verifyBundle } from "../../core/verify/bundle.ts";
import { newUser, ROOT } from "../support/cli.ts";
import { checksTheSum, sums } from "../support/plants.ts";
import { newProject, useService } from "../support/service.ts";
import { runAs, succeed, tool } from "../support/tools.ts";

const EXAMPLE = `${ROOT}docs/examples/python`;

const service = useService();

async function submitFromPython(grade, { scopes = ["submit"], visibility = "public" } = {}) {
  const project = await newProject(service, { visibility });
  const { run, handout } = await project.client.plants.seal(sums());
  const grader = await project.withKey(scopes);
  const user = newUser({
    CATCHPROOF_URL: project.url,
    CATCHPROOF_PROJECT: project.project,
    CATCHPROOF_LOG_KEY: project.logKey,
    CATCHPROOF_KEY: grader.key,
  });
  user.write("scores.csv", `id,score\n${handout.map((it) => `${it.id},${grade(it)}\n`).join("")}`);
  const result = await runAs(user, tool("python"), [`${EXAMPLE}/submit.py`, run, "scores.csv"]);
  return { ...result, project, run, grader };
}

it("signs a receipt that the worker logs and a stranger can verify", async () => {
  const { code, stdout, project, run, grader } = await submitFromPython((item) =>
    checksTheSum(item) ? "1.0" : "0.0000001",
  );
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/^passed\n/) });
  expect(await verifyBundle(await project.client.bundle(run), project)).toMatchObject({
    valid: true,
    verdict: { outcome: "passed", submitters: [grader.id] },
  });
});

it("submits to a private project", async () => {
  expect(await submitFromPython(checksTheSum, { visibility: "private" })).toMatchObject({
    code: 0,
  });
});

it("exits as the command line does for a failure, blanks and a refusal", async () => {
  expect(await submitFromPython(() => 1)).toMatchObject({ code: 1, stderr: "" });
  expect(await submitFromPython(() => "")).toMatchObject({ code: 2, stderr: "" });
  expect(await submitFromPython(checksTheSum, { scopes: ["read"] })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("wrong_scope"),
  });
});

it("writes the same canonical JSON as the reference implementation", async () => {
  const values = [
    [1e-7, 1e-6, 0.00001, 1e16, 1e20, 1e21, 5e-324, 100, -1.5e-9],
    { "\uff5e": 1, "\u{1f600}": 2, 10: 3, 9: "1e-07\u007f\u2028\n" },
    ...fc.sample(fc.jsonValue({ stringUnit: "binary" }), { seed: 8785, numRuns: 2000 }),
  ];
  const user = newUser({ PYTHONPATH: EXAMPLE, PYTHONDONTWRITEBYTECODE: "1", PYTHONUTF8: "1" });
  user.write("values.json", JSON.stringify(values));
  const { stdout } = await succeed(user, tool("python"), [
    "-c",
    "import json, submit; print(submit.canonical(json.load(open('values.json'), parse_int=float)))",
  ]);
  expect(stdout).toBe(`${canonicalize(values)}\n`);
});
