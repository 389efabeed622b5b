import { basename } from "node:path";
import { isAssertion } from "../../core/kinds/repro/derive.ts";
import { nameSome } from "../../core/text/format.ts";
import type { ReproFailure } from "../../schemas/repro.ts";
import type { Hunk } from "../git/diff.ts";
import { isCode, roleByName } from "../git/roles.ts";
import type { Attempt, Checkout } from "./checkout.ts";
import { expectationsOf, expectsLiterals, losesValue } from "./checks.ts";
import { readFailure } from "./results.ts";
import { readEntry, type SharedTests, textsOf } from "./shared-tests.ts";

// When a refactoring changes how parts fit together, a test's mocks and inputs follow it. The new
// test then fails on the old code and the old test on the new, though both expect the same.

interface Failed {
  id: string;
  name: string;
  /** What its checks expect, without their inputs. */
  expected: string;
  failure: ReproFailure;
  /** The code could not even work with what it was given. */
  isMisfit: boolean;
}

function ownTests(buggy: Checkout): SharedTests {
  buggy.workspace.restore();
  const { tests, root } = buggy;
  const files = new Map([...tests.files.keys()].map((path) => [path, readEntry(root, path)]));
  const moved = [...tests.files].flatMap(([path, file]) =>
    !file && roleByName(path) === "test" ? path : [],
  );
  const kept = tests.chosen.filter((path) => files.get(path) !== null);
  return { ...tests, files, chosen: tests.chosen.length > 0 ? [...kept, ...moved] : [] };
}

function failedIn({ report }: Attempt, { layout }: Checkout, tests: SharedTests): Failed[] {
  const expectedBy = expectationsOf([...textsOf(tests).values()]);
  return (report?.tests ?? []).flatMap(({ id, name, failure: reported }) => {
    if (!report || !reported) return [];
    const failure = readFailure(reported, report.format, layout);
    const isMisfit =
      !isAssertion({ id, status: "failed", failure }) || /\bNaN\b/.test(failure.message);
    return { id, name, expected: expectedBy(name), failure, isMisfit };
  });
}

const passedIn = ({ report }: Attempt): Set<string> =>
  new Set(report?.tests.flatMap(({ id, failure }) => (failure ? [] : id)));

const wordsOf = ({ failure }: Failed): string => failure.message.replace(/0x[\da-f]+|:\d+/gi, "");

/** An error has its place in the code, but a NaN is only met in the test. */
const causeOf = ({ failure: { type, message, frames } }: Failed): string =>
  /\bNaN\b/.test(message) ? "NaN" : JSON.stringify([type, frames.at(-1)]);

const codeIn = (texts: ReadonlyMap<string, string>): Map<string, string> =>
  new Map([...texts].filter(([path]) => isCode(path)));

const wordsIn = (texts: Iterable<string>): Set<string> =>
  new Set([...texts].join("\n").match(/[a-z_]\w+/gi));

/** Whether the tests no longer supply something that the changed lines used, and those lose a name too. */
function dropsSupply(was: Iterable<string>, is: Iterable<string>, hunks: readonly Hunk[]): boolean {
  const [given, kept] = [wordsIn(was), wordsIn(is)];
  const removed = [...wordsIn(hunks.flatMap((hunk) => hunk.removed))];
  const added = wordsIn(hunks.flatMap((hunk) => hunk.added));
  return (
    removed.some((word) => given.has(word) && !kept.has(word)) &&
    removed.some((word) => !added.has(word))
  );
}

/** The tests that pass on one revision and fail on the other. `base` is their run on the buggy one. */
async function brokenBy(fixed: Checkout, tests: SharedTests, base: Attempt): Promise<Failed[]> {
  const passed = passedIn(base);
  return failedIn(await fixed.attempt({ tests }), fixed, tests).filter(({ id }) => passed.has(id));
}

/** The new tests, with the input files as they were. */
function withOldData(now: SharedTests, old: SharedTests): SharedTests {
  const data = [...old.files].filter(([path, file]) => file && !isCode(path));
  return { ...now, files: new Map([...now.files, ...data]) };
}

/**
 * The tests that fail in a first run only because their set-up was fitted to the fixed revision.
 * `base` is the buggy revision's run of its own tests.
 */
export async function followers(
  { buggy, fixed }: Record<"buggy" | "fixed", Checkout>,
  { first, base }: Record<"first" | "base", Attempt>,
  hunks: readonly Hunk[],
  warn: (text: string) => void,
): Promise<Set<string>> {
  const tests = ownTests(buggy);
  const [oldTexts, newTexts] = [textsOf(tests), textsOf(buggy.tests)];
  const failed = failedIn(first, buggy, buggy.tests);
  const lines = new Set([...newTexts.values()].flatMap((text) => text.split("\n")));
  const onlyAdds = [...oldTexts].every(
    ([path, text]) =>
      (isCode(path) || newTexts.has(path)) && text.split("\n").every((line) => lines.has(line)),
  );
  if (failed.length === 0 || onlyAdds) return new Set();

  const passed = passedIn(base);
  const broken = await brokenBy(fixed, tests, base);
  // An expected value may lie outside the check, in a table or a golden file.
  const changesData = [...oldTexts.keys()].some(
    (path) => !isCode(path) && roleByName(basename(path)) !== "docs",
  );
  // A new test has no former self, but its input files have.
  if (changesData && failed.some(({ id }) => !broken.some((old) => old.id === id))) {
    const mixed = withOldData(buggy.tests, tests);
    broken.push(...(await brokenBy(fixed, mixed, await buggy.attempt({ tests: mixed }))));
  }
  const names = new Set(first.report?.tests.map(({ name }) => name));
  const formerSelf = (test: Failed): Failed | undefined =>
    broken.find(
      (old) =>
        old.expected === test.expected &&
        (old.name === test.name || (old.expected !== "" && !names.has(old.name))),
    );
  const keepsCodeValues = !losesValue(codeIn(oldTexts), codeIn(newTexts));
  // A test whose file is unchanged is not among the shared texts.
  const expectedInPlace = ({ name, failure: { frames } }: Failed): string =>
    expectationsOf([`${(frames[0] && readEntry(buggy.root, frames[0].path)?.content) ?? ""}`])(
      name,
    );
  const keepsValues = (test: Failed): boolean =>
    keepsCodeValues && (!changesData || expectsLiterals(test.expected || expectedInPlace(test)));
  const isRefitted = (test: Failed): boolean => {
    const old = formerSelf(test);
    if (!old) return false;
    // Each looks for its value in a place that only its own revision has.
    const isReshaped = [old, test].every(({ failure }) => /\bundefined\b/.test(failure.message));
    return test.isMisfit || isReshaped || (keepsValues(test) && wordsOf(old) === wordsOf(test));
  };
  // Set-up that the change makes needless does the old test no harm.
  const expectedBefore = expectationsOf([...oldTexts.values()]);
  const isDropping = dropsSupply(oldTexts.values(), newTexts.values(), hunks);
  const isStripped = (test: Failed): boolean =>
    isDropping &&
    test.isMisfit &&
    passed.has(test.id) &&
    expectedBefore(test.name) === test.expected;
  const sure = failed.filter((test) => isRefitted(test) || isStripped(test));
  // A new test beside them may share their set-up.
  const causes = new Set(sure.filter(({ isMisfit }) => isMisfit).map(causeOf));
  const all = failed.filter(
    (test) => sure.includes(test) || (test.isMisfit && causes.has(causeOf(test))),
  );
  const others = failed.filter((test) => !all.includes(test));
  if (
    others.length > 0 &&
    (sure.length > 0 || others.every((test) => keepsValues(test) && formerSelf(test)))
  )
    warn(
      `With their old set-up and input files, tests fail after the change, and they still expect the same. Check that ${nameSome(others.map(({ id }) => id))} fails for a bug, and not for a new interface.`,
    );
  return new Set(all.map(({ id }) => id));
}
