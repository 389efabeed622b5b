import { showsNewName } from "../../core/kinds/repro/new-name.ts";
import { didFail } from "../../core/kinds/repro/runs.ts";
import type { ReproPlan, ReproTest } from "../../schemas/repro.ts";
import { isCode } from "../git/roles.ts";
import type { Attempt, Checkout } from "./checkout.ts";
import { codeBefore, readResults } from "./results.ts";
import type { SharedTests } from "./shared-tests.ts";

// A framework may swallow the error of a missing name, and a missing getter raises none. So the
// name is misspelt in the tests: one that the buggy revision really lacks fails there just as before.

const MARK = "_misspelt";
/** Each takes two runs. */
const MOST_NAMES = 5;
const STRING_OR_WORD = /(["'`])(?:\\.|(?!\1)[^\\\n])*\1|[\w$]+/g;

function misspelt(tests: SharedTests, name: string): SharedTests {
  const files = [...tests.files].map(([path, file]) => {
    if (!file || file.isLink || !isCode(path)) return [path, file] as const;
    const text = `${file.content}`.replace(STRING_OR_WORD, (word) =>
      word === name ? word + MARK : word,
    );
    return [path, { ...file, content: Buffer.from(text) }] as const;
  });
  return { ...tests, files: new Map(files) };
}

/** Less its ports, addresses and the like. */
const gistOf = ({ failure }: ReproTest): string =>
  `${failure?.type} ${failure?.message}`.replaceAll(MARK, "").replace(/0x[\da-f]+|\d{4,}/g, "");

/** The failures of a first run that come from a name which only the fixed revision has, with that name. */
export async function silentlyLacking(
  { buggy, fixed }: Record<"buggy" | "fixed", Checkout>,
  draft: ReproPlan,
  first: Attempt,
): Promise<Map<string, string>> {
  const failed = new Map(
    first.report?.tests.flatMap(({ id, name, failure }) => (failure ? [[id, name]] : [])),
  );
  const users = readResults(first, { ...draft, tests: [...failed.keys()] }, buggy).tests.flatMap(
    (test) => {
      if (!test.failure || showsNewName(test, draft)) return [];
      const code = codeBefore(test.failure, failed.get(test.id) ?? "", buggy);
      const used = new Set(code.match(/(?<=\.)[\w$]+|[\w$]+(?=\()/g));
      const names = buggy.newNames.filter((name) => used.has(name));
      return names.length > 0 ? { test, names } : [];
    },
  );
  const found = new Map<string, string>();
  for (const name of [...new Set(users.flatMap(({ names }) => names))].slice(0, MOST_NAMES)) {
    const open = users.filter(({ test, names }) => names.includes(name) && !found.has(test.id));
    if (open.length === 0) continue;
    const plan = { ...draft, tests: open.map(({ test }) => test.id) };
    const tests = misspelt(buggy.tests, name);
    const [before, after] = [await buggy.run(plan, { tests }), await fixed.run(plan, { tests })];
    for (const { test } of open) {
      const [was, is] = [before, after].map((run) => run.tests.find(({ id }) => id === test.id));
      // Only a test that needs the name fails on the fixed revision too.
      if (was && is && didFail(is) && gistOf(was) === gistOf(test)) found.set(test.id, name);
    }
  }
  return found;
}
