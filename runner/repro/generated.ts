import { posix } from "node:path";
import { isCode } from "../git/roles.ts";
import type { ChangedSource } from "./fix.ts";
import { readEntry } from "./shared-tests.ts";

const wordsIn = (text: Buffer | string | null | undefined): Set<string> =>
  new Set(`${text ?? ""}`.match(/[a-z_]\w{2,}/gi));

/**
 * Both revisions get the ignored code of the working tree. This says so if that was made from a
 * schema or script which the change edits, and no longer has a name that the buggy revision uses.
 */
export function regeneratedCode(
  root: string,
  carried: readonly string[],
  sources: readonly ChangedSource[],
): string | undefined {
  const schemas = sources.filter(({ before, after }) => before && after);
  const oldCode = sources.filter(({ path }) => isCode(path)).flatMap(({ hunks }) => hunks);
  const used = wordsIn(oldCode.flatMap(({ removed }) => removed).join("\n"));
  for (const path of carried.filter(isCode)) {
    const writesIt = (script: string): boolean =>
      script.includes(posix.basename(path)) && /write/i.test(script);
    const makers = schemas.filter((schema) => !isCode(schema.path) || writesIt(`${schema.after}`));
    const held = wordsIn(makers[0] && readEntry(root, path)?.content);
    for (const schema of makers) {
      const [was, is] = [wordsIn(schema.before), wordsIn(schema.after)];
      const lost = [...was].find((word) => !is.has(word) && !held.has(word) && used.has(word));
      if (lost && [...is].some((word) => !was.has(word) && held.has(word)))
        return `Git ignores ${path}, which seems to be made from the new ${schema.path}. It lacks ${lost}, so the buggy revision would fail for that alone.`;
    }
  }
  return undefined;
}
