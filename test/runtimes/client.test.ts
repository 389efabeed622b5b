import { once } from "node:events";
import { createServer } from "node:http";
import { build } from "esbuild";
import { Miniflare } from "miniflare";
import { expect, it, onTestFinished } from "vitest";
import { launch } from "../browser/chromium.ts";
import { newUser, ROOT } from "../support/cli.ts";
import { DENO, nodeOf } from "../support/runtimes.ts";
import { useService } from "../support/service.ts";
import { succeed } from "../support/tools.ts";

const service = useService("workerd");

/** One module that runs the story against the service, and then does `ending` with `tell`. */
async function script(ending) {
  const { url, adminToken } = service;
  const { outputFiles } = await build({
    stdin: {
      contents: `import { story } from "./client-story.ts";
        const tell = async () => JSON.stringify(await story(${JSON.stringify({ url, adminToken })}));
        ${ending}`,
      resolveDir: `${ROOT}test/runtimes`,
    },
    bundle: true,
    format: "esm",
    write: false,
  });
  return outputFiles[0].text;
}

async function inProcess(program, ...args) {
  const user = newUser();
  user.write("story.mjs", await script("console.log(await tell());"));
  return (await succeed(user, program, [...args, "story.mjs"])).stdout;
}

async function inWorker() {
  const miniflare = new Miniflare({
    modules: true,
    script: await script("export default { fetch: async () => new Response(await tell()) };"),
    compatibilityDate: "2026-04-26",
    cf: false,
  });
  onTestFinished(() => miniflare.dispose());
  return (await fetch(await miniflare.ready)).text();
}

/** From another origin than the service's, so that its CORS headers are tested too. */
async function inChromium() {
  const site = createServer((_, response) => response.end("<!doctype html><title>A site</title>"));
  await once(site.listen(0, "127.0.0.1"), "listening");
  const browser = await launch();
  onTestFinished(() => browser.close().then(() => site.close()));
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  await page.addScriptTag({ content: await script("globalThis.tell = tell;") });
  return page.evaluate("tell()");
}

it.each([
  ["on Node 20", () => inProcess(nodeOf(20))],
  ["on Node 24", () => inProcess(nodeOf(24))],
  ["on Deno", () => inProcess(DENO, "run", "--no-prompt", "--allow-net=127.0.0.1")],
  ["inside a Worker", inWorker],
  ["in Chromium", inChromium],
])("the client works %s", async (_, tell) => {
  const expected = {
    careful: "passed",
    lazy: "failed",
    recomputed: "failed",
    forged: false,
    refusal: ["ApiError", "not_found"],
  };
  expect(JSON.parse(await tell())).toEqual({ ed25519: expected, p256: expected });
});
