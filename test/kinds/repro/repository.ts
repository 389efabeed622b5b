import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export function scratchDirectory() {
  const directory = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "repro-test-")));
  onTestFinished(() => fs.rmSync(directory, { recursive: true, force: true }));
  return directory;
}

const IDENTITY = [
  "-c",
  "user.name=qa-lead",
  "-c",
  "user.email=qa@example.com",
  "-c",
  "commit.gpgsign=false",
];

/** A real repository with one tagged commit for each entry. A null content removes the file. */
export function buildRepository(commits) {
  const root = join(scratchDirectory(), "my shop");
  fs.mkdirSync(root);
  const git = (...args) =>
    execFileSync("git", [...IDENTITY, ...args], { cwd: root, encoding: "utf8", stdio: "pipe" });
  const write = (files) => {
    for (const [path, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(root, path)), { recursive: true });
      if (content === null) fs.rmSync(join(root, path));
      else fs.writeFileSync(join(root, path), content);
    }
  };
  git("init", "--initial-branch=main");
  for (const [tag, files] of Object.entries(commits)) {
    write(files);
    git("add", "--all");
    git("commit", "--allow-empty", "-m", tag);
    git("tag", tag);
  }
  return { root, git, write };
}

/** Every entry under `root`, `.git` included, with its content and time of modification. */
export function stateOf(root) {
  const state = {};
  const visit = (path) => {
    const stats = fs.lstatSync(join(root, path));
    const content = stats.isFile() ? fs.readFileSync(join(root, path)) : "";
    // Git touches an object that it is asked to store again, and changes nothing in it.
    const time = /^\.git.objects.\w\w.\w/.test(path) ? 0 : stats.mtimeMs;
    state[path] = `${time} ${createHash("sha256").update(content).digest("hex")}`;
    if (stats.isDirectory())
      for (const name of fs.readdirSync(join(root, path))) visit(join(path, name));
  };
  visit(".");
  return state;
}
