import { blocksOf } from "./test-text.ts";

const CHECK = /\b(?:assert|expect|should|raises|verify|require\.|t\.\w+\(|if ).*/i;

/** The last argument, matcher or comparison of a check, without what the code under test is given. */
const EXPECTATION =
  /\)(?:\.\w+)*\.to[A-Z.].*|\s(?:is|[<>]=?)\s.*|[=!]=.*|(?:\)|(?<=\)(?:\.\w+|\[[^[\]]*\])+)),[^()]*\)[\s;})]*$/;

const expectationIn = (check: string): string =>
  (EXPECTATION.exec(check)?.[0] ?? check).replace(/\s+/g, "").replace(/^,/, "),");

/** Finds what a test's checks expect, by its name. */
export function expectationsOf(texts: readonly string[]): (name: string) => string {
  const blocks = blocksOf(texts);
  return (name) =>
    blocks(name)
      .flat()
      .flatMap((line) => CHECK.exec(line) ?? [])
      .map(expectationIn)
      .join("\n");
}

/** Nothing and zero may only say that a golden file shows no difference. */
const LITERAL =
  /^(?:===?|\),|\)\.to(?:Be|Equal|StrictEqual)\()\[?(?:-?(?!0\b)\d[\d.]*|(["'])(?:(?!\1).)+\1)\]?[);}]*$/;

/** Whether all that a test expects is written in its own checks. */
export const expectsLiterals = (expected: string): boolean =>
  expected.split("\n").every((one) => LITERAL.test(one));

const VALUE = /\b\d[\w.]*|(["'`])(?:\\.|(?!\1)[^\\\n])*\1|\b(?:true|false)\b/gi;
const HOLDS_NO_VALUE = /^\s*(?:import|from|test|it|describe)\b.*|.*\brequire\(.*/gm;

const valuesIn = (texts: ReadonlyMap<string, string>): string[] =>
  [...texts.values()].join("\n").replace(HOLDS_NO_VALUE, "").match(VALUE) ?? [];

/** Whether some number, string or flag comes less often in the tests than it did. */
export function losesValue(
  was: ReadonlyMap<string, string>,
  is: ReadonlyMap<string, string>,
): boolean {
  const counts = new Map<string, number>();
  for (const value of valuesIn(was)) counts.set(value, (counts.get(value) ?? 0) + 1);
  for (const value of valuesIn(is)) counts.set(value, (counts.get(value) ?? 0) - 1);
  return [...counts.values()].some((count) => count > 0);
}
