import { posix } from "node:path";

/**
 * What a file is to a change. Only `source` is the change itself. `support` is what tests use:
 * helpers, fixtures, snapshots, golden files and the test runner's settings.
 */
export type FileRole = "source" | "test" | "support" | "docs";

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"));

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|pyi?|go|rs|java|kts?|scala|groovy|rb|php|cs|swift|cc?|cpp|h|hpp|sh)$/;
const SUPPORT_FOLDER =
  /(?:^|\/)(?:testdata|test[-_](?:data|fixtures|utils|helpers|support)|__(?:snapshots|fixtures|mocks)__|tap-snapshots)\//;
const SUPPORT_NAME = anyOf(
  /\.(?:snap|golden|ambr|expected|approved\.\w+|snapshot)$/,
  /(?:^|\/)(?:conftest\.py|pytest\.ini|tox\.ini|\.mocharc\.\w+|\.taprc)$/,
  /(?:^|\/)(?:(?:vitest|jest|ava)\.(?:config|setup|workspace)|setupTests)\.\w+$/,
);
const TEST_NAME = anyOf(
  /(?:[._-]test|\.(?:spec|test-d)|_spec)\.\w+$/,
  /(?:^|\/)(?:test_[^/]*\.py|test-[^/]*\.[cm]?[jt]s|tests?\.\w+)$/,
  /(?:Tests?|TestCase|[a-z]IT)\.(?:java|kt|scala|groovy|cs|swift|php)$/,
  /(?:^|\/)Test[A-Z]\w*\.(?:java|kt)$/,
);
const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|specs?|e2e)\//;
const HELPER =
  /(?:^|\/)(?:_(?!_tests__)[^/]*|(?:helpers?|support|fixtures?|common|setup)(?:\.\w+)?)(?:\/|$)/;
/** In these languages a test has a test's name, and its neighbours are helpers. */
const NAMES_ITS_TESTS = /\.(?:pyi?|java|kt)$/;
const ALWAYS_DOCS =
  /(?:^|\/)(?:readme|change(?:log|s)|history|news|licen[cs]e|contributing|authors)(?:\.(?:md|markdown|rst|txt))?$|^\.(?:github|changeset)\//i;
const PROSE = /\.(?:md|mdx|markdown|rst|adoc)$|^docs?\//;
/** Code that may hold nothing but expected values. */
const SOUNDS_EXPECTED =
  /(?:^|[/._-])(?:expect(?:ed|ations?)|goldens?|snapshots?|fixtures?|baselines?)[/._-]/i;

export const isCode = (path: string): boolean => CODE.test(path);

/** The role that the conventions of the supported languages give a path. */
export function roleByName(path: string): FileRole {
  if (/(?:^|\/)src\/main\//.test(path) && !TEST_FOLDER.test(path.split("src/main/")[0] as string))
    return "source";
  if (SUPPORT_FOLDER.test(path) || SUPPORT_NAME.test(path)) return "support";
  const folder = TEST_FOLDER.exec(path);
  if (!isCode(path)) return folder ? "support" : ALWAYS_DOCS.test(path) ? "docs" : "source";
  if (path.endsWith(".go"))
    return path.endsWith("_test.go") ? "test" : folder ? "support" : "source";
  if (TEST_NAME.test(path)) return "test";
  if (!folder) return "source";
  const below = path.slice(folder.index + folder[0].length);
  return HELPER.test(below) || NAMES_ITS_TESTS.test(path) ? "support" : "test";
}

/** Tools read these by themselves, so no code has to name them. */
const MANIFEST =
  /(?:^|\/)(?:package(?:-lock)?\.json|[tj]sconfig[^/]*|pyproject\.toml|setup\.cfg|go\.(?:mod|sum)|Cargo\.\w+|pom\.xml|[^/]*\.gradle|\.[^/]*)$/;

/**
 * Where the name leaves it open, a file that the tests mention and the product does not belongs to
 * the tests. `mentioning` gives the files that hold a text.
 */
export async function roleOf(
  path: string,
  mentioning: (text: string) => Promise<string[]>,
): Promise<FileRole> {
  const named = roleByName(path);
  if (named === "test" || named === "support" || MANIFEST.test(path)) return named;
  if (isCode(path) && !SOUNDS_EXPECTED.test(path)) return named;
  const { base, name, dir } = posix.parse(path);
  // A file is often found by its stem, or by listing its folder.
  const texts = isCode(path) ? [name, posix.basename(dir)] : [base, name, posix.basename(dir)];
  for (const text of texts.filter(Boolean)) {
    const users = (await mentioning(text)).filter((user) => user !== path && isCode(user));
    if (named !== "docs" && users.some((user) => roleByName(user) === "source"))
      return text === base || !PROSE.test(path) ? "source" : "docs";
    if (users.some((user) => roleByName(user) !== "source")) return "support";
    if (named === "docs") break;
  }
  return PROSE.test(path) && !isCode(path) ? "docs" : named;
}
