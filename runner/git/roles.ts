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
  /(?:^|[/._-])(?:expect(?:ed|ations?)|goldens?|snapshots?|fixtures?|baselines?|mocks?|stubs?|fakes?|cases|vectors)[/._-]/i;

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

/** A line of some file that holds a searched word. */
export interface Mention {
  path: string;
  line: string;
}

const SCRIPT = /\.(?:[cm]?[jt]sx?|py)$/;
const IMPORT = /^\s*(?:import|from) /;
const SURELY_A_TEST = /\.(?:test|spec)\.|(?:^|\/)(?:__\w+__\/|conftest\.py)/;
const BESIDE_THE_TESTS = /test|mock|fixture|stories|config|bench/i;

/** Whether a line uses a word as part of a path or a module's name, and not in a sentence. */
const namesFile = (line: string, word: string): boolean =>
  IMPORT.test(line) ||
  line.split(/["'`/]/).some((part) => part === word || part.startsWith(`${word}.`));

function imports({ path: user, line }: Mention, path: string): boolean {
  const { dir, name } = posix.parse(path);
  if (path.endsWith(".py")) {
    const parent = posix.dirname(user) === dir ? "" : posix.basename(dir);
    return IMPORT.test(line) && line.includes(`${parent}.${name}`);
  }
  return [...line.matchAll(/["'](\.\.?\/[^"']+?)(?:\.[cm]?[jt]sx?)?["']/g)].some(
    ([, target = ""]) => posix.join(posix.dirname(user), target) === posix.join(dir, name),
  );
}

/** `src/ab-test.js` and `src/spec/parse.js` are the product, if the code around them imports them. */
function isImportedByProduct(path: string, mentions: readonly Mention[]): boolean {
  return mentions.some((mention) => {
    const user = mention.path;
    const home = /^(?:.*\/)?(?:src|lib)\//.exec(user)?.[0] ?? `${posix.dirname(user)}/`;
    const isProduct = isCode(user) && roleByName(user) === "source" && !BESIDE_THE_TESTS.test(user);
    return isProduct && path.startsWith(home) && imports(mention, path);
  });
}

/**
 * Where the name leaves it open, a file that the tests mention and the product does not belongs to
 * the tests. `mentioning` gives the lines that hold a word.
 */
export async function roleOf(
  path: string,
  mentioning: (text: string) => Promise<Mention[]>,
): Promise<FileRole> {
  const named = roleByName(path);
  const { base, name, dir } = posix.parse(path);
  if (named === "test" || named === "support") {
    const isOpen = SCRIPT.test(path) && !SURELY_A_TEST.test(path) && !/^tests?\//.test(path);
    return isOpen && isImportedByProduct(path, await mentioning(name)) ? "source" : named;
  }
  if (MANIFEST.test(path)) return named;
  if (isCode(path) && !SOUNDS_EXPECTED.test(path)) return named;
  // Compiled languages use a neighbour with no path or import.
  const isUsedByPath = !isCode(path) || SCRIPT.test(path);
  // A file is often found by its stem, or by listing its folder.
  const texts = isCode(path) ? [name, posix.basename(dir)] : [base, name, posix.basename(dir)];
  for (const text of texts.filter(Boolean)) {
    const users = (await mentioning(text))
      .filter(({ line }) => text === base || !isUsedByPath || namesFile(line, text))
      .map((mention) => mention.path)
      .filter((user) => user !== path && isCode(user));
    if (named !== "docs" && users.some((user) => roleByName(user) === "source"))
      return text === base || !PROSE.test(path) ? "source" : "docs";
    if (users.some((user) => roleByName(user) !== "source")) return "support";
    if (named === "docs") break;
  }
  return PROSE.test(path) && !isCode(path) ? "docs" : named;
}
