import { posix } from "node:path";
import type { FileChange, Hunk } from "../git/diff.ts";
import type { FileRole } from "../git/roles.ts";
import type { Checkout } from "./checkout.ts";
import { declaredIn } from "./declared-names.ts";
import { localImports } from "./imports.ts";
import { readEntry } from "./shared-tests.ts";

// A test that follows a name to its new address misses it on the buggy revision, just as it would
// miss a new name. A refactoring would then seem to fix a bug.

/** A `patch` of an address is a request. */
const MOCK =
  /\b(?:(?:do|unstable_)?mock(?:Module|\.module|\.method)?|patch(?:\.object)?(?!\(\s*["'](?:\/|https?:))|setattr|spyOn|stub)\(\s*(?:import\()?(?:([\w$.]+),\s*)?["']([^"']+)/gi;

/** A member of a stand-in, such as `find: vi.fn()` or `session.get.return_value`. */
const STUBBED =
  /([\w$]+)(?:\s*[:=]\s*(?:(?:jest|vi|mock)\.fn|sinon\.(?:stub|fake|spy)|(?:mock\.)?(?:Magic|Async)?Mock)\b|(?<!return_value)\)?\.(?:return_value|side_effect|assert_(?:called|awaited|any_|has_)|call_(?:args|count)|called\b|mock(?:Return|Resolved|Rejected|Impl)))/g;

/** The same for Mockito, as in `when(repo.find(1))` or `doReturn(a).when(repo).find(1)`. */
const MOCKITO =
  /(?:(?:(?<!\.)\b|(?:Mockito|lenient\(\))\.)(?:when|given)\(\s*[\w.]+|\.(?:when|given)\(\w+\))\.(\w+)\(/g;

/** The modules and members that some code replaces. */
export const mocksIn = (code: string): string[] => [
  ...[...code.matchAll(MOCK)].map((match) => match.slice(1).filter(Boolean).join(".")),
  ...[...code.matchAll(STUBBED), ...code.matchAll(MOCKITO)].map(([, member]) => member as string),
];

/** Such a mock only keeps a test quiet. */
const LOGS = /(?:^|\.)(?:log(?:ger|ging)?|console|warnings)\./;

/** The language's own clocks and dice, which a test has to replace. */
const CLOCK =
  /(?:^|\.)(?:(?:time|datetime|date|random|Date|performance)(?:\.\w+)?|sleep|(?:utc)?now)$/;

const operatorsIn = (lines: readonly string[]): string[] =>
  lines
    .join("\n")
    .replace(/(["']).*?\1/g, "text")
    .match(/(?<= )(?:[*%+-]|\/\/?)(?= )|(?<=[\w)\]])(?:[*%+-]|\/\/?)(?=[\w(])/g) ?? [];

const memberOf = (address: string): string => address.replace(/.*\./, "");

const calleesIn = (lines: readonly string[]): string[] =>
  lines.join("\n").match(/(?<![\w$.])(?!(?:if|for|while|switch|catch)\b)[\w$.]+(?=\()/g) ?? [];

/** Whether a mock catches a call that has taken the place of one which no mock catches. */
function catchesNewCall(
  target: string,
  mocks: readonly string[],
  { removed, added }: Hunk,
): boolean {
  const [was, is] = [calleesIn(removed), calleesIn(added)];
  const isCaught = (callee: string): boolean => memberOf(callee) === memberOf(target);
  const isMockedToo = (callee: string): boolean =>
    !isCaught(callee) && mocks.some((mock) => memberOf(mock) === memberOf(callee));
  const gone = was.filter((callee) => !is.includes(callee));
  // A call may also take the place of a formula, though a clock's does not.
  const kept = operatorsIn(added);
  const losesFormula =
    !CLOCK.test(target) && operatorsIn(removed).some((sign) => !kept.includes(sign));
  return (
    !LOGS.test(target) &&
    is.some((callee) => isCaught(callee) && !was.includes(callee)) &&
    (gone.length > 0 || losesFormula) &&
    !gone.some(isMockedToo)
  );
}

/** What the tests now mock in the place of something else. */
export function movedMocks(changes: readonly FileChange[]): string[] {
  const hunksOf = (...roles: FileRole[]): Hunk[] =>
    changes.filter(({ role }) => roles.includes(role)).flatMap(({ hunks }) => hunks);
  const written = hunksOf("source")
    .flatMap(({ added }) => added)
    .join("\n");
  // A bare word may be a test's own variable.
  const isUsed = (target: string): boolean => /\W/.test(target) || written.includes(target);
  return hunksOf("test", "support").flatMap(({ removed, added }) => {
    const [was, is] = [mocksIn(removed.join("\n")), mocksIn(added.join("\n"))];
    const hasMoved = was.some((target) => !is.includes(target));
    // A mock that is only asked about its calls gives the code nothing.
    const giving = mocksIn(
      added.map((line) => line.replace(/\.(?:assert_|call).*/, "")).join("\n"),
    );
    const replacesCall = (target: string): boolean =>
      giving.includes(target) && hunksOf("source").some((hunk) => catchesNewCall(target, is, hunk));
    return is.filter(
      (target) => !was.includes(target) && (hasMoved ? isUsed(target) : replacesCall(target)),
    );
  });
}

/** What one module declares on each revision, as `declaredIn` names it. */
export interface Declarations {
  path: string;
  was: string[];
  is: string[];
}

const missingFrom = (others: readonly string[], names: readonly string[]): string[] =>
  names.filter((name) => name.startsWith("export ") && !others.includes(name));

/** The exports that went from one module to another which the tests name. */
export function movedExports(modules: readonly Declarations[], tests: string): string[] {
  const lost = new Set(modules.flatMap(({ was, is }) => missingFrom(is, was)));
  const isNamed = ({ path }: Declarations): boolean =>
    tests.includes(`/${posix.parse(path.replace(/\/index\.\w+$/, "")).name}`);
  return modules
    .filter(isNamed)
    .flatMap(({ was, is }) => missingFrom(was, is))
    .filter((name) => lost.has(name))
    .map((name) => name.replace("export ", ""));
}

const TAKES_ALL = /^export \* from |^from \S+ import \*|\.\.\.require\(/;

/** The names that a module now hands on from another, as `export *` does. */
export async function passedThrough(
  sources: readonly FileChange[],
  { layout }: Checkout,
): Promise<string[]> {
  const names: string[] = [];
  for (const { path, hunks } of sources) {
    const takenIn = (side: "added" | "removed"): string[] => {
      const lines = hunks.flatMap((hunk) => hunk[side]).filter((line) => TAKES_ALL.test(line));
      return localImports(path, lines.join("\n"), layout.files, layout.prefix);
    };
    for (const module of takenIn("added").filter((one) => !takenIn("removed").includes(one)))
      names.push(
        ...(await declaredIn(module, `${readEntry(layout.root, module)?.content ?? ""}`)).names,
      );
  }
  return names;
}
