import { isAssertion } from "../../core/kinds/repro/derive.ts";
import type { ReproPlan, ReproTest, SuiteTest } from "../../schemas/repro.ts";
import { isCode } from "../git/roles.ts";
import type { Attempt, Checkout } from "./checkout.ts";
import { readResults } from "./results.ts";
import { readEntry, type SharedTests, textsOf } from "./shared-tests.ts";
import { checksOf } from "./test-text.ts";

// When a refactoring changes how parts fit together, a test's mocks and set-up follow it. The new
// test then fails on the old code and the old test on the new, though both expect the same.

function ownTests(buggy: Checkout): SharedTests {
  buggy.workspace.restore();
  const { tests, root } = buggy;
  const files = new Map([...tests.files.keys()].map((path) => [path, readEntry(root, path)]));
  return { ...tests, files, chosen: tests.chosen.filter((path) => files.get(path) !== null) };
}

const wordsOf = ({ failure }: ReproTest): string | undefined =>
  failure?.message.replace(/0x[\da-f]+|:\d+/gi, "");

/** The tests that fail in a first run only because their set-up was fitted to the fixed revision. */
export async function followers(
  { buggy, fixed }: Record<"buggy" | "fixed", Checkout>,
  draft: ReproPlan,
  first: Attempt,
  suite: readonly SuiteTest[],
): Promise<Set<string>> {
  const tests = ownTests(buggy);
  const [oldTexts, newTexts] = [textsOf(tests), textsOf(buggy.tests)];
  const [oldChecks, newChecks] = [
    checksOf([...oldTexts.values()]),
    checksOf([...newTexts.values()]),
  ];
  const passed = new Set(suite.filter(({ base }) => base === "passed").map(({ id }) => id));
  const suspects = (first.report?.tests ?? []).flatMap(({ id, name, failure }) =>
    failure && passed.has(id) && oldChecks(name) === newChecks(name) ? id : [],
  );
  if (suspects.length === 0) return new Set();

  const plan = { ...draft, tests: suspects };
  const crossed = new Map((await fixed.run(plan, { tests })).tests.map((one) => [one.id, one]));
  // A failed comparison with a golden file may say nothing of what differs.
  const editsOnlyCode = [...newTexts.keys()].every(isCode);
  const follows = (test: ReproTest): boolean => {
    const old = crossed.get(test.id);
    if (!old?.failure) return false;
    // An expected value that lies outside the check shows in the words of the two failures.
    return !isAssertion(test) || (editsOnlyCode && wordsOf(old) === wordsOf(test));
  };
  return new Set(
    readResults(first, plan, buggy)
      .tests.filter(follows)
      .map(({ id }) => id),
  );
}
