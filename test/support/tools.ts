import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { finished, ROOT } from "./cli.ts";

const onPath = (program) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync) ?? `/usr/bin/${program}`;

const PLACES = {
  cargo: onPath("cargo"),
  mvn: onPath("mvn"),
  actionlint: join(ROOT, ".tools/actionlint/bin/actionlint"),
  cosign: join(ROOT, ".tools/cosign/bin/cosign"),
  go: join(ROOT, ".tools/go/bin/go"),
  node24: join(ROOT, ".tools/node24/bin/node"),
  npm10: join(ROOT, ".tools/npm10/node_modules/npm/bin/npm-cli.js"),
  npm11: join(ROOT, ".tools/node24/bin/npm"),
  npm12: join(ROOT, ".tools/npm12/node_modules/npm/bin/npm-cli.js"),
  promptfoo: join(ROOT, ".tools/promptfoo/node_modules/.bin/promptfoo"),
  // The Python that has Inspect, DeepEval and the reruns of pytest.
  evals: join(ROOT, ".tools/evals/bin/python"),
  // Debian's own, which sees Debian's packages.
  python: "/usr/bin/python3",
};

/** The path of a program that .ci/tools installs. A suite that lacks one fails; it never skips. */
export function tool(name) {
  if (existsSync(PLACES[name])) return PLACES[name];
  throw new Error(`This suite needs ${name} at ${PLACES[name]}. Run .ci/tools to install it.`);
}

/** Keeps the tools that the suites run from calling out. */
export const OFFLINE = {
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  DENO_NO_UPDATE_CHECK: "1",
  NO_COLOR: "1",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_SEND_METRICS: "false",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
};

/** Runs a program as a user from `newUser()`. */
export async function runAs(user, program, args, options = {}) {
  const { code, stdout, stderr } = await finished(
    spawn(program, args, {
      cwd: user.cwd,
      stdio: ["ignore", "pipe", "pipe"],
      ...options,
      env: { ...user.env, ...OFFLINE, ...options.env },
    }),
  );
  return { code, stdout, stderr };
}

/** The same, for a step that has to work. */
export async function succeed(user, program, args, options) {
  const result = await runAs(user, program, args, options);
  if (result.code === 0) return result;
  throw new Error(
    `${program} ${args.join(" ")} exited with ${result.code}:\n${result.stdout}${result.stderr}`,
  );
}
