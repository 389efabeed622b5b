import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { mutateChange, project } from "../kinds/mutation/project.ts";
import { buildRepository } from "../kinds/repro/repository.ts";
import { ROOT } from "../support/cli.ts";
import { PROJECTS, projectFor } from "./projects.ts";

// The fix comes without its test, so undoing it survives, while a cruder mutant is caught.
it.each(Object.keys(PROJECTS))("finds the untested fix with %s", async (name) => {
  const { fix, before } = PROJECTS[name];
  const inRust = name === "cargo test" && {
    "src/lib.rs": before["src/lib.rs"].replace("n / 2", "(n + 1) / 2"),
  };
  const { root } = projectFor(name, inRust || fix);
  const { result, reasons } = await mutateChange(root, { maxMutants: 2 });
  const verdicts = result.cases.map(
    ({ verdict, description }) => `${verdict}${/undone/.test(description) ? " undone" : ""}`,
  );
  expect(verdicts, reasons.join("\n")).toEqual(["caught", "survived undone"]);
});

it("counts a Go mutant that panics, and sets aside one that does not build", async () => {
  const half =
    "package half\n\nfunc Half(n int) int {\n\tall := []int{n >> one}\n\treturn all[0]\n}\n\nconst one = 1\n\nvar _ [one]int = [1]int{}\n";
  const { result } = await mutateChange(
    projectFor("go test", {
      "half.go": half,
      "later_test.go": 'package half\n\nimport "testing"\n\nfunc TestLater(t *testing.T) {}\n',
    }).root,
  );
  const verdictOf = (text) =>
    result.cases.find(({ differences }) => differences[0].after?.includes(text)).verdict;
  expect(["all[1]", "one = 2"].map(verdictOf)).toEqual(["caught", "unexpected-build-failure"]);
});

it("takes no catch from a Go test that only reads the source", async () => {
  const { root } = projectFor("go test", {
    "fee.go": "package half\n\nfunc Fee() int {\n\treturn 5\n}\n",
    "fee_test.go": `package half
      import ("os"; "strings"; "testing")
      func TestFee(t *testing.T) {
        if text, _ := os.ReadFile("fee.go"); !strings.Contains(string(text), "return 5") { t.Fail() }
      }`,
  });
  const { outcome, result } = await mutateChange(root, { maxMutants: 1 });
  expect([outcome, result.cases[0].reason]).toEqual([
    "inconclusive",
    expect.stringContaining("read the source"),
  ]);
});

it.each([
  ["needs a process of its own", { "test/cwd.test.js": 'test("cwd", () => process.chdir("."));' }],
  [
    "builds the code once, at its start",
    {
      "vitest.config.mjs": `import { copyFileSync, mkdirSync } from "node:fs";
        mkdirSync("../built", { recursive: true }); copyFileSync("half.js", "../built/half.js"); export default {};`,
      "test/half.test.js":
        'test("even", () => expect(require("../../built/half.js").half(4)).toBe(2));',
      "test/other.test.js": 'test("other", () => {});',
    },
  ],
])("starts Vitest afresh for a project that %s", async (_, files) => {
  const { root } = projectFor("Vitest", PROJECTS.Vitest.fix, files);
  const { result } = await mutateChange(root, { maxMutants: 2 });
  expect(result.cases.map(({ verdict }) => verdict)).toEqual(["caught", "survived"]);
});

it("hides its own options from a Jest test that reads the command line", async () => {
  const { root } = projectFor("Jest", PROJECTS.Jest.fix, {
    "test/argv.test.js": 'test("argv", () => expect(process.argv).toHaveLength(2));',
  });
  const { result } = await mutateChange(root, { maxMutants: 2 });
  expect(result.cases.map(({ verdict }) => verdict)).toEqual(["caught", "survived"]);
});

it("takes no catch from a Vitest test that fails once", async () => {
  const seen = JSON.stringify(join(project(), "seen"));
  const { root } = projectFor("Vitest", {
    "fee.js": "exports.fee = 5;\n",
    "test/fee.test.js": `const fs = require("node:fs");
      test("fee", () => {
        if (require("../fee.js").fee === 5 || fs.existsSync(${seen})) return;
        fs.writeFileSync(${seen}, "");
        expect(1).toBe(2);
      });`,
  });
  expect((await mutateChange(root)).result.cases.map(({ verdict }) => verdict)).toEqual([
    "survived",
  ]);
});

it.each([
  [
    "a later test of its file clears away",
    'test("empty", () => expect(fs.existsSync(row)).toBe(false)); test("clears", () => fs.rmSync(row, { force: true }));',
  ],
  [
    "it reads once, as its file loads",
    'const was = fs.existsSync(row); fs.rmSync(row, { force: true }); test("empty", () => expect(was).toBe(false));',
  ],
])("takes no catch from a Vitest test that fails on a leftover which %s", async (_, tests) => {
  const row = JSON.stringify(join(project(), "row"));
  const { root } = projectFor("Vitest", {
    "store.js": `exports.tidy = () => {\n  require("node:fs").rmSync(${row});\n};\n`,
    "unused.js": "exports.isOn = () => true;\n",
    "test/store.test.js": `const fs = require("node:fs"), row = ${row}; ${tests}
      test("tidies", () => { fs.writeFileSync(row, ""); require("../store.js").tidy(); });`,
  });
  const { result } = await mutateChange(root, {}, 1);
  const unused = result.cases.filter(({ path }) => path === "unused.js");
  expect(unused[0].verdict).toMatch(/survived|wrong-failure/);
});

it("takes no catch from what a mutant left behind, though another test file clears it", async () => {
  const row = JSON.stringify(join(project(), "row"));
  const store = `import os\ndef add():\n    os.mkdir(${row})\ndef remove():\n    os.rmdir(${row})\ndef unused():\n    return True\n`;
  const { root } = projectFor("pytest", {
    "src/store.py": store,
    "tests/test_reset.py": `import shutil, time\ndef test_reset():\n    shutil.rmtree(${row}, True)\n    time.sleep(1)\n`,
    "tests/test_store.py": `from store import add, remove\nimport os, time\ndef test_remove():\n    assert not os.path.exists(${row}), time.time()\n    add()\n    remove()\n    assert not os.path.exists(${row})\n`,
  });
  const { outcome, reasons } = await mutateChange(root, {}, 1);
  expect([outcome, reasons.join()]).toEqual([
    "inconclusive",
    expect.stringContaining("left something behind"),
  ]);
});

it("takes no catch from a Vitest test whose helper reads the source", async () => {
  const { root } = projectFor("Vitest", {
    "fee.js": "exports.fee = (n) => n * 2 + 1;\n",
    "test/helpers.js": 'exports.source = (path) => require("node:fs").readFileSync(path, "utf8");',
    "test/fee.test.js":
      'test("fee", () => expect(require("./helpers.js").source("fee.js")).toContain("n * 2 + 1"));',
  });
  const verdicts = (await mutateChange(root)).result.cases.map(({ verdict }) => verdict);
  expect(new Set(verdicts)).toEqual(new Set(["wrong-failure"]));
});

it("takes no catch from a Go test that starts a program which does not build", async () => {
  const main = "package main\n\nfunc main() {\n\tvar all [1]int\n\tprintln(all[0])\n}\n";
  const { root } = projectFor("go test", {
    "cmd/main.go": main,
    "other/start_test.go":
      'package half\n\nimport (\n\t"os/exec"\n\t"testing"\n)\n\nfunc TestStarts(t *testing.T) {\n\tif exec.Command("go", "run", "../cmd").Run() != nil {\n\t\tt.Fail()\n\t}\n}\n',
  });
  const verdicts = (await mutateChange(root)).result.cases.map(({ verdict }) => verdict);
  expect(verdicts).toContain("invalid-mutation");
  expect(verdicts).not.toContain("caught");
});

it("neither stops at nor forgets a Rust test program with a harness of its own", async () => {
  const { before } = PROJECTS["cargo test"];
  const { root } = projectFor("cargo test", {
    "Cargo.toml": `${before["Cargo.toml"]}[[test]]\nname = "by-hand"\npath = "tests/hand.rs"\nharness = false\n`,
    "tests/hand.rs": "fn main() { assert_eq!(half::FEE, 5); }\n",
    "tests/tax.rs": "#[test]\nfn tax() { assert_eq!(half::TAX, 2); }\n",
    "src/lib.rs": `pub const FEE: u32 = 5;\npub const TAX: u32 = 2;\npub const TIP: u32 = 1;\n${before["src/lib.rs"]}`,
  });
  const { result } = await mutateChange(root);
  expect(result.cases.map(({ verdict }) => verdict)).toEqual([
    expect.not.stringMatching(/^(?:caught|survived)$/),
    "caught",
    "survived",
  ]);
  expect(JSON.stringify(result.cases[1])).toContain("tax > tax");
});

it("runs every step of the build that the tests need", async () => {
  const { before, fix } = PROJECTS.Mocha;
  const scripts = {
    build: "mkdir -p out && sh ./copy rollup && cat out/*.txt > out/half.js",
    test: "npm run build && mocha --ui tdd",
  };
  const { root } = projectFor("Mocha", fix, {
    "package.json": JSON.stringify({ scripts }),
    copy: "cp half.js out/half.txt",
    "test/half.test.js": before["test/half.test.js"].replace("../half.js", "../out/half.js"),
  });
  const { result } = await mutateChange(root, { maxMutants: 2 });
  expect(result.cases.map(({ verdict }) => verdict)).toEqual(["caught", "survived"]);
});

it("lets one copy alone install Maven through its wrapper", async () => {
  const home = join(project(), "maven");
  const { root } = projectFor("Maven", PROJECTS.Maven.fix, {
    mvnw: `#!/bin/sh
      test -e ${home}/done || { mkdir ${home} && sleep 1 && touch ${home}/done; } || exit 1
      exec mvn "$@"`,
  });
  chmodSync(join(root, "mvnw"), 0o755);
  const { result } = await mutateChange(root, { maxMutants: 2 });
  expect(result.cases.map(({ verdict }) => verdict)).toEqual(["caught", "survived"]);
});

it.each([
  ["searches", "any(getattr(node, 'value', 0) == 5 for node in ast.walk(fee))"],
  ["compares", "ast.unparse(fee) == 'def fee():\\n    return 5'"],
])("takes no catch from a Python test that %s the syntax tree", async (_, claim) => {
  const { root } = projectFor("pytest", {
    "src/fee.py": "def fee():\n    return 5\n",
    "tests/test_fee.py": `import ast\ndef test_fee():
    fee = ast.parse(open("src/fee.py").read()).body[0]\n    assert ${claim}\n`,
  });
  expect((await mutateChange(root)).outcome).toBe("inconclusive");
});

it.each([
  [
    "a change of time zone",
    'vi.stubEnv("TZ", "America/Los_Angeles"); expect(day("2020-01-02")).toBe(2)',
    "caught",
  ],
  ["nothing but UTC", 'vi.stubEnv("TZ", "UTC"); expect(day("2020-01-02")).toBe(2)', "survived"],
])("gives what Vitest itself would to a test of %s", async (_, check, verdict) => {
  const { root, write } = projectFor("Vitest", {
    "half.js": `${PROJECTS.Vitest.before["half.js"]}exports.day = (at) => new Date(at).getDate();\n`,
  });
  execFileSync(
    "git",
    ["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qam", "old"],
    { cwd: root },
  );
  write({
    "half.js": `${PROJECTS.Vitest.before["half.js"]}exports.day = (at) => new Date(at).getUTCDate();\n`,
    "test/day.test.js": `const { day } = require("../half.js"); test("day", () => { ${check} });`,
  });
  const { result } = await mutateChange(root, { base: "HEAD" });
  expect(result.cases.find(({ description }) => /undone/.test(description)).verdict).toBe(verdict);
});

it("counts the catches of Vitest tests that are named after the directory, and leave a mock when they fail", async () => {
  const { root } = projectFor("Vitest", {
    ...PROJECTS.Vitest.fix,
    "test/half.test.js": `const { half } = require("../half.js");
      test("runs in " + process.cwd(), () => {});
      test("odd", () => {
        const { cwd } = process;
        process.cwd = () => "/";
        expect([half(3), half(4)]).toEqual([2, 2]);
        process.cwd = cwd;
      });`,
  });
  const { outcome, result } = await mutateChange(root);
  expect([outcome, ...new Set(result.cases.map(({ verdict }) => verdict))]).toEqual([
    "passed",
    "caught",
  ]);
});

it("takes no catch from a Python test that finds the old text gone", async () => {
  const { root } = projectFor("pytest", {
    "src/half.py": "def half(n):\n    return n * 4 // 8\n",
    "tests/test_text.py": 'def test_text():\n    assert "2" not in open("src/half.py").read()\n',
  });
  const { result } = await mutateChange(root);
  const undone = result.cases.find(({ description }) => /undone/.test(description));
  expect(undone.reason).toContain("without running it");
});

it("takes no catch from a test that only runs the type checker", async () => {
  const tsc = JSON.stringify(join(ROOT, "node_modules/.bin/tsc"));
  const { root } = projectFor("node --test", {
    "slug.ts": "export function slug(title: string): string {\n  return title.trim();\n}\n",
    "test/types.test.js": `require("node:test")("types", () => {
      require("node:child_process").execFileSync(${tsc}, ["-p", "."]);
    });`,
    "tsconfig.json": '{"compilerOptions": {"strict": true, "noEmit": true, "types": []}}',
  });
  const verdicts = (await mutateChange(root)).result.cases.map(({ verdict }) => verdict);
  expect(verdicts).toContain("infrastructure-error");
  expect(verdicts).not.toContain("caught");
});

it("finds a function that no test calls, though its mutant fails the type check", async () => {
  const tsc = JSON.stringify(join(ROOT, "node_modules/.bin/tsc"));
  const compilerOptions = { strict: true, noUnusedParameters: true, outDir: "dist", types: [] };
  const { root, write } = buildRepository({
    base: {
      ".gitignore": "dist",
      "package.json": JSON.stringify({
        type: "module",
        scripts: { test: `${tsc} && node --test` },
      }),
      "tsconfig.json": JSON.stringify({ compilerOptions, files: ["a.ts"] }),
      "a.ts": "export {};\n",
      "a.test.mjs":
        'import test from "node:test";\nimport "./dist/a.js";\ntest("runs", () => {});\n',
    },
  });
  write({
    "a.ts":
      "export {};\nexport function slug(title: string): string {\n  return encodeURI(title);\n}\n",
  });
  const { result } = await mutateChange(root);
  expect(result.cases.map(({ verdict }) => verdict)).toEqual(["survived"]);
});

it.each([
  ["a variable", "", "-D warnings"],
  ["the source", "#![deny(warnings)]\n", undefined],
])("lets no lint that %s denies hide a Rust survivor", async (_, attribute, flags) => {
  vi.stubEnv("RUSTFLAGS", flags);
  onTestFinished(() => vi.unstubAllEnvs());
  const old = PROJECTS["cargo test"].before["src/lib.rs"];
  const added = "pub fn is_blank(text: &str) -> bool {\n    text.is_empty()\n}\n";
  const { root } = projectFor("cargo test", { "src/lib.rs": attribute + added + old });
  const { result } = await mutateChange(root);
  expect(new Set(result.cases.map(({ verdict }) => verdict))).toEqual(new Set(["survived"]));
});

it("takes a Rust function that a test only reaches for no catch, and one that none reaches for a survivor", async () => {
  const added = ["used", "unused"].map((name) => `pub fn ${name}(n: u8) -> Id {\n    Id(n)\n}\n`);
  const test = "pub struct Id(pub u8);\n#[test]\nfn runs() {\n    used(1);\n}\n";
  const { root } = projectFor("cargo test", {
    "src/ids.rs": added.join("") + test,
    "src/lib.rs": `pub mod ids;\n${PROJECTS["cargo test"].before["src/lib.rs"]}`,
  });
  const { result } = await mutateChange(root);
  const verdicts = result.cases.flatMap(({ path, verdict }) =>
    path === "src/ids.rs" ? verdict : [],
  );
  expect(verdicts).toEqual(["unexpected-build-failure", "survived"]);
});

it("takes no catch from a Python field left unset, or an operator that its lists do not take", async () => {
  const { root } = projectFor("pytest", {
    "box.py":
      "class Box:\n    def fill(self, a, b):\n        both = a + b\n        self.both = both\n",
    "test_box.py":
      "from box import Box\n\ndef test_fill():\n    box = Box()\n    box.fill([1], [2])\n    box.both\n",
  });
  const { result } = await mutateChange(root);
  const verdicts = result.cases.flatMap(({ path, verdict }) => (path === "box.py" ? verdict : []));
  expect(verdicts).toEqual(["unexpected-build-failure", "survived", "unexpected-build-failure"]);
});
