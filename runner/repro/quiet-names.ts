import { posix } from "node:path";
import { mocksIn } from "./moved-names.ts";
import { withHelpers, withoutOtherTests } from "./test-text.ts";

// Some uses of a missing name raise no error. The old code is then given something else than the
// new code is, and a change that only renames would seem to fix a bug.

/** An alias or the package's own name may stand for any of the project's modules. */
const LOCAL_IMPORT =
  /(?:\b(?:import|const|let|var)\s|\),)([^;="'`()]*?)(?:from|=\s*(?:require|await import)\()\s*["'](?!node:)[^"']*["']/g;
const STRING_OR_COMMENT = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*/g;
/** The old code threw nothing, so it does not matter that the error's class is new. */
const NOTHING_THROWN = /Missing expected|to throw an error|did not throw|resolved .*instead of/i;
/** A member that is assigned, or a hook that is given by its name or overridden. */
const SET =
  /(?<=(?<!\bthis|\bself)\.)[\w$]+(?= ?=[^=])|[\w$]+(?=: ?(?:async )?(?:function\b|\(?[\w\s,]*\)? ?=>))|(?<=def )\w+(?=\((?:self|cls)\b)|(?<![\w$.]|function )[\w$]+(?=\([\w\s,:]*\) ?\{)|(?<=setattr\([\w.]+, ["'])\w+/g;

const stemOf = (path: string): string => posix.parse(path).name;

/** JavaScript hands a missing export on as `undefined`. */
function passedAsValue(newNames: readonly string[], code: string): string | undefined {
  const imported = new Set(
    [...code.matchAll(LOCAL_IMPORT)].flatMap(([, names = ""]) => names.match(/[\w$]+/g) ?? []),
  );
  const uses = code
    .replace(LOCAL_IMPORT, "")
    .replace(STRING_OR_COMMENT, "")
    .matchAll(/(?<![\w$]|(?<!\.\.)\.|new )([\w$]+)(?:\.([\w$.]+))?(?![\w$.(:[])/g);
  return [...uses]
    .flatMap(([, name = "", member]) => (imported.has(name) ? (member ?? name).split(".") : []))
    .find((name) => newNames.includes(name));
}

/** An attempt at a file's top, and what is done in its place. */
const GUARD = /^try:\n((?:[ \t].*\n)+)except.*\n((?:[ \t].*\n)+)|^try \{([\s\S]*?)\}\s*catch(.*)/gm;

/** The new name that a file imports under a guard, if its test then uses what the guard has set. */
export function guardedImport(newNames: readonly string[], code: string): string | undefined {
  const words = new Set(
    code
      .replace(GUARD, "")
      .replace(/^let [\w$, ]+;?$/gm, "")
      .match(/[\w$]+/g),
  );
  for (const [guard] of code.matchAll(GUARD)) {
    const imported = guard
      .match(/^.*\b(?:import|require)\b.*/gm)
      ?.join()
      .match(/[\w$]+/g);
    const name = newNames.find((one) => imported?.includes(stemOf(one)));
    if (name && guard.match(/[\w$]+(?=[ }]*=[^=])/g)?.some((set) => words.has(set))) return name;
  }
  return undefined;
}

/** The new name that a test passes on, sets or mocks on its way to the line that failed. */
export function quietName(
  newNames: readonly string[],
  message: string,
  lines: readonly string[],
  helpers: readonly string[] = [],
): string | undefined {
  const code = withHelpers(withoutOtherTests(lines), helpers);
  const set = new Set(code.match(SET));
  const mocks = mocksIn(code);
  const isMocked = (name: string): boolean =>
    mocks.some(
      (target) => target === name || (name.includes(".") && stemOf(target) === stemOf(name)),
    );
  return (
    newNames.find((name) => set.has(name) || isMocked(name)) ??
    (NOTHING_THROWN.test(message) ? undefined : passedAsValue(newNames, code))
  );
}
