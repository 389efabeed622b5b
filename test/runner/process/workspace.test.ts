import { execFileSync, spawn, spawnSync } from "node:child_process";
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { takeSnapshot } from "../../../runner/process/snapshot.ts";
import { contents, isRunning, project } from "../../kinds/mutation/project.ts";

async function copyOf(root, options) {
  const snapshot = await takeSnapshot({ root, ...options });
  onTestFinished(snapshot.dispose);
  return snapshot.checkout();
}
const shell = (cwd, script) => execFileSync("sh", ["-ec", script], { cwd, stdio: "pipe" });
const COMMIT =
  "git init -q; git add -A; git -c user.name=qa -c user.email=qa@example.com commit -qm first";
afterEach(() => vi.unstubAllEnvs());

it("copies uncommitted work and carried paths, but nothing else that git ignores", async () => {
  const root = project({
    ".gitignore": ".env\ntarget\n",
    ".env": "x",
    "target/a": "built",
    a: "old",
    gone: "",
  });
  shell(root, `${COMMIT}; printf new > a; printf extra > b; rm gone`);
  const { directory } = await copyOf(root, { carry: ["target"] });
  expect(contents(directory)).toEqual({
    ".gitignore": ".env\ntarget\n",
    "target/a": "built",
    a: "new",
    b: "extra",
  });
});

it("copies a revision of a subdirectory without touching the repository", async () => {
  const root = project({ "app/a": "old", other: "" });
  shell(root, `${COMMIT}; printf new > app/a`);
  const before = contents(root);
  const { directory } = await copyOf(join(root, "app"), { revision: "HEAD" });
  expect(contents(directory)).toEqual({ a: "old" });
  expect(contents(root)).toEqual(before);
});

it("lets no link, carried path or launcher lead back to the working copy", async () => {
  const root = project({ "lib/a": "original", "node_modules/dep/b": "original" });
  symlinkSync(join(root, "lib"), join(root, "absolute"));
  symlinkSync("../lib", join(root, "node_modules/relative"));
  symlinkSync(join(root, "lib"), join(root, "node_modules/absolute"));
  symlinkSync(dirname(root), join(root, "above"));
  writeFileSync(join(root, "node_modules/editable.pth"), `${root}/lib`);
  vi.stubEnv("PYTHONPATH", `${root}/lib:/usr/lib`);
  const { directory, env } = await copyOf(root);

  shell(
    directory,
    'for f in absolute/a node_modules/relative/a node_modules/absolute/a node_modules/dep/b "$(cat node_modules/editable.pth)/a"; do printf + >> $f; done',
  );
  expect(readFileSync(join(directory, "lib/a"), "utf8")).toBe("original++++");
  expect(
    ["lib/a", "node_modules/dep/b"].map((path) => readFileSync(join(root, path), "utf8")),
  ).toEqual(["original", "original"]);
  expect(existsSync(join(directory, "above"))).toBe(false);
  expect(env.PYTHONPATH).toBe(`${directory}/lib:/usr/lib`);
});

it("copies a carried path that is itself a link", async () => {
  const [root, store] = [project({ a: "" }), project({ b: "original" })];
  symlinkSync(store, join(root, "node_modules"));
  shell((await copyOf(root)).directory, "test -f node_modules/b; echo changed > node_modules/b");
  expect(contents(store)).toEqual({ b: "original" });
});

it("refuses to write outside the copy or into a carried path", async () => {
  const [root, elsewhere] = [project({ "node_modules/a": "" }), project({ a: "original" })];
  symlinkSync(elsewhere, join(root, "out"));
  symlinkSync(join(elsewhere, "new"), join(root, "dangling"));
  const workspace = await copyOf(root);
  for (const path of ["../a", join(elsewhere, "a"), "out/a", "dangling", ".", "node_modules/a"]) {
    expect(() => workspace.write(path, "x"), path).toThrow(/inside the project|is carried/);
  }
  expect(contents(elsewhere)).toEqual({ a: "original" });
  await expect(copyOf(root, { carry: [".."] })).rejects.toThrow("not inside the project");
});

it("restores whatever was done to the sources, and keeps a cache", async () => {
  const files = {
    same: "1234",
    "dir/a": "a",
    "other/b": "b",
    mode: "",
    edited: "e",
    untouched: "u",
  };
  const elsewhere = project({ b: "foreign" });
  const root = project(files);
  shell(root, "touch -t 202001010000 same");
  const workspace = await copyOf(root, { caches: ["cache"] });
  workspace.write("edited", "f");
  workspace.write("new/file", "");
  shell(
    workspace.directory,
    `touch -r same when; printf 4321 > same; touch -r when same; rm -r dir other; echo > dir; ln -s ${elsewhere} other; chmod +x mode; mkdir cache; printf c > cache/c`,
  );
  expect(workspace.changedSources().sort()).toEqual(["dir/a", "edited", "mode", "other/b", "same"]);
  workspace.restore();
  expect(contents(workspace.directory)).toEqual({ ...files, "cache/c": "c" });
  expect(workspace.changedSources()).toEqual([]);
  expect(contents(elsewhere)).toEqual({ b: "foreign" });
});

it("gives each version of a file a later second, and leaves compiled Python behind", async () => {
  const workspace = await copyOf(project({ "a.py": "1", "__pycache__/a.pyc": "" }));
  const second = () => Math.floor(statSync(join(workspace.directory, "a.py")).mtimeMs / 1000);
  for (const step of [
    () => workspace.write("a.py", "2"),
    () => workspace.restore(),
    () => workspace.write("a.py", "3"),
  ]) {
    const before = second();
    step();
    expect(second()).toBeGreaterThan(before);
  }
  expect(Object.keys(contents(workspace.directory))).toEqual(["a.py"]);
});

it("puts carried files back as they were when they were kept", async () => {
  const installed = { "node_modules/a": "1", "node_modules/dir/b": "b", "node_modules/c": "c" };
  const elsewhere = project({ b: "foreign", other: "foreign" });
  const workspace = await copyOf(project(installed), { carry: ["node_modules", "target"] });
  shell(workspace.directory, "mkdir target; printf built > target/out; printf 2 > node_modules/a");
  workspace.keepCarried();
  for (const damage of [
    "cd node_modules; touch -r a when; printf 3 > a; touch -r when a; rm c; mkdir c",
    `rm -r target node_modules/dir; ln -s ${elsewhere} node_modules/dir`,
    "echo >> target/out; echo > node_modules/dir/new",
  ]) {
    shell(workspace.directory, damage);
    workspace.restore();
    const kept = { ...installed, "node_modules/a": "2", "target/out": "built" };
    expect(contents(workspace.directory), damage).toEqual(kept);
  }
  expect(contents(elsewhere)).toEqual({ b: "foreign", other: "foreign" });
});

it("can clean up around an edit, leaving its time alone", async () => {
  const workspace = await copyOf(project({ a: "old", b: "old" }));
  const written = () => statSync(join(workspace.directory, "a")).mtimeMs;
  for (const path of ["a", "b", "new/c"]) workspace.write(path, "edit");
  const before = written();
  shell(workspace.directory, "echo >> b; touch litter");
  workspace.restoreAroundEdits();
  expect(contents(workspace.directory)).toEqual({ a: "edit", b: "edit", "new/c": "edit" });
  expect(written()).toBe(before);
});

it.runIf(process.platform === "linux")(
  "clears away a killed run's copy and commands, and no others",
  async () => {
    const [root, temporary] = [project({ a: "" }), project()];
    vi.stubEnv("TMPDIR", temporary);
    const [killed, alive] = [await copyOf(root), await copyOf(root)];
    const [left, running] = [killed, alive].map(({ env }) =>
      spawn("sleep", ["600"], { env, detached: true }),
    );
    onTestFinished(() => void [left, running].map((child) => child.kill()));
    const owner = join(killed.directory, "../../owner.json");
    const { pid } = spawnSync("true");
    writeFileSync(owner, JSON.stringify({ ...JSON.parse(readFileSync(owner, "utf8")), pid }));

    await copyOf(root);
    await expect.poll(() => isRunning(left.pid)).toBe(false);
    expect([existsSync(killed.directory), isRunning(running.pid)]).toEqual([false, true]);
    expect(readdirSync(temporary)).toHaveLength(2);
  },
);

it("links only what a package manager installed, when asked to", async () => {
  const packages = ["dep", "@scope/dep", ".cache"].map((name) => `node_modules/${name}`);
  const files = Object.fromEntries([
    [`${packages[0]}/package.json`, ""],
    [`${packages[1]}/package.json`, ""],
    [`${packages[2]}/state`, ""],
  ]);
  const linked = async (more) => {
    const { directory } = await copyOf(project({ ...files, ...more }), { linkPackages: true });
    return packages.map((path) => lstatSync(join(directory, path)).isSymbolicLink());
  };
  expect(await linked({ "node_modules/.package-lock.json": "" })).toEqual([true, true, false]);
  expect(await linked({})).toEqual([false, false, false]);
});

it("gives a second copy a temporary folder of its own", async () => {
  const snapshot = await takeSnapshot({ root: project({ a: "" }) });
  onTestFinished(snapshot.dispose);
  const [first, second] = [await snapshot.checkout(), await snapshot.checkout()];
  expect(second.env.TMPDIR).not.toBe(first.env.TMPDIR);
  expect(readdirSync(second.env.TMPDIR)).toEqual([]);
});
