import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { basename, join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { parse } from "yaml";
import { newUser, ROOT } from "../../support/cli.ts";
import { runAs } from "../../support/tools.ts";

// Enough of GitHub to run our workflows as they are written. Other people's actions are file copies.

export const readYaml = (path) => parse(readFileSync(join(ROOT, path), "utf8"));

export const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();

/** The API for a pull request's comments, which only the token `write` may change. */
export async function startApi() {
  const comments = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://api");
    const send = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    const [, issue, id] =
      /^\/repos\/acme\/shop\/issues\/(?:(\d+)\/comments|comments\/(\d+))$/.exec(pathname) ?? [];
    if (pathname === "/repos/acme/shop") return send(200, { id: 1001, owner: { id: 77 } });
    if (!issue && !id) return send(403, {});
    if (request.method === "GET") {
      const [page, size] = ["page", "per_page"].map((name) => Number(searchParams.get(name)));
      return send(
        200,
        comments.filter((one) => one.issue === issue).slice((page - 1) * size, page * size),
      );
    }
    if (request.headers.authorization !== "Bearer write") return send(403, {});
    const { body } = await json(request);
    if (id) comments[id].body = body;
    else comments.push({ id: comments.length, issue, body, user: { type: "Bot" } });
    send(200, {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    comments,
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close(),
  };
}

/** Expressions are JavaScript too, once names with hyphens are put in brackets. */
function evaluate(expression, context) {
  const code = expression.replace(/\.([a-z]+(?:-[a-z]+)+)/g, '["$1"]');
  const names = {
    fromJSON: JSON.parse,
    toJSON: JSON.stringify,
    cancelled: () => false,
    ...context,
  };
  return new Function(...Object.keys(names), `return ${code}`)(...Object.values(names)) ?? "";
}

const expand = (values, context) =>
  Object.fromEntries(
    Object.entries(values ?? {}).map(([name, value]) => [
      name,
      String(value).replace(/\$\{\{(.+?)\}\}/g, (_, expression) => evaluate(expression, context)),
    ]),
  );

const withDefaults = (declared, given, context) => ({
  ...expand(
    Object.fromEntries(
      Object.entries(declared).map(([name, input]) => [name, input.default ?? ""]),
    ),
    context,
  ),
  ...given,
});

/** The commands in a log that GitHub would obey. */
function commandsIn(log) {
  const live = log.replace(/^::stop-commands::(.+)$[\s\S]*?^::\1::$/gm, "");
  return live.split("\n").filter((line) => /^\s*::|##\[/.test(line));
}

async function runJob(job, permissions, outer, { event, issuer, api, artifacts }) {
  const user = newUser();
  const temp = resolve(user.cwd, "../temp");
  mkdirSync(temp);
  const file = (name, text = "") => writeFileSync(join(temp, name), text) ?? join(temp, name);
  const may = (name) => !event.fork && (job.permissions ?? permissions)[name] === "write";
  const github = { token: may("pull-requests") ? "write" : "read" };
  const variables = {
    ...event.variables,
    ...(may("id-token") && issuer.jobVariables(event.claims)),
    GITHUB_API_URL: api.url,
    GITHUB_EVENT_PATH: file("event.json", JSON.stringify(event.payload)),
    GITHUB_REPOSITORY: "acme/shop",
    GITHUB_STEP_SUMMARY: file("summary"),
    GITHUB_WORKSPACE: user.cwd,
    RUNNER_TEMP: temp,
  };
  const actions = {
    checkout({ repository, path, "sparse-checkout": only }) {
      if (repository === "OWNER/catchproof") return symlinkSync(ROOT, join(user.cwd, path));
      git(user.cwd, "clone", "--quiet", "--no-checkout", event.repository, ".");
      if (only) git(user.cwd, "sparse-checkout", "set", "--no-cone", only);
      git(user.cwd, "checkout", "--quiet", "--detach", event.variables.GITHUB_SHA);
    },
    "upload-artifact": ({ name, path }) =>
      cpSync(path, join(artifacts, name, statSync(path).isFile() ? basename(path) : ""), {
        recursive: true,
      }),
    "download-artifact": ({ name, path }) =>
      cpSync(join(artifacts, name), path, { recursive: true }),
  };

  let [log, code] = ["", 0];
  async function runSteps(steps, given, inherited) {
    const context = { ...given, github, runner: { temp }, steps: {} };
    for (const step of steps) {
      if (code !== 0 || (step.if && !evaluate(step.if, context))) continue;
      const env = { ...inherited, ...expand(step.env, context) };
      const inputs = expand(step.with, context);
      const known = /^actions\/(.+)@/.exec(step.uses)?.[1];
      if (known) {
        actions[known](inputs);
      } else if (step.uses) {
        const folder = step.uses.startsWith(".") ? join(user.cwd, step.uses) : ROOT;
        const action = parse(readFileSync(join(folder, "action.yml"), "utf8"));
        const inner = { inputs: withDefaults(action.inputs, inputs, context) };
        const after = await runSteps(action.runs.steps, inner, {
          ...env,
          GITHUB_ACTION_PATH: folder,
        });
        const values = Object.entries(action.outputs).map(([name, { value }]) => [name, value]);
        context.steps[step.id] = { outputs: expand(Object.fromEntries(values), after) };
      } else {
        const { script, cwd } = expand(
          { script: step.run, cwd: step["working-directory"] ?? "." },
          context,
        );
        const options = {
          cwd: join(user.cwd, cwd),
          env: { ...env, GITHUB_OUTPUT: file("output") },
        };
        const ran = await runAs(user, "bash", ["-eo", "pipefail", "-c", script], options);
        [log, code] = [log + ran.stdout + ran.stderr, ran.code];
        const lines = readFileSync(join(temp, "output"), "utf8").matchAll(/^(\w+)=(.*)$/gm);
        context.steps[step.id] = {
          outputs: Object.fromEntries([...lines].map((line) => line.slice(1))),
        };
      }
    }
    return context;
  }
  const context = await runSteps(job.steps, outer, { ...variables, ...expand(job.env, outer) });
  return {
    code,
    log,
    result: code === 0 ? "success" : "failure",
    commands: commandsIn(log),
    outputs: code === 0 ? expand(job.outputs, context) : {},
    summary: readFileSync(variables.GITHUB_STEP_SUMMARY, "utf8"),
    files: readdirSync(user.cwd),
  };
}

/** Runs a workflow's jobs in order, each on a machine of its own, and gives how each went. */
export async function runWorkflow({ jobs, permissions }, world, inputs = {}) {
  const artifacts = newUser().cwd;
  const needs = {};
  for (const [name, job] of Object.entries(jobs)) {
    if (job.uses) {
      const called = readYaml(/\.github\/[^@]+/.exec(job.uses)[0]);
      return runWorkflow(called, world, withDefaults(called.on.workflow_call.inputs, job.with, {}));
    }
    const ready = job.if || [job.needs ?? []].flat().every((other) => needs[other].code === 0);
    const context = {
      inputs,
      needs,
      secrets: {},
      job: { workflow_repository: "OWNER/catchproof" },
    };
    needs[name] = ready
      ? await runJob(job, permissions, context, { ...world, artifacts })
      : { result: "skipped" };
  }
  return needs;
}
