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
  /(?:^|\/)(?:test[-_]?(?:[dD]ata|[fF]ixtures|[uU]tils?|[hH]elpers?|[sS]upport)|__(?:snapshots|fixtures|mocks)__|tap-snapshots)\/|^(?:config\/)?\.?(?:jest|vitest)\/[^/]*$/;
const GO_MOCK = /(?:^|\/)(?:(?:mock|fake)_\w+|\w+_(?:mock|fake)s?|mocks?)\.go$/;
const SUPPORT_NAME = anyOf(
  /\.(?:snap|golden|ambr|expected|approved\.\w+|snapshot)$/,
  /(?:^|\/)(?:conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|\.mocharc\.\w+|\.taprc|\.env\.(?:test[\w.]*|ci|e2e))$/,
  /(?:^|\/)(?:(?:vite(?:st)?|jest|ava)\.(?:config|setup|workspace)|setup[-_.]?[tT]ests?|tests?[-_.]?[sS]etup)\.\w+$/,
  /(?:^|\/)(?:(?:vitest|jest|mocha|playwright)[._-][\w.-]*(?:[cC]onf(?:ig)?|[sS]etup|[tT]eardown|env\w*|preset|polyfills?|(?<=\.)(?:shared|base|common))|global[-_.]?(?:[sS]etup|[tT]eardown))\b[\w.-]*\.(?:[cm]?[jt]s|json)$/,
  /^(?!\.github\/)(?:.*[/._-])?test(?:ing)?\.(?:json5?|ya?ml|toml|ini|env|properties|conf)$/,
  GO_MOCK,
  /(?:^|\/)test[-_.]?(?:[uU]tils?|[hH]elpers?|[sS]upport|[dD]ata)\.(?:[cm]?[jt]sx?|go|rs)$|(?:^|\/)testutils?\.py$/,
);
const TEST_NAME = anyOf(
  /(?:[._-]test|\.(?:spec|test-d)|_spec)\.\w+$/,
  /(?:^|\/)(?:test_[^/]*\.py|test-[^/]*\.[cm]?[jt]s|tests?\.\w+)$/,
  /(?:Tests?|TestCase|[a-z]IT)\.(?:java|kt|scala|groovy|cs|swift|php)$/,
  /(?:^|\/)Test[A-Z]\w*\.(?:java|kt)$/,
);
const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|specs?|e2e)\//;
/** A web framework makes an address of each folder here, whatever its name. */
const ROUTE =
  /(?:^|\/)(?:(?:app|routes)\/.*\/\+?(?:route|page|layout|server)(?:\.server)?|pages\/[^.]*)\.[jt]sx?$/;
const HELPER =
  /(?:^|\/)(?:_(?!_tests__)[^/]*|(?:helpers?|support|fixtures?|common|setup)(?:\.\w+)?)(?:\/|$)/;
/** In these languages a test has a test's name, and its neighbours are helpers. */
const NAMES_ITS_TESTS = /\.(?:pyi?|java|kt)$/;
const ALWAYS_DOCS =
  /(?:^|\/)(?:readme|change(?:log|s)|history|news|licen[cs]e|contributing|authors)(?:\.(?:md|markdown|rst|txt))?$|^\.(?:github|changeset)\//i;
const PROSE = /\.(?:md|mdx|markdown|rst|adoc)$|^docs?\//;
/** Code that may hold nothing but expected values, or helpers. */
const SOUNDS_EXPECTED =
  /(?:^|[/._-])(?:expect(?:ed|ations?)|goldens?|snapshots?|fixtures?|baselines?|mocks?|stubs?|fakes?|cases|vectors|samples?|dumm(?:y|ies)|factor(?:y|ies)|render[-_]?[wW]ith|test(?:ing|s)?|spec(?=[._-]?[hH]elper))(?:[/._-]|(?=[A-Z]))|(?<!la|con|at|pro)test\/\w+\.go$|\.data\.|__data__/;

const soundsExpected = (path: string): boolean =>
  SOUNDS_EXPECTED.test(path.replace(/(?<![a-z])[A-Z]+/g, (capitals) => capitals.toLowerCase()));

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
  if (TEST_NAME.test(path) && !/(?:^|\/)pages\/api\/[^.]*\.\w+$/.test(path)) return "test";
  const route = ROUTE.exec(path);
  if (!folder || (route && route.index < folder.index)) return "source";
  // Cargo has no other name for a folder of tests.
  if (path.endsWith(".rs") && !folder[0].includes("test")) return "source";
  const below = path.slice(folder.index + folder[0].length);
  return HELPER.test(below) || NAMES_ITS_TESTS.test(path) ? "support" : "test";
}

const SURELY_A_TEST = /\.(?:test|spec|test-d)\.|(?:^|\/)(?:__\w+__\/|conftest\.py)/;
const HOLDS_TESTS =
  /(?<![.\w])(?:test|it|describe|suite) ?[.(]|["'](?:node:)?(?:test|assert|tape?|ava|vitest|chai)\b|def test|unittest|@Test|test\]/;

/** Whether only its name, such as `hit_test.rs`, says that a file is a test. */
export const isOnlyNamedAsTest = (path: string): boolean =>
  roleByName(path) === "test" &&
  !TEST_FOLDER.test(path) &&
  !SURELY_A_TEST.test(path) &&
  !path.endsWith(".go");

/** A product may be about tests, such as exams. Maven's `src/test` is no such folder. */
const DEEP_TEST_FOLDER =
  /(?:^|\/)(?:src|lib)\/(?:.*\/)?e2e\/|(?<!(?:^|\/)src)\/tests?\/|(?:^|\/)src\/tests\//;

/** Whether a file that was taken for the tests' own could be the product's code. */
export function mayBeProduct(path: string, read: () => string): boolean {
  // Go's files need no import to use each other.
  if (GO_MOCK.test(path)) return !/^type \w*(?:mock|fake|stub)/im.test(read());
  // A product may have specifications of its own.
  const isSpec = /\.spec\.\w+$/.test(path) && isCode(path) && !TEST_FOLDER.test(path);
  if (isSpec || isOnlyNamedAsTest(path)) return !HOLDS_TESTS.test(read());
  if (DEEP_TEST_FOLDER.test(path) && !TEST_NAME.test(path) && !SURELY_A_TEST.test(path))
    return isCode(path) && !HOLDS_TESTS.test(read());
  const isDoubtful = /(?:^|\/)(?:specs?\/|vite\.config)/.test(path) && !TEST_NAME.test(path);
  return isCode(path) && (isDoubtful || roleByName(path) === "source");
}

/** Such names are nearly always those of what is for tests. */
const SURELY_A_HELPER =
  /(?:^|[/._-])(?:expected|goldens?|fixtures?|mocks?|stubs?|fakes?|dumm|cases|factories|test(?!ing))|\.(?:data|factory|samples?)\.|__data__|spec[._-]?helper|render[-_]?with|test\/\w+\.go$/i;
const USES_TEST_TOOLS =
  /^\s*(?:import|from) (?:pytest|unittest|mock|factory|faker|hypothesis)\b|["'](?:(?:node:)?(?:test|assert)|testing|vitest|chai|sinon|msw|@(?:testing-library|jest|faker-js)\/[\w-]+)["']|\bjest\.\w+\(/m;

/**
 * Whether code that only tests use, and that sounds like a helper, may as well be a library's own
 * module, such as `vectors.py`. It is then better mutated than passed over.
 */
export const mayBePublic = (path: string, read: () => string): boolean =>
  roleByName(path) === "source" &&
  /\.(?:[cm]?[jt]sx?|py|go|java)$/.test(path) &&
  !SURELY_A_HELPER.test(path) &&
  !USES_TEST_TOOLS.test(read());

/** Tools read these by themselves, so no code has to name them. */
const MANIFEST =
  /(?:^|\/)(?:package(?:-lock)?\.json|[tj]sconfig[^/]*|pyproject\.toml|setup\.cfg|go\.(?:mod|sum)|Cargo\.\w+|pom\.xml|[^/]*\.gradle|\.(?!env\.|(?:git)?keep$)[^/]*)$/;

/** A user or a tool runs these, so only tests may name them. */
const RUN_BY_ITSELF = /(?:^|\/)(?:bin\/[^./]+|migrations?\/[^/]+\.sql)$/;

/** A line of some file that holds a searched word. */
export interface Mention {
  path: string;
  line: string;
}

const SCRIPT = /\.(?:[cm]?[jt]sx?|py)$/;
const IMPORT = /^\s*(?:import|from) /;
const BESIDE_THE_TESTS = /test|mock|fixture|stories|config|bench/i;

const MOCKS = /(?:^|\/)(?:mocks?|fakes?|stubs?|fixtures?)\//;
const TOOL = /(?:^|\/)(?:scripts?|tools|hack|xtask)\//;
const EXAMPLE = /(?:^|\/)(?:examples?|demos?)\//;
const WALKS = /recursive|rglob|walk|\*\*/i;
const NAMES_CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|java)["'`]/;
const WRITES = /write|dump|["']w[bt]?["']/i;

/** Whether a line uses a word as part of a path or a module's name, and not in a sentence. */
const namesFile = (line: string, word: string): boolean =>
  IMPORT.test(line) ||
  line.split(/["'`/]/).some((part) => part === word || part.startsWith(`${word}.`));

/** What opens a comment or a docstring. An address's `//` and Go's `//go:embed` do not. */
const REMARK = /(?:^|\s)(?:\/\/(?!go:)|#+\s|\/\*)|^\s*(?:\*\s|"""|''')/;

/** Whether a line has a word in its code, and not only in a comment or in a docstring's prose. */
function isInCode({ path, line }: Mention, word: string): boolean {
  const before = line.slice(0, line.indexOf(word));
  const isProse = /^\s*(?:[\w,]+ ){3,}[\w./-]*$/.test(before) && !path.endsWith(".sh");
  return !REMARK.test(before) && (!isProse || IMPORT.test(line));
}

function imports({ path: user, line }: Mention, path: string): boolean {
  const { dir, name } = posix.parse(path);
  if (path.endsWith(".py")) {
    // One line of an import in brackets, which does not show the module that it is from.
    if (/^\s+\w+,?\s*$/.test(line)) return TEST_NAME.test(path);
    const isSibling = posix.dirname(user) === dir;
    const [, from = ""] = /^\s*from (\S+) import/.exec(line) ?? [];
    // `from app import name` names the same module as `import app.name`.
    const isFromFolder =
      from.split(".").at(-1) === posix.basename(dir) || (isSibling && /^\.?$/.test(from));
    const dotted = `${isSibling ? "" : posix.basename(dir)}.${name}`;
    return (
      IMPORT.test(line) && (line.includes(dotted) || isFromFolder || (isSibling && from === name))
    );
  }
  if (path.endsWith(".go"))
    return user.endsWith(".go") && line.includes(`/${dir.split("/").slice(-2).join("/")}"`);
  const targets = name === "index" ? [dir, posix.join(dir, name)] : [posix.join(dir, name)];
  const named = line.matchAll(/["'](\.\.?\/|[@~#]\/?|\$lib\/)([^"']+?)(?:\.[cm]?[jt]sx?)?["']/g);
  return [...named].some(([, start = "", rest = ""]) =>
    start.startsWith(".")
      ? targets.includes(posix.join(posix.dirname(user), start, rest))
      : targets.some((target) => `/${target}`.endsWith(`/${rest}`)),
  );
}

const isProductCode = (path: string): boolean =>
  isCode(path) && roleByName(path) === "source" && !BESIDE_THE_TESTS.test(path);

/** `src/ab-test.js` and `src/spec/parse.js` are the product, if the code around them imports them. */
function isImportedByProduct(path: string, mentions: readonly Mention[]): boolean {
  return mentions.some((mention) => {
    const user = mention.path;
    const home = /^(?:.*\/)?(?:src|lib)\//.exec(user)?.[0] ?? `${posix.dirname(user)}/`;
    const isNear = path.endsWith(".go") || home === "./" || path.startsWith(home);
    return isProductCode(user) && isNear && imports(mention, path);
  });
}

type Mentioning = (text: string) => Promise<Mention[]>;

/** A sample project's files have the names that the product looks for, so its folder must tell. */
async function isInSample(path: string, mentioning: Mentioning): Promise<boolean> {
  for (const folder of path.split("/").slice(0, -1)) {
    if (!/^(?:fixtures?|(?:s|ex)amples?|demos?|cases|mocks?|goldens?)$/.test(folder)) continue;
    const uses = (await mentioning(folder)).filter(
      (use) => isCode(use.path) && namesFile(use.line, folder) && isInCode(use, folder),
    );
    const isOwn = ({ path: user }: Mention): boolean => roleByName(user) === "source";
    const isBeside = (await mentioning(posix.basename(path))).some(
      (use) => isProductCode(use.path) && posix.dirname(use.path) === posix.dirname(path),
    );
    if (uses.length > 0 && !uses.some(isOwn) && !isBeside) return true;
  }
  return false;
}

/**
 * Where the name leaves it open, a file that the tests mention and the product does not belongs to
 * the tests. `mentioning` gives the lines that hold a word.
 */
export async function roleOf(path: string, mentioning: Mentioning): Promise<FileRole> {
  const named = roleByName(path);
  const { base, name, dir } = posix.parse(path);
  if (named === "test" || named === "support") {
    // Such a folder may hold the product's specification, such as a schema that it loads.
    if (!isCode(path) && /(?:^|\/)specs?\//.test(path) && !HELPER.test(path))
      return (await mentioning(base)).some((use) => isProductCode(use.path) && isInCode(use, base))
        ? "source"
        : named;
    const isPackage = path.endsWith(".go") && named === "support";
    if (!(SCRIPT.test(path) || isPackage) || SURELY_A_TEST.test(path) || /^tests?\//.test(path))
      return named;
    const word = isPackage || name === "index" ? posix.basename(dir) : name;
    return isImportedByProduct(path, await mentioning(word)) ? "source" : named;
  }
  if (!isCode(path) && (await isInSample(path, mentioning))) return "support";
  if (MANIFEST.test(path) || RUN_BY_ITSELF.test(path)) return named;
  // The product may well read the inputs that lie beside it.
  if (!isCode(path) && /[._-](?:expected|golden)\./.test(base))
    return (await mentioning(base)).some((use) => isProductCode(use.path)) ? named : "support";
  if (isCode(path) && !soundsExpected(path)) return named;
  // Compiled languages use a neighbour with no path or import.
  const isUsedByPath = !isCode(path) || SCRIPT.test(path);
  // A file is often found by its stem, or by listing its folder or one above it.
  const texts = isCode(path) ? [name, posix.basename(dir)] : [base, name, posix.basename(dir)];
  const above = isCode(path) ? [] : dir.split("/").slice(0, -1).reverse();
  const walked = (text: string, line: string): boolean =>
    texts.includes(text) ||
    (!IMPORT.test(line) &&
      ((WALKS.test(line) && !NAMES_CODE.test(line)) ||
        EXAMPLE.test(`${text}/`) ||
        soundsExpected(`${text}/`)));
  for (const text of [...texts, ...above].filter((text) => !/^(?:src|lib|)$/.test(text))) {
    const uses = (await mentioning(text))
      .filter(({ line }) => text === base || !isUsedByPath || namesFile(line, text))
      .filter((use) => roleByName(use.path) === "source" || walked(text, use.line))
      .filter((use) => use.path !== path && isCode(use.path))
      .filter((use) => roleByName(use.path) !== "source" || isInCode(use, text));
    const byProduct = uses.filter(
      (use) => roleByName(use.path) === "source" && !(isCode(path) && MOCKS.test(use.path)),
    );
    const isTested = uses.length > byProduct.length;
    // What makes a golden file anew names it too.
    const isOnlyMade = byProduct.every(
      (use) =>
        TOOL.test(use.path) || WRITES.test(use.line) || (!isCode(path) && EXAMPLE.test(use.path)),
    );
    if (isTested && (named === "docs" || isOnlyMade)) return "support";
    if (named !== "docs" && byProduct.length > 0)
      return text === base || !PROSE.test(path) ? "source" : "docs";
    if (named === "docs") break;
  }
  return PROSE.test(path) && !isCode(path) ? "docs" : named;
}
