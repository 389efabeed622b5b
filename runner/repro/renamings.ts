import type { Hunk } from "../git/diff.ts";
import type { ChangedSource } from "./fix.ts";

// A field or a parameter under a new name is no new declaration, and the old code just ignores it.
// Mending a misspelt one is the very same edit, so only a person can tell the two apart.

const NAME = /^[A-Za-z_$][\w$]*$/;

const tokensOf = (text: string): string[] => text.match(/[\w$]+|\S/g) ?? [];

/** The names that a hunk swaps, if it does nothing else. */
function swapsIn({ removed, added }: Hunk): [was: string, is: string][] {
  const [was, is] = [tokensOf(removed.join("\n")), tokensOf(added.join("\n"))];
  if (was.length !== is.length) return [];
  const swaps = was.flatMap((old, at): [string, string][] =>
    old === is[at] ? [] : [[old, is[at] as string]],
  );
  return swaps.flat().every((token) => NAME.test(token)) ? swaps : [];
}

/** What a file calls by a new name throughout, where the tests give or read that name as a field. */
export function renamedFields(sources: readonly ChangedSource[], tests: string): string[] {
  const fields = new Set(
    tests.match(/[\w$]+(?=["']?(?::|\]| ?=[^=>]))|(?<=\.)[\w$]+(?![\w$(])|(?<=--)\w+/g),
  );
  const renamed = sources.flatMap(({ before, after, hunks }) => {
    const [old, now] = [new Set(tokensOf(`${before}`)), new Set(tokensOf(`${after}`))];
    return hunks
      .flatMap(swapsIn)
      .filter(([was, is]) => !now.has(was) && !old.has(is) && fields.has(is))
      .map(([was, is]) => `${was} to ${is}`);
  });
  return [...new Set(renamed)];
}
