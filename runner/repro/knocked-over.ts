import { missingNameIn, showsNewName } from "../../core/kinds/repro/new-name.ts";
import { didFail } from "../../core/kinds/repro/runs.ts";
import type { ReproPlan, ReproTest } from "../../schemas/repro.ts";
import type { Attempt, Checkout } from "./checkout.ts";
import { readResults } from "./results.ts";
import type { SharedTests } from "./shared-tests.ts";
import { switchedOff } from "./test-text.ts";

// A test that dies of a missing name skips its clean-up, or the set-up that the next one counts on.
// That next test then fails on the buggy revision alone, though the change fixes nothing.

function without(tests: SharedTests, dying: readonly ReproTest[], first: Attempt): SharedTests {
  const nameOf = (id: string): string =>
    first.report?.tests.find((one) => one.id === id)?.name ?? id;
  const files = [...tests.files].map(([path, file]) => {
    const places = dying.map(({ id, failure }) => ({
      name: nameOf(id),
      line: failure?.frames.find((frame) => frame.path === path)?.line,
    }));
    const isTests = file && tests.chosen.includes(path);
    const content = isTests && Buffer.from(switchedOff(`${file.content}`, places));
    return [path, content ? { ...file, content } : file] as const;
  });
  return { ...tests, files: new Map(files) };
}

/** The failures of a first run that tell the revisions apart only beside a test of a new name, with that name. */
export async function knockedOver(
  { buggy, fixed }: Record<"buggy" | "fixed", Checkout>,
  draft: ReproPlan,
  first: Attempt,
): Promise<Map<string, string>> {
  const failed = first.report?.tests.filter(({ failure }) => failure).map(({ id }) => id) ?? [];
  const { tests: results } = readResults(first, { ...draft, tests: failed }, buggy);
  const dying = results.filter((test) => showsNewName(test, draft));
  const others = results.filter((test) => !dying.includes(test)).map(({ id }) => id);
  const cause = dying[0]?.failure;
  if (!cause || others.length === 0) return new Map();

  const plan = { ...draft, tests: others };
  const tests = without(buggy.tests, dying, first);
  const [before, after] = [await buggy.run(plan, { tests }), await fixed.run(plan, { tests })];
  const name = cause.newName ?? missingNameIn(cause.message) ?? cause.message;
  return new Map(
    [
      ...before.tests.filter(({ status }) => status === "passed"),
      ...after.tests.filter(didFail),
    ].map(({ id }) => [id, name]),
  );
}
