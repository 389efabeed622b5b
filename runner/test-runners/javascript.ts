import { delimiter, join, posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { quote as forShell } from "shell-quote";
import { globSync, isDynamicPattern } from "tinyglobby";
import { CatchproofError } from "../../core/errors.ts";
import type { Adapter, Project } from "./adapter.ts";
import { JAVASCRIPT_RUNNERS, type JavaScriptRunner } from "./javascript-runners.ts";
import { bare, commandsOf, type Manifest, programOf, readManifest } from "./package-scripts.ts";
import { foldAssertions } from "./tap-tests.ts";

/** Options about reports, coverage, retries and stopping early, which we set ourselves. */
const OURS =
  /^(?:--(?:no-)?(?:bail|watch\w*|fail-fast|(?:experimental-test-|check-|collect)?coverage[\w.-]*|typecheck|tap|verbose)|-[bw])(?:=|$)/i;
const OURS_WITH_VALUE =
  /^(?:--(?:reporters?|reporter-options?|test-reporter[\w-]*|outputFile[\w.]*|retry|retries)|-R)(?:=|$)/;
/** Options whose value is a path, though no test. */
const TAKES_PATH =
  /^(?:-[rcix]|--(?:require|import|(?:experimental-)?loader|config|file|ignore|exclude|opts|root(?:Dir)?|dir|project|env-file))$/;
const BUILDS = /^(?:tsc|tsup|rollup|babel|esbuild|unbuild|tshy|swc)$/;
const LINTS = /^(?:eslint|prettier|standard|biome|xo)$/;

const isBuild = (step: string[]): boolean =>
  step.some((word) => BUILDS.test(word.replace(/.*\/\.bin\//, ""))) && !step.includes("--noEmit");

/** The steps that build. A build script with steps of its own is run whole, since each may need the last. */
function buildsAmong(earlier: string[][], manifest: Manifest): string[][] {
  for (const name of ["build", "compile"]) {
    const steps = commandsOf(manifest, name);
    const at = earlier.findIndex((_, from) =>
      isDeepStrictEqual(earlier.slice(from, from + steps.length).map(bare), steps.map(bare)),
    );
    const lints = steps.flat().some((word) => LINTS.test(word));
    if (at < 0 || lints || !steps.some(isBuild) || steps.every(isBuild)) continue;
    const [before, after] = [earlier.slice(0, at), earlier.slice(at + steps.length)];
    const variables = earlier[at]?.slice(0, -(steps[0] as string[]).length) ?? [];
    return [
      ...before.filter(isBuild),
      [...variables, "npm", "run", name],
      ...after.filter(isBuild),
    ];
  }
  return earlier.filter(isBuild);
}

/** The folder of an installed package, which a workspace may keep further up. */
function installed(project: Project, path: string): string | undefined {
  const places = ["", "../", "../../", "../../../"].map((up) => `${up}node_modules/${path}`);
  return places.find((place) => project.has(place));
}

/** Parts a script's arguments into the options to keep and the tests that it names. */
function sortArguments(
  words: string[],
  project: Project,
): { options: string[]; targets: string[] } {
  const kept = words.filter((word, index) => {
    const before = words[index - 1] ?? "";
    const isValue = OURS_WITH_VALUE.test(before) && !before.includes("=");
    return !(isValue || OURS.test(word) || OURS_WITH_VALUE.test(word));
  });
  const isTarget = (word: string, index: number): boolean =>
    !word.startsWith("-") &&
    !TAKES_PATH.test(kept[index - 1] ?? "") &&
    (isDynamicPattern(word) || project.has(word) || project.has(`${word}.js`));
  return {
    options: kept.filter((word, index) => !isTarget(word, index)),
    targets: kept.filter(isTarget),
  };
}

/** What starts the runner: Node with the script's own options, or the installed program. */
function launcher(
  { program }: JavaScriptRunner,
  before: string[],
  word: string,
  project: Project,
): string[] {
  const node = before.findLastIndex((other) => /^(?:node|tsx)$/.test(other));
  if (node >= 0) return [...before.slice(node), word];
  const path = installed(project, `.bin/${program}`);
  if (path) return [path];
  const install = project.has("pnpm-lock.yaml")
    ? "pnpm"
    : project.has("yarn.lock")
      ? "yarn"
      : "npm";
  throw new CatchproofError(
    "no_runner",
    `This project's tests run with ${program}, which is not installed. Run \`${install} install\` first.`,
  );
}

function adapterFor(
  runner: JavaScriptRunner,
  words: string[],
  builds: string[][],
  project: Project,
): Adapter {
  const at = words.findIndex((word) => programOf(word) === runner.program);
  const before = words.slice(0, at);
  const variables = before.filter((word) => /^\w+=/.test(word));
  const start = [
    ...(variables.length > 0 ? ["env", ...variables] : []),
    ...launcher(runner, before, words[at] as string, project),
  ];
  const { options, targets } = sortArguments(words.slice(at + 1), project);
  const manifest = installed(project, `${runner.program}/package.json`);
  const major = manifest ? Number.parseInt(JSON.parse(project.read(manifest)).version, 10) : 0;
  return {
    name: runner.name,
    report: runner.report,
    tidy: runner.program === "tap" ? foldAssertions : undefined,
    command(files, copy) {
      // No shell reads the command, and Node 20 expands no pattern itself.
      const whole = targets.flatMap((target) =>
        runner.program === "--test" && isDynamicPattern(target)
          ? globSync(target, { cwd: copy.path }).sort()
          : target,
      );
      // After a build, the tests that run may not be the files that changed.
      const chosen = files.length > 0 && runner.takesFiles && builds.length === 0 ? files : whole;
      return [...start, ...runner.arguments(options, major), ...chosen];
    },
    build:
      builds.length > 0
        ? ["sh", "-c", builds.map((step) => forShell(step)).join(" && ")]
        : undefined,
    env: withLocalPrograms,
  };
}

export function withLocalPrograms(project: Project, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const folders = ["", "..", "../.."].map((up) => join(project.path, up, "node_modules/.bin"));
  return {
    PATH: [
      ...folders.filter((_, up) => project.has(posix.join("../".repeat(up), "package.json"))),
      env.PATH,
    ].join(delimiter),
  };
}

const runnerIn = (words: string[]): JavaScriptRunner | undefined =>
  JAVASCRIPT_RUNNERS.find(
    ({ program }) =>
      words.some((word) => programOf(word) === program) &&
      (program !== "--test" || words.some((word) => /^(?:node|tsx)$/.test(word))) &&
      bare(words)[0] !== "tsc" &&
      !(program === "vitest" && words.some((word) => /^(?:typecheck|bench)$/.test(word))) &&
      !LINTS.test(bare(words)[0] as string),
  );

const NO_TEST = /^(?:\w*(?:lint|hint)|echo|tee|rm|rimraf|mkdir|cp)$/;
const NAMES_TESTS =
  /^(?!\w+=|\.env|.*\.(?:ya?ml|log)$).*(?<![a-z])(?:tests?|specs?|e2e|cypress)(?![a-z])/;

const runsTests = (words: string[]): boolean =>
  !!runnerIn(words) ||
  (!words.some((word) => [LINTS, BUILDS, NO_TEST].some((kind) => kind.test(word))) &&
    words.some((word) => NAMES_TESTS.test(word)));

function fromScripts(manifest: Manifest, project: Project): Adapter | null {
  const names = Object.keys(manifest.scripts ?? {}).filter((name) =>
    /^(?:test|unit|spec)/.test(name),
  );
  for (const name of ["test", ...names]) {
    const commands = commandsOf(manifest, name);
    for (const [index, words] of commands.entries()) {
      const runner = runnerIn(words);
      if (!runner) continue;
      const builds = buildsAmong(commands.slice(0, index), manifest);
      const others = commands.filter((step) => step !== words && runsTests(step));
      return {
        ...adapterFor(runner, words, builds, project),
        skippedSteps: others.map((step) => step.join(" ")),
      };
    }
  }
  return null;
}

/** The runner that the test script leads to, without the linters around it, or else one that is installed. */
export function javaScript(project: Project): Adapter | null {
  const manifest = readManifest(project);
  if (!manifest) return null;
  const scripted = fromScripts(manifest, project);
  if (scripted) return scripted;
  const packages = { ...manifest.dependencies, ...manifest.devDependencies };
  const runner = JAVASCRIPT_RUNNERS.find(({ program }) => program in packages);
  return runner ? adapterFor(runner, [runner.program], [], project) : null;
}

export function nodeTest(project: Project): Adapter {
  const words = ["node", "--test"];
  return adapterFor(runnerIn(words) as JavaScriptRunner, words, [], project);
}

const COVERAGE = /^(?:c8|nyc)$/;

/** A script's steps less its linters and coverage, if it has some and is only a chain of commands. */
function withoutOtherChecks(manifest: Manifest): string | undefined {
  const steps = commandsOf(manifest, "test");
  const kept = steps
    .filter((words) => !words.slice(0, 2).some((word) => LINTS.test(word)))
    .map((words) => {
      const start = words.findIndex((word) => /^(?:node|tsx|sh|bash|uvu)$/.test(word));
      return COVERAGE.test(words[0] as string) && start > 0 ? words.slice(start) : words;
    });
  const isChain = Object.entries(manifest.scripts ?? {}).every(
    ([name, line]) => !/test|lint/.test(name) || !/[|;<>$*?=]/.test(line.replace(/--[\w-]+=/g, "")),
  );
  if (!isChain || kept.length === 0 || isDeepStrictEqual(kept, steps)) return undefined;
  return kept.map((words) => forShell(words)).join(" && ");
}

/** A test script that leads to no runner we know. */
export function npmScript(project: Project): Adapter | null {
  const manifest = readManifest(project);
  const script = manifest?.scripts?.test;
  if (!script || script.includes("no test specified")) return null;
  const line = withoutOtherChecks(manifest);
  const command = line ? ["sh", "-c", line] : ["npm", "test"];
  return { name: "npm test", report: null, command: () => command, env: withLocalPrograms };
}
