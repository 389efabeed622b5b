import { quote } from "../../core/text/format.ts";
import type { Hunk } from "../git/diff.ts";
import type { ChangedSource } from "./fix.ts";

// A field or a parameter under a new name is no new declaration, and the old code just ignores it.
// Mending a misspelt one is the very same edit, so only a person can tell the two apart.

const NAME = /^[A-Za-z_$][\w$]*$/;
const MOST_NAMED = 5;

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

/** The one key that a hunk drops for another. Its word may live on as a variable. */
function swappedKey({ removed, added }: Hunk): [was: string, is: string][] {
  const [was = [], is = []] = [removed, added].map(
    (lines): string[] =>
      lines.join("\n").match(/[\w$]+(?=["']?: )|(?<=[{,] ?)[\w$]+(?= ?[,}])/g) ?? [],
  );
  const [lost, gained] = [
    was.filter((key) => !is.includes(key)),
    is.filter((key) => !was.includes(key)),
  ];
  return lost.length === 1 && gained.length === 1 ? [[lost[0] as string, gained[0] as string]] : [];
}

/** What a file calls by a new name throughout, where the tests give or read that name as a field. */
function renamedFields(sources: readonly ChangedSource[], tests: string): string[] {
  const fields = new Set(
    tests.match(
      /[\w$]+(?=["']?(?::|\]| ?=[^=>]))|(?<=\.)[\w$]+(?![\w$(])|(?<=--)\w+|(?<=\(["'])[A-Z][A-Z\d_]+(?=["'],)/g,
    ),
  );
  const renamed = sources.flatMap(({ before, after, hunks }) => {
    const [old, now] = [new Set(tokensOf(`${before}`)), new Set(tokensOf(`${after}`))];
    return [
      ...hunks.flatMap(swapsIn).filter(([was]) => !now.has(was)),
      ...hunks.flatMap(swappedKey),
    ]
      .filter(([, is]) => !old.has(is) && fields.has(is))
      .map(([was, is]) => `${quote(was)} to ${quote(is)}`);
  });
  return [...new Set(renamed)];
}

/** The member for want of which a test failed, if the change stops using it for one that the test supplies. */
function swappedMember(
  sources: readonly ChangedSource[],
  tests: string,
  message: string,
): { lacked: string; supplied: string } | undefined {
  const [, called, read] =
    /\.([\w$]+) is not a function|has no attribute '(\w+)'/.exec(message) ?? [];
  const lacked = called ?? read;
  const hunks = sources.flatMap((source) => source.hunks);
  const [was, is] = (["removed", "added"] as const).map(
    (side) => new Set(hunks.flatMap((hunk) => hunk[side].join("\n").match(/(?<=\.)[\w$]+/g) ?? [])),
  ) as [Set<string>, Set<string>];
  if (!lacked || !was.has(lacked) || is.has(lacked)) return undefined;
  const removed = hunks.flatMap((hunk) => hunk.removed).join("\n");
  const supplied = tests
    .match(/[\w$]+(?=:|=[^=>]|\([^()]*\) ?\{|\(self\b)/g)
    ?.find((name) => is.has(name) && !removed.includes(`${name}.${lacked}`));
  return supplied ? { lacked, supplied } : undefined;
}

/** A warning for each way in which a verified test may only follow a new interface. */
export function interfaceDoubts(
  sources: readonly ChangedSource[],
  tests: string,
  messages: string,
): string[] {
  const renamed = renamedFields(sources, tests);
  const swapped = swappedMember(sources, tests, messages);
  return [
    renamed.length > 0 &&
      `The change renames ${renamed.slice(0, MOST_NAMED).join(", ")}, and the tests use the new name. Check that the old name was itself the bug.`,
    swapped &&
      `A test supplies ${quote(swapped.supplied)}, which the change now uses, and fails for want of ${quote(swapped.lacked)}. Check that the real object lacks that too.`,
  ].filter((doubt) => typeof doubt === "string");
}
