import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { copyCheckout } from "../support/checkout.ts";
import { newUser, ROOT } from "../support/cli.ts";
import { checksTheSum, sums } from "../support/plants.ts";
import { newProject } from "../support/service.ts";
import { succeed } from "../support/tools.ts";
import { wrangler, wranglerDev } from "./wrangler.ts";

/** Installing from git installs the development tools too, in order to build. */
const INSTALL_MS = 900_000;

const maintainer = newUser();
beforeAll(() => copyCheckout(maintainer.cwd));

async function tarball() {
  await succeed(maintainer, "npm", ["pack"]);
  const name = readdirSync(maintainer.cwd).find((file) => file.endsWith(".tgz"));
  return join(maintainer.cwd, name);
}

async function gitUrl() {
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "A release"]])
    await succeed(maintainer, "git", args);
  return `git+file://${maintainer.cwd}`;
}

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

describe.each([
  ["npm pack", tarball],
  ["a git URL", gitUrl],
])("installed from %s", (_, source) => {
  const user = newUser();
  beforeAll(async () => {
    user.write("package.json", '{"private": true, "type": "module"}');
    await succeed(user, "npm", ["install", "--prefer-offline", await source()]);
  }, INSTALL_MS);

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
