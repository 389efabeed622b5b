import { nameSome } from "../../core/text/format.ts";
import type { SuiteTest, TestState } from "../../schemas/repro.ts";
import { firstLine } from "../formats/test-reports/failure-kind.ts";
import type { TestResult } from "../formats/test-reports/test-report.ts";
import { roleByName } from "../git/roles.ts";
import type { Attempt, Checkout } from "./checkout.ts";
import { NO_TESTS, readEntry, type SharedTests, textsOf } from "./shared-tests.ts";
import { definitionsOf, hiddenTests } from "./test-text.ts";

/** The whole suite, once as the buggy revision had it and once on the fixed one. */
export interface SuiteRuns {
  base: Attempt;
  after: Attempt;
  /** The changed test files, before and after. */
  texts: [old: string[], now: string[]];
  /** New test files that the base was given, since its command ran nothing without them. */
  lent: string[];
  /** The test files that the change leaves as they were. */
  untouched: string[];
  /** Whether a test of this name stands in the fixed revision just as it did. */
  isKept(name: string): boolean;
}

/** A suite that takes longer is not worth the wait, and only the changed files are compared. */
const WHOLE_SUITE_SECONDS = 120;
const MOST_ROWS = 2000;

function stateOf({ status, todo }: TestResult): TestState {
  if (todo || status === "skipped") return "skipped";
  return status === "passed" ? status : "failed";
}

const statesIn = ({ report }: Attempt): Map<string, TestState> =>
  new Map(
    report?.tests
      .filter(({ failure }) => failure?.kind !== "load")
      .map((test) => [test.id, stateOf(test)]),
  );

/** How each test failed, less the paths and addresses that differ from run to run. */
const failuresIn = ({ report }: Attempt): Map<string, string> =>
  new Map(
    report?.tests.map(({ id, failure }) => [
      id,
      firstLine(failure?.message ?? "").replace(/\/\S+|0x[\da-f]+/gi, ""),
    ]),
  );

/** Signs that a run stopped short of some tests. */
const troubleIn = ({ report }: Attempt): number =>
  report ? report.setupErrors.length + report.incomplete.length : Infinity;

function newlyFailing(base: Attempt, after: Attempt): string[] {
  const before = statesIn(base);
  return [...statesIn(after)].flatMap(([id, state]) =>
    state === "failed" && before.get(id) === "passed" ? id : [],
  );
}

/** One test may hold many cases, of which a report shows only the first that fails. */
function failingOtherwise(base: Attempt, after: Attempt): string[] {
  const [was, is] = [failuresIn(base), failuresIn(after)];
  return [...is].flatMap(([id, words]) =>
    words && was.get(id) && was.get(id) !== words ? id : [],
  );
}

/** A name alone may be a row of some table. */
const DEFINES_TEST =
  /^(?:(?:test|it)(?:\.\w+)*\(|(?:(?:async|public|pub) )?(?:def|func|fn|void) )/m;

function keptTestFinder(
  { workspace }: Checkout,
  untouched: readonly string[],
  texts: SuiteRuns["texts"],
): SuiteRuns["isKept"] {
  const [oldText, newText] = texts.map(definitionsOf);
  let otherText: typeof oldText;
  return (name) => {
    if (oldText?.(name) !== newText?.(name)) return false;
    otherText ??= definitionsOf(untouched.map((path) => `${workspace.original(path)}`));
    return DEFINES_TEST.test(`${newText?.(name)}\n${otherText(name)}`);
  };
}

export async function runSuite(
  { buggy, fixed }: Record<"buggy" | "fixed", Checkout>,
  tests: SharedTests,
  timeoutSeconds: number,
  warn: (text: string) => void,
): Promise<SuiteRuns> {
  buggy.workspace.restore();
  const old = (path: string): string | undefined => readEntry(buggy.root, path)?.content.toString();
  const paths = [...tests.files.keys(), ...tests.inline.keys()];
  const texts: SuiteRuns["texts"] = [
    paths.flatMap((path) => old(path) ?? []),
    [...textsOf(tests).values()],
  ];
  const added = new Map([...tests.files].filter(([path]) => old(path) === undefined));

  const untouched = fixed.workspace.sources.filter(
    (path) => roleByName(path) === "test" && !tests.files.has(path),
  );
  const isKept = keptTestFinder(fixed, untouched, texts);

  let chosen: readonly string[] = [];
  let base = await buggy.attempt({
    tests: NO_TESTS,
    timeoutSeconds: Math.min(timeoutSeconds, WHOLE_SUITE_SECONDS),
  });
  if (base.outcome.kind === "timeout") {
    warn("The whole suite is slow, so only the changed test files are compared for lost tests.");
    chosen = tests.chosen;
  }
  // A command that names a new file runs nothing without it.
  const lent = chosen.length > 0 || statesIn(base).size === 0 ? [...added.keys()] : [];
  if (chosen.length + lent.length > 0)
    base = await buggy.attempt({ tests: { ...NO_TESTS, files: added, chosen } });
  const runFixed = (): Promise<Attempt> => fixed.attempt({ tests: { ...tests, chosen } });
  const first = await runFixed();
  const otherwise = failingOtherwise(base, first);
  if (otherwise.length > 0)
    warn(
      `${nameSome(otherwise)} failed before the change too, but in another way. Check that the old failure does not hide a new one.`,
    );
  const failed = newlyFailing(base, first);
  if (failed.length === 0) return { base, after: first, texts, lent, untouched, isKept };
  // One unlucky run of some flaky test need not be the change's doing, but a second is.
  let after = await runFixed();
  if (newlyFailing(base, after).length === 0) after = await runFixed();
  if (newlyFailing(base, after).length === 0)
    warn(
      `${nameSome(failed)} passed before the change, and failed in one of three runs with it. Check that the change did not make it flaky.`,
    );
  return { base, after, texts, lent, untouched, isKept };
}

const FOCUS = /(?<![.\w])(?:(?:it|test|describe|suite|context)\.only[.(]|f(?:it|describe)\(["'`])/g;

/**
 * Tells whether a test that no longer runs is still there. A row of a table has no title of its own
 * to look for.
 */
function stillThereFinder({
  base,
  after,
  texts,
  untouched,
  isKept,
}: SuiteRuns): (id: string) => boolean {
  const [wasFocused = 0, isFocused = 0] = texts.map(
    (some) => some.join("\n").match(FOCUS)?.length ?? 0,
  );
  const tableOf = (name: string): string => name.replace(/(?<=\w)\[.*\]$/s, "");
  const tables = new Set(after.report?.tests.map(({ name }) => tableOf(name)));
  const files = new Set(after.report?.tests.map(({ file }) => file));
  const tests = new Map(base.report?.tests.map((test) => [test.id, test]));
  return (id) => {
    const { name = "", file } = tests.get(id) ?? {};
    return (
      isFocused > wasFocused ||
      isKept(name) ||
      (!tables.has(tableOf(name)) && isKept(tableOf(name))) ||
      (!!file && !files.has(file) && untouched.some((path) => `/${path}`.endsWith(`/${file}`)))
    );
  };
}

/** A row for each test that the change added, edited, lost or made a difference to. */
export function compareSuite(runs: SuiteRuns, first: Attempt): SuiteTest[] {
  const { base, after, texts, lent } = runs;
  const [was, before, now] = [statesIn(base), statesIn(first), statesIn(after)];
  const names = new Map(
    [base, after].flatMap(
      ({ report }) => report?.tests.map(({ id, name }) => [id, name] as const) ?? [],
    ),
  );
  const [oldText, newText] = texts.map(definitionsOf);
  const bodyOf = (name: string, textOf = oldText): string => textOf?.(name).split(name)[1] ?? "";
  // A test keeps its name when its file or suite is renamed, though pytest numbers its rows anew
  // and AVA puts the file before it once there are two.
  const keyOf = (id: string): string =>
    (names.get(id) ?? "")
      .replace(/^.* › /, "")
      .replace(/\[.*\]$/, (row) => row.replace(/(?<=[a-z_])\d+/gi, ""));
  const gone = new Map<string, string[]>();
  for (const id of was.keys())
    if (!now.has(id)) gone.set(keyOf(id), [...(gone.get(keyOf(id)) ?? []), id]);
  // One that is switched off often gets a new title, which says why.
  const formerKey = (name: string): string | undefined =>
    [...gone.keys()].find(
      (old) => name.includes(old) || (bodyOf(old) && bodyOf(old) === bodyOf(name, newText)),
    );
  for (const [id, state] of now) {
    if (was.has(id)) continue;
    const key = gone.has(keyOf(id)) || state !== "skipped" ? keyOf(id) : formerKey(keyOf(id));
    const oldId = gone.get(key ?? "")?.shift();
    if (oldId === undefined) continue;
    was.set(id, was.get(oldId) as TestState);
    was.delete(oldId);
  }
  // AVA reports a test that is marked as failing as a pass, until it succeeds.
  const marked = first.report?.tests.filter(({ todo, failure }) => todo && failure) ?? [];
  for (const [id, state] of now)
    if (state === "passed" && marked.some((test) => id === test.id || id.endsWith(` › ${test.id}`)))
      now.set(id, "skipped");
  // Rust's mark for a failing test is satisfied by the test's own assertion.
  const [panicked = [], panics = []] = texts.map(
    (some): string[] => some.join("\n").match(/(?<=#\[should_panic\][^{]{0,200}\bfn )\w+/g) ?? [],
  );
  for (const [id, name] of names) {
    const own = name.replace(/.*::/, "");
    const isMarked = panics.includes(own) && !panicked.includes(own) && now.get(id) === "passed";
    if (isMarked && oldText?.(own) === newText?.(own) && oldText?.(own).includes("assert"))
      now.set(id, "skipped");
  }
  // A test that is still there was not removed: a crash or a focus on others kept it from running.
  const isStillThere = stillThereFinder(runs);
  const unreported = (id: string): TestState =>
    troubleIn(after) > troubleIn(base) ? "failed" : isStillThere(id) ? "skipped" : "missing";
  // Other files may hold a test of the same name. The first run had only the changed ones.
  const mayBeEdited = (id: string): boolean => before.has(id) || troubleIn(first) > 0;
  // Its cases or helpers may lie elsewhere in the file, and then only its failure shows the edit.
  const [oldFailures, newFailures] = [failuresIn(base), failuresIn(after)];
  const files = new Map(after.report?.tests.map(({ id, file }) => [id, file]));
  const mayBeLent = (id: string): boolean =>
    lent.some((path) => path.endsWith(files.get(id) ?? ""));
  const failsAnew = (id: string): boolean =>
    was.get(id) === "failed" &&
    now.get(id) === "failed" &&
    (mayBeLent(id) || (oldFailures.has(id) && oldFailures.get(id) !== newFailures.get(id)));

  const rows = [...new Set([...was.keys(), ...now.keys()])].map((id): SuiteTest => {
    const name = names.get(id) as string;
    // The base ran it only because it was lent.
    const isNew = now.get(id) === "passed" && mayBeLent(id) && !!files.get(id) && !oldText?.(name);
    const isEdited = oldText?.(name) !== newText?.(name) || failsAnew(id);
    return {
      id,
      base: isNew ? "missing" : (was.get(id) ?? "missing"),
      before: before.get(id) ?? "missing",
      after: now.get(id) ?? unreported(id),
      ...(mayBeEdited(id) && isEdited && { edited: true }),
    };
  });
  const known = new Set(base.report?.setupErrors.map(({ where }) => where));
  for (const { where: id } of after.report?.setupErrors ?? [])
    if (!known.has(id) && !now.has(id))
      rows.push({ id, base: "missing", before: "missing", after: "failed" });
  const [wereHidden = [], hidden = []] = texts.map((some) => some.flatMap(hiddenTests));
  for (const name of new Set(hidden.filter((one) => !wereHidden.includes(one)))) {
    const id = `${name}, under a later test of that name`;
    if (oldText?.(name.replace(/.*\./, "")))
      rows.push({ id, base: "passed", before: "skipped", after: "skipped" });
  }
  const isQuiet = (row: SuiteTest): boolean =>
    !row.edited && row.base === row.after && row.after !== "failed" && row.before !== "failed";
  const isLoss = (row: SuiteTest): number => Number(row.after !== "passed");
  return rows
    .filter((row) => !isQuiet(row))
    .sort((a, b) => isLoss(b) - isLoss(a))
    .slice(0, MOST_ROWS);
}
