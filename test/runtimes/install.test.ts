import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { copyCheckout } from "../support/checkout.ts";
import { newUser, ROOT } from "../support/cli.ts";
import { checksTheSum, sums } from "../support/plants.ts";
import { newProject } from "../support/service.ts";
import { succeed, tool } from "../support/tools.ts";
import { wrangler, wranglerDev } from "./wrangler.ts";

/** Installing from git installs the development tools too, in order to build. */
const INSTALL_MS = 900_000;

const maintainer = newUser();
beforeAll(() => copyCheckout(maintainer.cwd));

let packed;
let repository;
beforeAll(async () => {
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "A release"]])
    await succeed(maintainer, "git", args);
  repository = `git+file://${maintainer.cwd}`;
  await succeed(maintainer, "npm", ["pack"]);
  packed = join(
    maintainer.cwd,
    readdirSync(maintainer.cwd).find((file) => file.endsWith(".tgz")),
  );
}, INSTALL_MS);

const host = createServer((_, response) => response.end(readFileSync(packed)));
await once(host.listen(0, "127.0.0.1"), "listening");
afterAll(() => host.close());

/** The manual's own commands, with our places in them. */
const DOCUMENTED = readFileSync(join(ROOT, "docs/guides/ci.md"), "utf8").match(
  /(?<=^npm )install .*/gm,
);
const SOURCES = {
  "a tarball": [/\.\/\S+/, () => packed],
  "a tarball's URL": [
    /(?<= )https:\S+/,
    () => `http://127.0.0.1:${host.address().port}/catchproof.tgz`,
  ],
  "a git URL": [/"git\+.*/, () => repository],
};

async function install(user, npm, source) {
  const [placeholder, place] = SOURCES[source];
  const args = DOCUMENTED.find((line) => placeholder.test(line))
    .replace(placeholder, place)
    .split(" ");
  user.write("package.json", '{"private": true, "type": "module"}');
  await succeed(user, tool("node24"), [tool(npm), ...args, "--prefer-offline"]);
}

// Installing from git is slow, so only the oldest and the newest npm do that.
it.for(
  ["npm10", "npm11", "npm12"]
    .flatMap((npm) => Object.keys(SOURCES).map((source) => [npm, source]))
    .filter(([npm, source]) => npm !== "npm11" || source !== "a git URL"),
)("%s installs %s as the manual says", { timeout: INSTALL_MS }, async ([npm, source]) => {
  const user = newUser();
  await install(user, npm, source);
  user.write("report.tap", "1..1\nok 1 - adds\n");
  const { stdout } = await succeed(user, "node_modules/.bin/catchproof", ["read", "report.tap"]);
  expect(stdout).toContain("1 passed");
});

const ENTRY_POINTS = {
  catchproof: "createClient",
  "catchproof/node": "readTestReport",
  "catchproof/worker": "createApp",
  "catchproof/schemas": "Verdict",
};

const IMPORTS = Object.entries(ENTRY_POINTS)
  .map(([path, name]) => `import { ${name} } from "${path}";\n`)
  .join("");

// If a type fell back to `any`, the errors that are expected here would not come.
const TYPED = `${IMPORTS}
const client = createClient({ url: "http://127.0.0.1", project: "typed" });
export const run: string = (await client.verdict("run")).run;
// @ts-expect-error
client.verdict(1);
// @ts-expect-error
readTestReport(1);
// @ts-expect-error
createApp(1);
// @ts-expect-error
Verdict.parse({}).absent;
`;

describe("the installed package", () => {
  const user = newUser();
  beforeAll(() => install(user, "npm12", "a tarball"), INSTALL_MS);

  it("runs the demo through npx", async () => {
    const { stdout } = await succeed(user, "npx", ["--no", "catchproof", "demo"]);
    expect(stdout).toMatch(/^FAILED .*^PASSED .*^VERIFIED .*^REFUSED /ms);
  });

  it("has four entry points, whose types resolve", async () => {
    user.write(
      "use.mjs",
      `${IMPORTS}console.log([${Object.values(ENTRY_POINTS)}].every(Boolean));`,
    );
    expect((await succeed(user, process.execPath, ["use.mjs"])).stdout).toBe("true\n");
    user.write("use.ts", TYPED);
    const { stdout } = await succeed(user, join(ROOT, "node_modules/.bin/tsc"), [
      ...["use.ts", "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"],
      ...["--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")],
    ]);
    expect(stdout).toBe("");
  });

  it("brings no Cloudflare tooling and no other development tool", () => {
    const installed = Object.keys(JSON.parse(user.read("package-lock.json")).packages);
    expect(installed).toContain("node_modules/hono");
    expect(
      installed.filter((path) => /wrangler|workerd|miniflare|deno|esbuild|typescript/.test(path)),
    ).toEqual([]);
  });

  it("can be mounted under a path of the user's own Hono app", async () => {
    cpSync(join(user.cwd, "node_modules/catchproof/docs/examples/mount"), user.cwd, {
      recursive: true,
    });
    const { stdout: secrets } = await succeed(user, "npx", ["--no", "catchproof", "secrets"]);
    user.write(".dev.vars", secrets);
    await wrangler(user, "d1", "migrations", "apply", "catchproof", "--local");
    const site = await wranglerDev(user);
    expect(await (await fetch(site)).text()).toBe("Your own site");

    const url = `${site}/catchproof`;
    const adminToken = /CATCHPROOF_ADMIN_TOKEN=(.+)/.exec(secrets)[1];
    const { client, project } = await newProject({ url, adminToken });
    const verdict = await client.plants.check({ ...sums(), grade: checksTheSum });
    expect(verdict).toMatchObject({
      outcome: "passed",
      url: `${url}/p/${project}/runs/${verdict.run}`,
    });
    expect((await (await fetch(`${url}/openapi.json`)).json()).servers).toEqual([{ url }]);

    // Every link of the report stays under the mount, and leads somewhere.
    const page = await (await fetch(verdict.url)).text();
    const links = [...page.matchAll(/ (?:href|src)="(?!data:|#)([^"]+)"/g)].map(
      ([, link]) => new URL(link.replaceAll("&amp;", "&"), verdict.url).href,
    );
    expect(links.length).toBeGreaterThan(3);
    expect(links.filter((link) => !link.startsWith(url))).toEqual([]);
    for (const link of links) expect((await fetch(link)).status, link).toBe(200);
  });
});
