import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { shellWord } from "../../report/shell.ts";
import { copyCheckout, linkPackages } from "../support/checkout.ts";
import { BIN, newUser, ROOT } from "../support/cli.ts";
import { startEmbedded } from "../support/service.ts";
import { runAs } from "../support/tools.ts";
import { blocksOf, PAGES, proseOf, readPage, scriptOf } from "./samples.ts";
import { IN_A_CLONE, SERVICE_ADDRESS, STAND_INS } from "./stand-ins.ts";

function newReader(page) {
  const reader = newUser();
  const home = dirname(reader.cwd);
  if (IN_A_CLONE.includes(page)) {
    copyCheckout(reader.cwd);
    cpSync(join(ROOT, "dist"), join(reader.cwd, "dist"), { recursive: true });
  } else {
    cpSync(join(ROOT, "docs"), join(reader.cwd, "docs"), { recursive: true });
    linkPackages(reader.cwd);
    symlinkSync(ROOT, join(reader.cwd, "node_modules/catchproof"));
    symlinkSync(BIN, join(reader.cwd, "node_modules/.bin/catchproof"));
  }
  mkdirSync(join(home, "bin"));
  symlinkSync(BIN, join(home, "bin/catchproof"));
  Object.assign(reader.env, {
    HOME: home,
    // Debian's Python before any other, since it has the packages.
    PATH: [join(home, "bin"), dirname(process.execPath), "/usr/bin", process.env.PATH].join(
      delimiter,
    ),
    PORT: "0",
    TMPDIR: home,
    npm_config_offline: "true",
  });
  return reader;
}

function withStandIns(page, blocks, service) {
  const standIns = new Map((STAND_INS[page] ?? []).map(({ command, as }) => [command, as ?? ":"]));
  const unused = new Set(standIns.keys());
  function replace(line) {
    const command = line.replace(/ +# .*/, "");
    unused.delete(command);
    return (standIns.get(command) ?? line).replace(SERVICE_ADDRESS, service.url);
  }
  const replaced = blocks.map((block) => ({
    ...block,
    code: block.code.split("\n").map(replace).join("\n"),
  }));
  expect([...unused], "stand-ins for commands that the page no longer has").toEqual([]);
  return replaced;
}

async function runSamples(page, markdown) {
  const service = await startEmbedded();
  onTestFinished(service.close);
  const reader = newReader(page);
  if (/catchproof (init|rotate) /.test(markdown))
    reader.env.CATCHPROOF_ADMIN_TOKEN = service.adminToken;
  const { url, project, logKey, keyFile } = await reader.init(service);
  // It is still found there, and the page may make a project of its own.
  if (IN_A_CLONE.includes(page))
    renameSync(join(reader.cwd, "catchproof.json"), join(reader.cwd, "../catchproof.json"));
  const key = readFileSync(keyFile, "utf8").replace(/-----.+-----|\n/g, "");
  const variables = Object.entries({ URL: url, PROJECT: project, LOG_KEY: logKey, KEY: key })
    .map(([name, value]) => `CATCHPROOF_${name}=${shellWord(value)}`)
    .join(" ");
  reader.write("../page.sh", scriptOf(withStandIns(page, blocksOf(markdown), service), variables));
  const { code, stdout, stderr } = await runAs(reader, "bash", ["../page.sh"]);
  const lastSample = stderr.slice(stderr.lastIndexOf("--- line"));
  return code === 0 ? null : `${lastSample}\nThe last output:\n${stdout.slice(-1500)}`;
}

const anchorsOf = (markdown) =>
  [...proseOf(markdown).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function isBroken(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(join(ROOT, target))) return true;
  return anchor !== undefined && !anchorsOf(readPage(target)).includes(anchor);
}

describe.each(PAGES)("%s", (page) => {
  it("has samples that run, in order", { timeout: 900_000 }, async () => {
    const failure = await runSamples(page, readPage(page));
    expect(failure, failure ?? "").toBeNull();
  });

  it("has links that lead somewhere", () => {
    const prose = proseOf(readPage(page)).replace(/`[^`\n]*`/g, "");
    const links = [...prose.matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => link);
    expect(links.filter((link) => isBroken(page, link))).toEqual([]);
  });
});

describe("this suite", () => {
  const fence = (info, code) => `\`\`\`${info}\n${code}\n\`\`\`\n`;

  it.each([
    ["a command that fails", fence("sh", "catchproof absent\ntrue"), 'no command "absent"'],
    ["a failure inside a pipe", fence("sh", "catchproof absent | cat"), 'no command "absent"'],
    ["a success that should be a failure", fence("sh", "true # exit 1"), "exited with 0"],
    ["the wrong failure", fence("sh exit=2", "false"), "exited with 1"],
    ["a module that throws", fence("js", 'throw new Error("broken");'), "Error: broken"],
    ["a server that never starts", fence("sh", "serving catchproof serve --port x"), "--port"],
  ])("notices %s", async (_, markdown, sign) => {
    expect(await runSamples("a page", markdown)).toContain(sign);
  });

  it("refuses code that it cannot run", () => {
    expect(() => scriptOf(blocksOf(fence("ruby", "exit 1")))).toThrow("no way to run");
  });

  it("has stand-ins only for pages that exist, each with its reason", () => {
    expect(PAGES).toEqual(expect.arrayContaining(Object.keys(STAND_INS)));
    for (const { why } of Object.values(STAND_INS).flat()) expect(why).toMatch(/\w+ \w+/);
  });
});
