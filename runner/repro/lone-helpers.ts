import { posix } from "node:path";
import { roleByName } from "../git/roles.ts";
import type { Checkout } from "./checkout.ts";
import { localImports } from "./imports.ts";
import { readEntry, textsOf } from "./shared-tests.ts";

const stemOf = (path: string): string => posix.parse(path).name.toLowerCase();

/**
 * Whether a changed file looks like a helper of the tests, whatever it is called: only tests name
 * it, and one that imports it is named after another module that it imports too.
 */
export function mayBeHelper(path: string, fixed: Checkout): boolean {
  const { files, prefix } = fixed.layout;
  const { name, dir } = posix.parse(path);
  const isSubject = (module: string, test: string): boolean =>
    stemOf(test).includes(stemOf(module));
  const servesAnother = [...textsOf(fixed.tests)].some(([test, text]) => {
    const modules = localImports(test, text, files, prefix);
    return modules.includes(path) && modules.some((module) => isSubject(module, test));
  });
  const word = /^(?:index|__init__)$/.test(name) ? posix.basename(dir) : name;
  const isOwned = (other: string): boolean =>
    roleByName(other) === "test"
      ? isSubject(path, other)
      : roleByName(other) === "source" &&
        other !== path &&
        Boolean(readEntry(fixed.root, other)?.content.includes(word));
  return servesAnother && ![...files].some(isOwned);
}
