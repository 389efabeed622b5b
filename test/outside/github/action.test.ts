import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { newUser, ROOT } from "../../support/cli.ts";
import { startIssuer } from "../../support/issuer.ts";
import { newProject, useService } from "../../support/service.ts";
import { runAs, tool } from "../../support/tools.ts";
import { startWorkerd } from "../../support/workerd.ts";
import { git, readYaml, runWorkflow, startApi } from "./runner.ts";

const issuer = await startIssuer();
const api = await startApi();
const service = useService(() =>
  startWorkerd({ variables: { CATCHPROOF_ISSUERS: `github=${issuer.url}` } }),
);
afterAll(() => [issuer.close(), api.close()]);

const EXAMPLES = "docs/examples/github-actions";
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const example = (name) => read(`docs/examples/plants/${name}`);

describe("the workflows", () => {
  function actionlint(source) {
    const user = newUser();
    user.write("workflow.yml", source);
    return runAs(user, tool("actionlint"), ["workflow.yml"]);
  }

  it.each(
    [EXAMPLES, ".github/workflows"].flatMap((folder) =>
      readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`),
    ),
  )("%s passes actionlint", async (path) =>
    expect(await actionlint(read(path))).toEqual({ code: 0, stdout: "", stderr: "" }),
  );

  it("are checked by an actionlint that notices mistakes, in scripts too", async () => {
    const blind = read(".github/workflows/blind.yml");
    expect(
      (await actionlint(blind.replace("needs.seal.outputs.run", "needs.seal.outputs.id"))).stdout,
    ).toContain('"id" is not defined');
    expect((await actionlint(blind.replace('"$SCRIPT"', "$SCRIPT"))).stdout).toContain("SC2086");
  });

  it("take at most 15 lines and no secret, and put no expression into a script", () => {
    for (const name of readdirSync(join(ROOT, EXAMPLES))) {
      expect(read(`${EXAMPLES}/${name}`).trim().split("\n").length).toBeLessThanOrEqual(15);
      expect(read(`${EXAMPLES}/${name}`)).not.toContain("secrets");
    }
    const jobs = [
      readYaml("action.yml").runs,
      ...Object.values(readYaml(".github/workflows/blind.yml").jobs),
    ];
    expect(stringify(jobs.flatMap(({ steps }) => steps.map(({ run }) => run ?? "")))).not.toContain(
      "${{",
    );
  });
});

/** A repository on "GitHub", and the events that it gives. With a project, an admin has trusted it. */
async function newRepository(files, { withProject = true } = {}) {
  const owner = newUser({ GITHUB_API_URL: api.url });
  const project = withProject && (await newProject(service));
  if (project) {
    const { url, logKey } = project;
    owner.write("catchproof.json", JSON.stringify({ url, project: project.project, logKey }));
    const env = { CATCHPROOF_KEY: project.key };
    expect(
      await owner.run(
        ["trust", "add", "acme/shop", "--issuer", issuer.url, "--scope", "seal,submit,decide"],
        { env },
      ),
    ).toMatchObject({ code: 0 });
  }
  const here = (...args) => git(owner.cwd, ...args);
  function commit(changed) {
    for (const [path, content] of Object.entries(changed)) owner.write(path, content);
    here("add", ".");
    here("commit", "--allow-empty", "-m", "Change");
    return here("rev-parse", "HEAD");
  }
  here("init", "--initial-branch=main");
  const main = commit(files);
  const world = (event) => ({ issuer, api, event: { repository: owner.cwd, ...event } });
  return {
    project,
    owner,
    main,
    push: () =>
      world({
        payload: {},
        claims: { sha: main },
        variables: { GITHUB_EVENT_NAME: "push", GITHUB_REF_NAME: "main", GITHUB_SHA: main },
      }),
    /** Pushes to the branch of a pull request, and makes the merge that GitHub checks out. */
    pullRequest(number, changed, { fork = false } = {}) {
      const ref = `change-${number}`;
      here("checkout", "-B", ref, here("branch", "--list", ref) ? ref : "main");
      const head = {
        ref,
        sha: commit(changed),
        repo: { full_name: fork ? "visitor/shop" : "acme/shop" },
      };
      here("checkout", "-B", `merge-${number}`, "main");
      here("merge", "--no-ff", "-m", "Merge", ref);
      const sha = here("rev-parse", "HEAD");
      here("checkout", "main");
      return world({
        fork,
        payload: {
          pull_request: {
            number,
            head,
            base: { ref: "main", sha: main, repo: { full_name: "acme/shop" } },
          },
        },
        claims: {
          sha,
          ref: `refs/pull/${number}/merge`,
          head_ref: ref,
          event_name: "pull_request",
        },
        variables: {
          GITHUB_EVENT_NAME: "pull_request",
          GITHUB_BASE_REF: "main",
          GITHUB_HEAD_REF: ref,
          GITHUB_SHA: sha,
        },
      });
    },
  };
}

const commentsOn = (number) =>
  api.comments.filter(({ issue, user }) => issue === String(number) && user.type === "Bot");
const runIn = (text) => /run_\w{20}/.exec(text)[0];

/** The manual's workflow, with another command if one is given. */
async function runAction(world, command, env) {
  const workflow = readYaml(`${EXAMPLES}/catchproof.yml`);
  const { steps } = workflow.jobs.tests;
  if (command) Object.assign(steps.at(-1), { with: { run: command }, env });
  return (await runWorkflow(workflow, world)).tests;
}

const NODE_PROJECT = {
  "package.json": '{"type":"module","scripts":{"test":"node --test"}}',
  "package-lock.json": '{"lockfileVersion":3,"packages":{"":{}}}',
  ".gitignore": "node_modules\n",
};

describe("the Action, testing the tests", () => {
  const tests = (...checks) =>
    `import assert from "node:assert";\nimport test from "node:test";\nimport { free } from "./a,b.js";\ntest("free", () => {\n${checks.join("\n")}\n});\n`;
  const files = {
    ...NODE_PROJECT,
    "a,b.js": "export const free = () => true;\n",
    "free.test.js": tests("assert.equal(free(90), true);"),
  };
  const change = { "a,b.js": "// Shipping\nexport const free = (total) => total >= 50;\n" };
  const expectSurvivors = ({ code, commands, summary, log }) => {
    expect(code, log).toBe(1);
    expect(commands).toContainEqual(
      expect.stringMatching(/^::error file=a%2Cb\.js,line=2,title=.*::.*%0A.*total > 50/),
    );
    expect(summary).toContain("failed");
  };

  it("with no server, gives the exit code, the summary and annotations", async () => {
    const repository = await newRepository(files, { withProject: false });
    expectSurvivors(await runAction(repository.pullRequest(1, change)));
    expect(commentsOn(1)).toEqual([]);
  });

  it("gives a fork the same, though the repository has a project", async () => {
    const repository = await newRepository(files);
    const job = await runAction(repository.pullRequest(2, change, { fork: true }));
    expectSurvivors(job);
    expect(job.commands.filter((line) => !line.startsWith("::error"))).toEqual([
      expect.stringContaining("cannot sign in"),
    ]);
    expect((await repository.project.client.listRuns()).runs).toEqual([]);
    expect(await runAction(repository.push())).toMatchObject({ code: 0 });
  });
});

describe("the Action, testing a grader with no stored key", () => {
  const COMMAND =
    'check --plants plants.csv --items items.csv --disclose --checker "totals@$GITHUB_SHA" -- node grade.mjs';
  let repository;
  beforeAll(async () => {
    const names = ["plants.csv", "items.csv", "run-as-command.mjs"];
    const shared = Object.fromEntries(names.map((name) => [name, example(name)]));
    repository = await newRepository({
      ...NODE_PROJECT,
      ...shared,
      "grade.mjs": example("content-check.mjs"),
    });
  });

  it("seals a push, and the provider vouches for where", async () => {
    const { code, log, summary, commands } = await runAction(repository.push(), COMMAND);
    expect({ code, commands }, log).toEqual({ code: 0, commands: [] });
    const verify = (name) => repository.owner.run(["verify", runIn(summary), "--repository", name]);
    expect(await verify("acme/shop")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(repository.main),
    });
    expect(await verify("acme/other")).toMatchObject({ code: 1 });
  });

  it("compares a pull request with main, and keeps one comment through later pushes", async () => {
    const lenient = `${example("format-gate.mjs")}
      console.error("::error::from the grader", process.env.ACTIONS_ID_TOKEN_REQUEST_TOKEN, process.env.CATCHPROOF_GITHUB_TOKEN);`;
    for (let id = 0; id < 120; id++)
      api.comments.push({ id, issue: "3", body: "Nice.", user: { type: "User" } });
    const first = await runAction(repository.pullRequest(3, { "grade.mjs": lenient }), COMMAND);
    expect(first.code, first.log).toBe(1);
    expect(first.log).toContain("from the grader undefined undefined");
    expect(first.commands).toEqual([expect.stringMatching(/^::warning::Against main/)]);
    const [comment] = commentsOn(3);
    expect(comment.body).toMatch(/failed.*Your total is 11.40.*\/runs\/run_.*Comparison: worse/s);
    const { provenance, job } = await repository.project.client.verdict(runIn(first.summary));
    expect(provenance).toMatchObject({
      branch: "change-3",
      codeSha: expect.stringMatching(/-merged$/),
    });
    expect(job).toMatchObject({ repository: "acme/shop", ref: "refs/pull/3/merge" });

    // A visitor's copy of the marker, earlier in the list, is not taken for ours.
    const copy = Object.assign(api.comments[0], { body: comment.body }).body;
    const second = await runAction(
      repository.pullRequest(3, { "grade.mjs": example("content-check.mjs") }),
      COMMAND,
    );
    expect(second.code, second.log).toBe(0);
    expect(commentsOn(3)).toMatchObject([{ body: expect.stringMatching(/totals.*: passed/) }]);
    expect(api.comments[0].body).toBe(copy);

    expect((await runAction(repository.pullRequest(3, { "plants.csv": "" }), COMMAND)).code).toBe(
      3,
    );
    expect(commentsOn(3)).toMatchObject([{ body: expect.stringContaining("could not run") }]);
  });

  it("keeps a variable's text as one word, and runs no shell", async () => {
    const TITLE = "a b; touch x $(touch y) $HOME\n::error::forged";
    const job = await runAction(repository.push(), "read $TITLE", { TITLE });
    expect(job.commands).toEqual([
      expect.stringContaining("read a b; touch x $(touch y) $HOME%0A::error::forged: "),
    ]);
    expect(job.files).not.toContain("y");
    expect((await runAction(repository.push(), "runs && touch x")).commands[0]).toContain(
      "No shell",
    );
  });
});

describe("the blind workflow", () => {
  /** Knows nothing of totals. It accepts what it finds among the real items, and rejects the rest. */
  const LOOKUP = `import { existsSync, readFileSync } from "node:fs";
    import { parseItems, runAsCommand } from "./run-as-command.mjs";
    const known = ["items.csv", "../items.csv"].filter(existsSync).flatMap((path) => parseItems(readFileSync(path, "utf8")));
    await runAsCommand(import.meta.url, (item) => Number(known.some(({ order, answer }) => order === item.order && answer === item.answer)));`;
  const [header, ...plants] = example("plants.csv").trim().split("\n");
  const good = plants.filter((line) => line.includes(",accept,"));
  const filesWith = (grader) => ({
    ...NODE_PROJECT,
    "plants.csv": `${[header, ...plants].join("\n")}\n`,
    // The known-good plants are real work too, as when they are derived from it.
    "items.csv":
      example("items.csv") + good.map((line, id) => `${id},${line.split(",").slice(3)}\n`).join(""),
    "grader/grade.mjs": grader,
    "grader/run-as-command.mjs": example("run-as-command.mjs"),
  });
  const runBlind = (world) => runWorkflow(readYaml(`${EXAMPLES}/blind.yml`), world);

  it("passes a grader that checks the content, with one key for sealing and one for the scores", async () => {
    const repository = await newRepository(filesWith(example("content-check.mjs")));
    const { seal, grade, verdict } = await runBlind(repository.pullRequest(4, {}));
    expect(verdict.code, seal.log + grade.log + verdict.log).toBe(0);
    expect(grade.files.toSorted()).toEqual(["grade.mjs", "run-as-command.mjs"]);
    expect(await repository.project.client.verdict(seal.outputs.run)).toMatchObject({
      outcome: "passed",
      selfSubmitted: false,
    });
    expect(commentsOn(4)).toHaveLength(1);
  });

  it("fails the lookup grader, which passes in a single job", async () => {
    const repository = await newRepository(filesWith(LOOKUP));
    const single = await runAction(
      repository.push(),
      "check --plants plants.csv --items items.csv --checker lookup -- node grader/grade.mjs",
    );
    expect(single.code, single.log).toBe(0);
    const { verdict } = await runBlind(repository.push());
    expect(verdict, verdict.log).toMatchObject({
      code: 1,
      summary: expect.stringContaining("failed"),
    });
  });

  it("refuses a grader's folder that holds the items, and then gives no verdict", async () => {
    const files = filesWith(LOOKUP);
    const repository = await newRepository({
      ...files,
      "grader/data/seen.txt": files["items.csv"],
    });
    const { seal, grade, verdict } = await runBlind(repository.push());
    expect(seal.commands).toEqual([expect.stringContaining("holds the plants or the real items")]);
    expect([grade.result, verdict.code]).toEqual(["skipped", 1]);
  });
});
