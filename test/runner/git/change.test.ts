import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { readChange } from "../../../runner/git/change.ts";
import { addedLines, changesBetween, replacedLines } from "../../../runner/git/diff.ts";
import { openRepository } from "../../../runner/git/git.ts";
import { roleByName } from "../../../runner/git/roles.ts";
import { findProvenance } from "../../../runner/project/provenance.ts";
import { buildRepository, scratchDirectory, stateOf } from "../../kinds/repro/repository.ts";

beforeEach(() => void vi.stubEnv("GITHUB_BASE_REF", ""));
afterEach(() => vi.unstubAllEnvs());

const changeIn = async (root, base?) => readChange(await openRepository(root), { base });

test("changed lines, through renames, odd names and content that looks like a diff", async () => {
  const long = "1\n2\n3\n4\n5\n6\n7\n8\n";
  const { root, git } = buildRepository({
    old: { "a é.js": "a\nb\nc\nd\n", gone: "x\n", image: "\0a", before: long },
    new: {
      "a é.js": "a\ndiff --git a/x b/x\n@@ -9 +9 @@\nb\nc\nD",
      gone: null,
      image: "\0b",
      made: "y\n",
      before: null,
      renamed: long.replace("2", "two"),
    },
  });
  git("config", "diff.noprefix", "true");
  git("config", "color.diff", "always");
  const changes = await changesBetween(await openRepository(root), "old", "new");
  expect(
    changes.map((c) => [c.oldPath, c.path, c.status, replacedLines(c), addedLines(c)]),
  ).toEqual([
    ["a é.js", "a é.js", "modified", [2, 4], [2, 3, 6]],
    ["gone", "gone", "deleted", [1], []],
    ["image", "image", "modified", [], []],
    ["made", "made", "added", [1], [1]],
    ["before", "renamed", "renamed", [2], [2]],
  ]);
  expect(changes[0].hunks[1]).toEqual({ oldStart: 4, removed: ["d"], newStart: 6, added: ["D"] });
});

describe("the change on a branch", () => {
  function branched() {
    const repository = buildRepository({ fork: { "a.js": "1\n", ".gitignore": "built\n" } });
    const { git, write } = repository;
    const commit = (files) => [write(files), git("add", "."), git("commit", "-m", "more")];
    git("branch", "release");
    commit({ "later.js": "on main only\n" });
    git("checkout", "-b", "feature", "fork");
    commit({ "b.js": "2\n" });
    return { ...repository, fork: git("rev-parse", "fork").trim() };
  }

  test("starts at the merge base, holds uncommitted and untracked files, and writes nothing", async () => {
    const { root, git, write, fork } = branched();
    expect((await changeIn(root)).head).toBe(git("rev-parse", "HEAD").trim());
    write({ "a.js": "3\n", "c.test.js": "4\n", built: "", "node_modules/x/i.js": "" });
    const before = stateOf(root);
    const { base, baseName, head, files } = await changeIn(root);
    expect([base, baseName, head]).toEqual([fork, "main", expect.stringMatching(/-dirty-\w{40}$/)]);
    expect(files.map(({ path, role }) => `${role} ${path}`)).toEqual([
      "source a.js",
      "source b.js",
      "test c.test.js",
    ]);
    expect(stateOf(root)).toEqual(before);
    expect((await changeIn(root, "main")).base).toBe(fork);
  });

  test("follows the pull request's target, and says how to fetch one that is missing", async () => {
    const { root } = branched();
    vi.stubEnv("GITHUB_BASE_REF", "release");
    expect((await changeIn(root)).baseName).toBe("release");
    vi.stubEnv("GITHUB_BASE_REF", "next");
    await expect(changeIn(root)).rejects.toThrow("git fetch origin next:refs/remotes/origin/next");
  });

  test("in a shallow clone, the command that the error gives makes it work", async () => {
    const { root, git, fork } = branched();
    const clone = join(scratchDirectory(), "clone");
    git("clone", "--depth=1", "--branch=feature", `file://${root}`, clone);
    vi.stubEnv("GITHUB_BASE_REF", "main");
    const { message } = await changeIn(clone).catch((error) => error);
    git("-C", clone, ...message.match(/`git (.*?)`/)[1].split(" "));
    expect((await changeIn(clone)).base).toBe(fork);
  });
});

test.each(
  Object.entries({
    test: "e2e/pages/login.ts a.test.ts src/a.spec.js test.js test/a.js src/__tests__/a.tsx tests/test_a.py a_test.go tests/a.rs src/tests.rs src/test/java/ATest.java",
    support:
      "pytest.toml vitest.shared.js jest/serializer.js test/helpers/a.js test/_util.js tests/util.py conftest.py testdata/a.go a.golden src/__snapshots__/a.snap test/data.json tests/common/mod.rs src/test/java/Util.java vitest.config.ts vite.config.js src/setup-tests.js src/testUtils.js internal/testutil/a.go src/test_utils.rs vitest.unit.config.js jest.config.base.js jest.global-setup.js globalSetup.ts",
    source:
      "src/snapshot.ts src/jest-adapter.js latest.js contest.py test.go src/main/java/ABTest.java package.json history.js src/spec/mod.rs app/specs/[id]/route.js pages/api/test/a.ts pages/api/ab-test.js",
    docs: "README.md CHANGELOG .github/workflows/ci.yml",
  }),
)("the names of %s files", (role, paths) => {
  expect(paths.split(" ").filter((path) => roleByName(path) !== role)).toEqual([]);
});

test("a file that only the tests mention belongs to them, wherever it lies", async () => {
  const data = [
    "answer.txt",
    "cases/one.txt",
    "expected.js",
    "rates.json",
    "prompt.md",
    "notes.md",
  ];
  const { root } = buildRepository({
    old: {
      "lib.js": "load('rates.json', 'prompt.md')",
      "lib.test.js": "load('answer.txt', 'cases', './expected', 'rates.json')",
    },
    new: Object.fromEntries(data.map((path) => [path, path])),
  });
  const { files } = await changeIn(root, "old");
  expect(Object.fromEntries(files.map(({ path, role }) => [path, role]))).toEqual({
    "answer.txt": "support",
    "cases/one.txt": "support",
    "expected.js": "support",
    "rates.json": "source",
    "prompt.md": "source",
    "notes.md": "docs",
  });
});

test("a tree whose state git cannot tell is not signed as clean", async () => {
  const { root, git } = buildRepository({ only: { "a.js": "1" } });
  const sha = git("rev-parse", "HEAD").trim();
  expect((await findProvenance({}, root)).codeSha).toBe(sha);
  writeFileSync(join(root, ".git/index"), "damaged");
  expect((await findProvenance({}, root)).codeSha).toBe(`${sha}-dirty`);
});

test("a word in a sentence does not make golden files code, nor a test's name the product a test", async () => {
  const roles = {
    "expected/c01.txt": "support",
    "src/ab-test.js": "source",
    "src/spec/parse.js": "source",
    "src/test/parse.js": "test",
    "app/speed_test.py": "source",
    "app/ab_test.py": "source",
    "app/lab_test.py": "source",
    "src/b-test.js": "source",
    "src/mocks/handlers.js": "support",
    "src/helpers.rs": "support",
    "src/parts.rs": "source",
    "src/hit_test.rs": "source",
    "src/parts_test.rs": "test",
    "app/tests/utils.py": "support",
    "internal/spec/valid.go": "source",
    "internal/e2e/server.go": "support",
    "src/specs/index.js": "source",
    "src/mockClock.js": "support",
  };
  const { root } = buildRepository({
    old: {
      "src/a.js":
        "import './ab-test.js'; import './spec/parse'; import './specs'; import '@/b-test';\nthrow Error('expected a name')",
      "app/main.py":
        "from .speed_test import run\nfrom app import ab_test, utils\nfrom app import (\n    lab_test,\n)",
      "src/mocks/server.js": "import './handlers.js'",
      "src/lib.rs":
        "#[cfg(test)]\nmod helpers;\nmod parts;\npub mod hit_test;\n#[cfg(test)]\nmod parts_test;\n",
      "shop.go": 'import "shop/internal/spec"',
      "a.test.js": "readdirSync('expected'); import './src/mockClock.js'",
    },
    new: Object.fromEntries(Object.keys(roles).map((path) => [path, path])),
  });
  const { files } = await changeIn(root, "old");
  expect(Object.fromEntries(files.map(({ path, role }) => [path, role]))).toEqual(roles);
});

test("neither an uncommitted edit nor another checkout passes for a branch", async () => {
  const { root, git } = buildRepository({ only: { "a.js": "1" } });
  const sha = git("rev-parse", "HEAD").trim();
  const branchWith = async (variables) => {
    const none = { GITHUB_EVENT_PATH: "", GITHUB_HEAD_REF: "", GITHUB_REF_TYPE: "" };
    for (const each of Object.entries({ ...none, ...variables })) vi.stubEnv(...each);
    return (await findProvenance({}, root)).branch;
  };
  const comment = { GITHUB_EVENT_NAME: "issue_comment", GITHUB_REF_NAME: "main" };
  expect(await branchWith({ ...comment, GITHUB_SHA: sha })).toBe("main");
  expect(await branchWith({ GITHUB_SHA: "0".repeat(40) })).toBe(`checkout:${sha.slice(0, 10)}`);
  git("checkout", "-qb", "trunk");
  expect(await branchWith({ GITHUB_EVENT_NAME: "", GITHUB_REF_NAME: "" })).toBe("trunk");
  writeFileSync(join(root, "a.js"), "2");
  expect(await branchWith({ CI: "" })).toBe("trunk-dirty");
  expect(await branchWith({ CI: "true" })).toBe("trunk");
});
