// `npm start`: the real worker on workerd with local D1. The first start runs the example.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { runExample } from "../dist/cli/plants/example.js";
import { shellWord } from "../dist/report/shell.js";
import { createProject } from "../dist/sdk/index.js";
import { localSecrets } from "../dist/worker/entry/embedded.js";
import { startLocalWorker } from "./local-worker.mjs";

function giveUp(message) {
  console.error(message);
  process.exit(3);
}

const port = Number(process.env.PORT || 8787);
if (!Number.isInteger(port) || port < 0 || port > 65535)
  giveUp(`PORT must be a number from 0 to 65535, not "${process.env.PORT}".`);

const data = resolve(process.env.CATCHPROOF_DATA || ".catchproof");
const bindings = await localSecrets(data, process.env);
const { url } = await startLocalWorker({ port, bindings, d1Persist: join(data, "d1") }).catch(
  (error) =>
    giveUp(
      /in use/i.test(error.message)
        ? `Port ${port} is in use. Choose another: PORT=${port + 1} npm start`
        : `The worker did not start: ${error.message}`,
    ),
);

async function createExampleProject(project) {
  try {
    return await createProject({ url, project, adminToken: bindings.CATCHPROOF_ADMIN_TOKEN });
  } catch (error) {
    // A first start that was interrupted has used the name.
    if (error.code === "project_exists") return createExampleProject(`${project}-again`);
    throw error;
  }
}

const exampleFile = join(data, "example.json");
if (!existsSync(exampleFile)) {
  const access = await createExampleProject("example");
  console.log(`${(await runExample(access)).text}\n`);
  writeFileSync(exampleFile, JSON.stringify(access), { mode: 0o600 });
}
const example = JSON.parse(readFileSync(exampleFile, "utf8"));

const tokenFile = shellWord(relative(process.cwd(), join(data, "admin-token")));
const token = process.env.CATCHPROOF_ADMIN_TOKEN
  ? ""
  : `CATCHPROOF_ADMIN_TOKEN=$(cat ${tokenFile}) `;
console.log(`Catchproof is serving at ${url} (workerd with local D1). Ctrl-C stops it.
The example's reports: ${url}/p/${example.project}
Its log key: ${example.logKey}

To make a project of your own, in another terminal:
  ${token}npx catchproof init --url ${url} --project NAME`);
