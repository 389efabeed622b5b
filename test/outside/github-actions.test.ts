import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { parse } from "yaml";
import { newUser, ROOT } from "../support/cli.ts";
import { newProject, useService } from "../support/service.ts";
import { runAs, succeed, tool } from "../support/tools.ts";

const RECIPE = `${ROOT}docs/examples/github-actions/catchproof.yml`;
const EXAMPLE = `${ROOT}docs/examples/plants`;
const text = readFileSync(RECIPE, "utf8");
const workflow = parse(text);

const service = useService();

function actionlint(source) {
  const user = newUser();
  user.write("workflow.yml", source);
  return runAs(user, tool("actionlint"), ["workflow.yml"]);
}

it("passes actionlint, which would notice a mistake in it", async () => {
  expect(await actionlint(text)).toEqual({ code: 0, stdout: "", stderr: "" });
  const broken = await actionlint(text.replace("needs.seal.outputs.run", "needs.seal.outputs.id"));
  expect(broken).toMatchObject({ code: 1, stdout: expect.stringContaining('"id" is not defined') });
  // It leaves scripts unchecked, without a word, if shellcheck is absent.
  expect((await actionlint(text.replace('"$RUN"', "$RUN"))).stdout).toContain("SC2086");
});

it("names no secret in the grading job, and the sealing secrets in the sealing job alone", () => {
  const secretsOf = (part) => JSON.stringify(part).match(/secrets\.\w+/g) ?? [];
  const { jobs, ...shared } = workflow;
  expect(secretsOf([shared, jobs.grade])).toEqual([]);
  expect(secretsOf(jobs.verdict)).toEqual(["secrets.CATCHPROOF_SUBMIT_KEY"]);
  expect(Object.values(jobs).map((job) => job.environment)).toEqual([
    "sealing",
    undefined,
    undefined,
  ]);
});

/** Runs a job on a machine of its own: its scripts as they are, and its actions as file copies. */
async function runJob(job, context, { repositories, artifacts }) {
  const user = newUser();
  const temp = join(user.cwd, "../temp");
  mkdirSync(temp);
  const files = ["GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"].map((name) => {
    writeFileSync(join(temp, name), "");
    return [name, join(temp, name)];
  });
  const written = (name) => readFileSync(join(temp, name), "utf8");
  const expand = (values = {}) =>
    JSON.parse(
      JSON.stringify(values).replace(/\$\{\{ (\S+) \}\}/g, (_, name) => context.get(name)),
    );
  const actions = {
    "setup-node": () => {},
    checkout({ repository = "own", path = "." }) {
      for (const [name, source] of Object.entries(repositories[repository]))
        user.write(join(path, name), readFileSync(join(EXAMPLE, source)));
    },
    "upload-artifact": ({ name, path }) =>
      cpSync(join(user.cwd, path), join(artifacts, name, path)),
    "download-artifact": ({ name }) => cpSync(join(artifacts, name), user.cwd, { recursive: true }),
  };
  let result = {};
  for (const step of job.steps) {
    if (step.uses) {
      actions[/^actions\/(.+)@/.exec(step.uses)[1]](expand(step.with));
      continue;
    }
    const env = {
      ...expand({ ...workflow.env, ...step.env }),
      ...Object.fromEntries(files),
      GITHUB_SHA: "0".repeat(40),
      PATH: written("GITHUB_PATH").replaceAll("\n", delimiter) + process.env.PATH,
      RUNNER_TEMP: temp,
      npm_config_prefer_offline: "true",
    };
    result = await runAs(user, "bash", ["-e", "-c", step.run], { env });
    if (result.code !== 0) break;
    for (const [, name, value] of written("GITHUB_OUTPUT").matchAll(/^(\w+)=(.*)$/gm))
      context.set(`steps.${step.id}.outputs.${name}`, value);
  }
  const summary = written("GITHUB_STEP_SUMMARY");
  return { ...result, summary, outputs: expand(job.outputs), files: readdirSync(user.cwd) };
}

const maintainer = newUser();
beforeAll(() => succeed(maintainer, "npm", ["pack", "--ignore-scripts", ROOT]));

it.each([
  ["content-check.mjs", 0, "passed"],
  ["format-gate.mjs", 1, "failed"],
])(
  "with %s as the grader, its last job exits %i",
  { timeout: 600_000 },
  async (grader, code, outcome) => {
    const project = await newProject(service);
    const context = new Map(
      Object.entries({
        "vars.CATCHPROOF_URL": project.url,
        "vars.CATCHPROOF_PROJECT": project.project,
        "vars.CATCHPROOF_LOG_KEY": project.logKey,
        "vars.CATCHPROOF_PACKAGE": join(maintainer.cwd, readdirSync(maintainer.cwd)[0]),
        "vars.PLANTS_REPOSITORY": "plants",
        "secrets.CATCHPROOF_SEAL_KEY": (await project.withKey(["seal"])).key,
        "secrets.CATCHPROOF_SUBMIT_KEY": (await project.withKey(["submit"])).key,
      }),
    );
    const own = { "items.csv": "items.csv", "run-as-command.mjs": "run-as-command.mjs" };
    const world = {
      repositories: {
        own: { ...own, "content-check.mjs": grader },
        plants: { "plants.csv": "plants.csv" },
      },
      artifacts: newUser().cwd,
    };

    const seal = await runJob(workflow.jobs.seal, context, world);
    expect(seal).toMatchObject({ code: 0 });
    context.set("needs.seal.outputs.run", seal.outputs.run);
    const grade = await runJob(workflow.jobs.grade, context, world);
    expect(grade).toMatchObject({ code: 0 });
    expect(grade.files.toSorted()).toEqual(
      [...Object.keys(world.repositories.own), "handout.csv", "scores.csv"].toSorted(),
    );
    expect(await runJob(workflow.jobs.verdict, context, world)).toMatchObject({
      code,
      summary: expect.stringContaining(seal.outputs.run),
    });
    expect(await project.client.verdict(seal.outputs.run)).toMatchObject({
      outcome,
      selfSubmitted: false,
    });
  },
);
