import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const BIN = join(ROOT, "dist/cli/bin.js");

const folders = [];
export function removeUsers() {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}

const inherited = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(CATCHPROOF_|GITHUB_|VITEST|NODE_TEST|PORT$)/.test(name),
  ),
);

/** Gives `{code, stdout, stderr, json}` when the process ends. */
export function finished(child) {
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code) =>
      resolve({
        code,
        ...output,
        get json() {
          return JSON.parse(output.stdout);
        },
      }),
    );
  });
}

/** Resolves with the first match of a pattern in what a running process prints. */
export function printed(child, pattern) {
  let text = "";
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        text += chunk;
        const match = pattern.exec(text);
        if (match) resolve(match);
      });
    }
    child.on("close", () => reject(new Error(`It ended without printing ${pattern}:\n${text}`)));
  });
}

/** One user's machine: an empty working folder and a home of its own, with the built CLI. */
export function newUser(variables = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "catchproof-user-")));
  folders.push(root);
  const cwd = join(root, "work");
  mkdirSync(cwd);
  const env = { ...inherited, XDG_CONFIG_HOME: join(root, "config"), ...variables };
  const start = (args, options = {}) =>
    spawn(process.execPath, [BIN, ...args], {
      cwd,
      stdio: ["ignore", "pipe", "pipe"],
      ...options,
      env: { ...env, ...options.env },
    });
  const run = (args, options) => finished(start(args, options));
  return {
    cwd,
    env,
    start,
    run,
    read: (path) => readFileSync(join(cwd, path), "utf8"),
    write(path, content) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
    },
    /** Runs `catchproof init` against a service, and gives what it printed. */
    async init({ url, adminToken }, ...more) {
      const project = `p-${Math.random().toString(36).slice(2, 10)}`;
      const made = await run(["init", "--url", url, "--project", project, "--json", ...more], {
        env: { CATCHPROOF_ADMIN_TOKEN: adminToken },
      });
      if (made.code !== 0) throw new Error(made.stderr);
      return made.json;
    },
  };
}
