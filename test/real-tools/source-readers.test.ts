import { describe, expect, it } from "vitest";
import { classifyRepro } from "../../core/kinds/repro/classify.ts";
import { reproduce } from "../../runner/repro/reproduce.ts";
import { mutateChange } from "../kinds/mutation/project.ts";
import { PROJECTS, projectFor } from "./projects.ts";

// Each test file takes the source apart in a way that comments do not sway. Its test then asserts
// either something of that text, or something of what the code does.

const inJavaScript = (claim) => ({
  "test/odd.test.js": `const { half } = require("../half.js");
const tree = require("esprima").parseScript(require("fs").readFileSync("half.js", "utf8"));
const body = JSON.stringify(tree.body[0].expression.right.body);
test("runs", () => expect(half(0)).toBeDefined());
test("odd", () => expect(${claim}).toBe(true));`,
});

const inGo = (claim) => ({
  "odd_test.go": `package half
import ("go/ast"; "go/parser"; "go/token"; "go/types"; "testing")
func Test_odd(t *testing.T) {
  file, _ := parser.ParseFile(token.NewFileSet(), "half.go", nil, 0)
  text := ""
  ast.Inspect(file, func(node ast.Node) bool {
    if last, is := node.(*ast.ReturnStmt); is { text += types.ExprString(last.Results[0]) }
    return true
  })
  if !(${claim}) { t.Error(text) }
}
`,
});

const inRust = (claim) => ({
  "src/lib.rs": "pub fn half(n: u32) -> u32 {\n    (n + 1) / 2\n}\n",
  "tests/odd.rs": `#[test]
fn odd() {
    let last = include_str!("../src/lib.rs").lines().take_while(|line| *line != "}").last().unwrap();
    assert!(${claim}, "{last}");
}
`,
});

const inJava = (claim) => ({
  "src/test/java/shop/OddTest.java": `package shop;
import java.nio.file.*;
public class OddTest {
  @org.junit.Test public void odd() throws Exception {
    String last = Files.readAllLines(Paths.get("src/main/java/shop/Half.java")).stream()
      .filter(line -> line.startsWith("    return")).findFirst().orElse("");
    org.junit.Assert.assertTrue(last, ${claim});
  }
}
`,
});

describe.each([
  ["Jest", inJavaScript, "/ceil/.test(body)", "half(3) === 2"],
  ["go test", inGo, 'text == "(n + 1) / 2"', "Half(3) == 2"],
  ["cargo test", inRust, 'last.trim() == "(n + 1) / 2"', "half::half(3) == 2"],
  ["Maven", inJava, 'last.contains("+ 1")', "Half.half(3) == 2"],
])("%s", (name, testFile, ofText, ofCode) => {
  const rootWith = (claim) => projectFor(name, PROJECTS[name].fix, testFile(claim)).root;
  const judge = async (claim) => {
    const { plan, evidence } = await reproduce({ cwd: rootWith(claim), base: "base", minRuns: 2 });
    return { ...classifyRepro(plan, evidence).result, evidence };
  };

  it("does not verify a test of the source's text", async () => {
    expect((await judge(ofText)).reason).toContain("read and not run");
  });

  it("verifies a test that also runs the code", async () => {
    const { verdict, evidence } = await judge(ofCode);
    expect([verdict, evidence.trapped.tests[0].status]).toEqual([
      "VERIFIED",
      expect.stringMatching(/failed|errored/),
    ]);
  });

  it.runIf(/^(?:Jest|go)/.test(name))(
    "gives a catch only to the test that runs the code",
    async () => {
      const undone = async (claim) =>
        (await mutateChange(rootWith(claim))).result.cases.find(({ description }) =>
          /undone/.test(description),
        );
      expect((await undone(ofText)).reason).toContain("without running it");
      expect((await undone(ofCode)).verdict).toBe("caught");
    },
  );
});

const judgeFiles = async (name, files) => {
  const { plan, evidence } = await reproduce({
    cwd: projectFor(name, files).root,
    base: "base",
    minRuns: 2,
  });
  return classifyRepro(plan, evidence).result;
};

it("does not verify a search of every Go file for the text of a new one", async () => {
  const { reason } = await judgeFiles("go test", {
    "safe.go": "package half\n\nfunc safe() {}\n",
    "safe_test.go": `package half
import ("os"; "path/filepath"; "strings"; "testing")
func Test_safe(t *testing.T) {
  files, _ := filepath.Glob("*.go")
  for _, file := range files {
    if text, _ := os.ReadFile(file); strings.Contains(string(text), "func " + "safe") { return }
  }
  t.Error("unsafe")
}
`,
  });
  expect(reason).toContain("reads the source as text");
});
