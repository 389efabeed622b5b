import { join } from "node:path";
import { expect, it } from "vitest";
import { parseTestReport } from "../../runner/formats/test-reports/read-tests.ts";
import { newUser, ROOT } from "../support/cli.ts";
import { runAs, tool } from "../support/tools.ts";

const JS_RUNNERS = join(ROOT, ".tools/js-runners/node_modules");

/** Runs a real runner on these files, and gives how each test in its report ended. */
async function outcomes(files, [program, ...args], reportPath, env) {
  const user = newUser({ NODE_PATH: JS_RUNNERS, ...env });
  for (const [path, content] of Object.entries(files)) user.write(path, content);
  const { code, stdout, stderr } = await runAs(user, program, args);
  expect(code, stdout + stderr).not.toBe(0);
  const texts = reportPath ? [reportPath].flat().map(user.read) : [stdout];
  const reports = texts.map((text) => parseTestReport(text, "report", { root: user.cwd }));
  expect(reports.flatMap(({ incomplete }) => incomplete)).toEqual([]);
  const tests = reports.flatMap((report) => report.tests);
  return Object.fromEntries(
    tests.map(({ id, status, failure, flaky }) => [
      id,
      flaky ? "flaky" : (failure?.kind ?? status),
    ]),
  );
}

const node = (bin, ...args) => [process.execPath, join(JS_RUNNERS, ".bin", bin), ...args];

it("pytest with reruns: an attempt is not a test", async () => {
  const source = `import pytest
tries = []
def test_adds(): assert 1 + 1 == 2
def test_rounds(): assert round(2.5) == 3
def test_settles():
    tries.append(1)
    assert len(tries) > 1
@pytest.mark.xfail
def test_known(): assert False
@pytest.fixture
def cart(): raise OSError("no database")
def test_loads(cart): pass
`;
  const command = [
    tool("evals"),
    "-m",
    "pytest",
    "-p",
    "rerunfailures",
    "--reruns=2",
    "--junitxml=r.xml",
  ];
  const env = { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" };
  expect(await outcomes({ "test_a.py": source }, command, "r.xml", env)).toEqual({
    "test_a > test_adds": "passed",
    "test_a > test_rounds": "assertion",
    "test_a > test_settles": "flaky",
    "test_a > test_known": "skipped",
    "test_a > test_loads": "hook",
  });
});

it("Jest: a todo did not pass, and a file that did not load shows", async () => {
  const files = {
    "package.json": "{}",
    "a.test.js": `describe("cart", () => {
      test("adds", () => new Promise((done) => setTimeout(done, 5)));
      test("rounds", () => expect(2).toBe(3));
      test("throws", () => null.total);
      test("slow", () => new Promise(() => {}), 20);
      test.skip("later", () => {});
      test.todo("someday");
    });`,
    "b.test.js": 'require("./missing");',
  };
  const env = { JEST_JUNIT_REPORT_TEST_SUITE_ERRORS: "true" };
  const command = node("jest", "-i", "--no-cache", `--reporters=${join(JS_RUNNERS, "jest-junit")}`);
  const found = await outcomes(files, command, "junit.xml", env);
  expect(found).toMatchObject({
    "cart > cart adds": "passed",
    "cart > cart rounds": "assertion",
    "cart > cart throws": "error",
    "cart > cart slow": "timeout",
    "cart > cart later": "skipped",
    "cart > cart someday": "skipped",
  });
  expect(Object.values(found)).toContain("load");
});

it("Mocha: the stack gives the type of a failure", async () => {
  const source = `const assert = require("node:assert");
    describe("cart", () => {
      it("adds", () => {});
      it("rounds", () => assert.equal("1KB", "1kB"));
      it("throws", () => null.total);
      it("slow", (done) => {}).timeout(20);
      it("later");
    });
    describe("tax", () => {
      beforeEach(() => assert.fail("no rates"));
      it("applies", () => {});
    });`;
  const command = node("mocha", "a.js", "--reporter=xunit", "--reporter-option=output=r.xml");
  expect(await outcomes({ "a.js": source }, command, "r.xml")).toEqual({
    "Mocha Tests > cart > adds": "passed",
    "Mocha Tests > cart > rounds": "assertion",
    "Mocha Tests > cart > throws": "error",
    "Mocha Tests > cart > slow": "timeout",
    "Mocha Tests > cart > later": "skipped",
    'Mocha Tests > tax > "before each" hook for "applies"': "hook",
  });
});

it("tape: a test is its comment, not each assertion", async () => {
  const source = `const test = require("tape");
    test("adds", async (t) => { t.equal(1, 1); t.equal(2, 2); });
    test("rounds", async (t) => { t.equal(1, 1); t.deepEqual([2], [3]); });
    test("throws", async () => null.total);
    test("slow", { timeout: 20 }, () => {});
    test("later", { skip: true }, () => {});`;
  expect(await outcomes({ "a.js": source }, [process.execPath, "a.js"])).toEqual({
    adds: "passed",
    rounds: "assertion",
    throws: "error",
    slow: "timeout",
    later: "skipped",
  });
});

it("cargo test: tests are named by their program", async () => {
  const files = {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": `/// \`\`\`
/// assert_eq!(shop::two(), 2);
/// \`\`\`
pub fn two() -> u8 { 2 }
#[test] fn adds() {}
#[test] fn rounds() { println!("test fake ... ok"); assert_eq!(two(), 3); }
#[test] fn unwraps() { "x".parse::<u8>().unwrap(); }
#[test] #[should_panic] fn refuses() {}
#[test] #[ignore = "slow"] fn later() {}`,
    "tests/cart.rs": "#[test] fn adds() {}",
  };
  const command = ["sh", "-c", '"$0" test --offline --no-fail-fast 2>&1', tool("cargo")];
  expect(await outcomes(files, command)).toEqual({
    "shop > adds": "passed",
    "shop > rounds": "assertion",
    "shop > unwraps": "error",
    "shop > refuses": "assertion",
    "shop > later": "skipped",
    "cart > adds": "passed",
    "shop (doc) > src/lib.rs - two": "passed",
  });
});

it("Maven: a rerun is no further test, and a class's set-up is no test", async () => {
  const plugin = (name, version) =>
    `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
  const java = (name, body) => `package shop;
    import org.junit.jupiter.api.*;
    import static org.junit.jupiter.api.Assertions.*;
    class ${name} { ${body} }`;
  const files = {
    "pom.xml": `<project><modelVersion>4.0.0</modelVersion>
      <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
      <properties><maven.compiler.release>17</maven.compiler.release></properties>
      <dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId>
        <version>5.11.4</version><scope>test</scope></dependency></dependencies>
      <build><plugins>${plugin("compiler", "3.13.0")}${plugin("surefire", "3.5.2")}</plugins></build></project>`,
    "src/test/java/shop/CartTest.java": java(
      "CartTest",
      `static int tries;
      @Test void adds() {}
      @Test void rounds() { assertEquals(3, 2); }
      @Test void settles() { assertTrue(++tries > 1); }
      @Test @Disabled void later() {}`,
    ),
    "src/test/java/shop/TaxTest.java": java(
      "TaxTest",
      '@BeforeAll static void load() { fail("no rates"); } @Test void applies() {}',
    ),
  };
  const command = [tool("mvn"), "-q", "-B", "test", "-Dsurefire.rerunFailingTestsCount=1"];
  const reports = ["Cart", "Tax"].map(
    (name) => `target/surefire-reports/TEST-shop.${name}Test.xml`,
  );
  expect(await outcomes(files, command, reports)).toEqual({
    "shop.CartTest > adds": "passed",
    "shop.CartTest > rounds": "assertion",
    "shop.CartTest > settles": "flaky",
    "shop.CartTest > later": "skipped",
    "shop.TaxTest": "hook",
  });
});
