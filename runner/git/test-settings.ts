const OF_RUNNERS = /^(?:jest|mocha|ava|tap)$/;
const NOT_OF_PRODUCT =
  /^(?:c8|nyc|scripts|devDependencies|version|description|keywords|author|contributors|license|repository|homepage|bugs|funding)$/;
const OF_TESTS =
  /^\[+(?:tool[.:])?(?:pytest|coverage|tox|dependency-groups|dev-dependencies|profile\.test)\b/;
const OF_MAVEN_TESTS =
  /^<(?:argLine>|plugin>.*(?:surefire|failsafe|jacoco)|dependency>.*<scope>\s*test)/s;

export const mayHoldTestSettings = (path: string): boolean =>
  /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.cfg|Cargo\.toml|pom\.xml)$/.test(path);

/** Each is a text to compare with that of another revision. */
interface Manifest {
  product: string;
  /** How the tests are run. A change here fixes nothing. */
  tests: string;
}

function split(parts: readonly string[], ofTests: RegExp): Manifest {
  const those = (wanted: boolean): string =>
    parts
      .filter((part) => ofTests.test(part) === wanted)
      .map((part) => part.trim())
      .join("");
  return { product: those(false), tests: those(true) };
}

function splitPackage(text: string): Manifest {
  const { scripts = {}, ...rest } = JSON.parse(text);
  const members = Object.entries(rest).filter(([key]) => !NOT_OF_PRODUCT.test(key));
  // A build step is the product's, though a test script is not.
  const built = Object.entries(scripts).filter(([key]) => /build|^prepare/.test(key));
  return {
    product: JSON.stringify([members.filter(([key]) => !OF_RUNNERS.test(key)), built]),
    tests: JSON.stringify(members.filter(([key]) => OF_RUNNERS.test(key))),
  };
}

export function splitManifest(path: string, text: string): Manifest {
  if (path.endsWith(".xml")) {
    const parts = text.match(/<!--.*?-->|<(plugin|dependency|argLine)>.*?<\/\1>|<?[^<]*/gs) ?? [];
    return split(
      parts.filter((part) => !part.startsWith("<!--")),
      OF_MAVEN_TESTS,
    );
  }
  if (!path.endsWith(".json"))
    return split(text.replace(/^\s*#.*$/gm, "").split(/^(?=\[)/m), OF_TESTS);
  try {
    return splitPackage(text);
  } catch {
    return { product: text, tests: "" };
  }
}
