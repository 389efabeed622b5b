import type { ReproPlan, ReproTest } from "../../../schemas/repro.ts";
import { isAssertion } from "./derive.ts";
import { bareType, failureType } from "./runs.ts";

/** How JavaScript, Python and the JVM say that a module or a class is not there. */
const MISSING_MODULE =
  /(?:Import|ModuleNotFound|NoClassDefFound)Error\b|ClassNotFoundException\b|Cannot find (?:module|package) |Failed to (?:load url|resolve import) |does not provide an export|is not defined by "exports"/;
/** The same for a function, a member or a parameter. `None` or a string lacks names because a value is wrong. */
const MISSING_MEMBER =
  /is not a (?:function|constructor)|is not defined|(?<!'(?:NoneType|str|bytes|int|float|bool|list)' object )has no attribute|does not have the attribute|unexpected keyword argument|positional arguments? but|takes no (?:keyword )?arguments|does not exist in the provided object|non-existent (?:own )?property|missing \d+ required [\w-]+ argument|NoSuch(?:Method|Field)(?:Error|Exception)\b/;

/** The words in `text` that say a name is missing, if there are any. */
export const missingNameIn = (text: string): string | undefined =>
  (MISSING_MODULE.exec(text) ?? MISSING_MEMBER.exec(text))?.[0];

/** Whether a test failed only because it uses a name, or a shape, that the buggy revision lacks. */
export function showsNewName(
  test: ReproTest,
  { testFiles }: Pick<ReproPlan, "testFiles">,
): boolean {
  if (!test.failure) return false;
  const { newName, followsChange, message, frames } = test.failure;
  if (newName !== undefined || followsChange) return true;
  if (isAssertion(test)) return false;
  const text = `${failureType(test)}: ${message}`;
  // The same words, thrown by the code under test, are an ordinary bug.
  const thrower = frames.at(-1)?.path;
  const thrownByTest = thrower === undefined || (testFiles ?? [frames[0]?.path]).includes(thrower);
  return MISSING_MODULE.test(text) || (thrownByTest && MISSING_MEMBER.test(text));
}

/** Whether the plan says that a missing name is the bug. A type that any failure has does not. */
export function statesNewName({ expect, message, exitCodeOnly }: ReproPlan): boolean {
  if (missingNameIn(expect?.messageContains ?? message ?? "")) return true;
  if (expect === null || exitCodeOnly) return false;
  return !/^(?:Assertion)?Error$/.test(bareType(expect.type)) || Boolean(expect.messageContains);
}
