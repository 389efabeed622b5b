import type { Fix } from "./fix.ts";

const FROM_IMPORT = /^\s*from (\w[\w.]*) import (?:\(([^)]*)\)|(.*))/gm;

/** Each as `pathlib Path`. */
const importsIn = (text: string): string[] =>
  [...text.matchAll(FROM_IMPORT)].flatMap(([, module, wrapped, plain]) =>
    ((wrapped ?? plain)?.match(/\w+/g) ?? []).map((name) => `${module} ${name}`),
  );

/**
 * The new names that a Python fix only imports, and that the tests import from the same place. One
 * that they also patch or look up is left out, since the buggy module lacks it.
 */
export function importedByBoth({ sources, declarations, newNames }: Fix, tests: string): string[] {
  const ours = new Set(importsIn(tests));
  const shared = sources
    .flatMap(({ after }) => importsIn(`${after}`))
    .filter((one) => ours.has(one));
  const declared = declarations.flatMap(({ is }) => is);
  return newNames.filter((name) => {
    const { length } = shared.filter((one) => one.endsWith(` ${name}`));
    const isOnlyImported = length > 0 && length >= declared.filter((one) => one === name).length;
    return isOnlyImported && !new RegExp(`[."']${name}\\b`).test(tests);
  });
}
