import { diffArrays } from "diff";
import type { Hunk } from "../../git/diff.ts";

// A catch of a whole hunk may rest on one of its lines, so its parts are also undone by themselves.

/** A check, a call, a decorator or a field of a literal. */
const GUARD =
  /^\s*(?:(?:if|assert|throw|raise|defer)\b|(?:await )?[\w$.]+!?\(|@\w|#\[|["']?[\w-]+["']?(?:: |=\S).*,\s*$)/;
/** A change of state that outlives the statement. */
const UPDATE =
  /^\s*(?:(?:del|delete) |[\w$]+(?:\.[\w$#]+|\[.*\])+ ?=(?!=)|[\w$.#[\]]+ ?(?:[-+*/|&?]{1,2}=|\+\+|--))/;
/** A jump, a further branch, a new value made from the old, or an item of a list. */
const STEP =
  /^\s*(?:(?:break|continue|fallthrough|elif)\b|\}? ?else if\b|([\w$]+) ?=(?!=).*(?<![\w$.])\1\b|(?:(["']).*\2|-?[\d.]+),\s*$)/;
const KEYWORD = /^(?:if|else|return|not|and|or|is|in|await)$/;
/** Words before the one that says what a line is about. */
const LEADS_IN = /^(?:export|const|let|var|self|this|await|defer)$/;
/** Such a line is only the start of something, as a signature is. */
const OPENS = /[:{(=+]\s*$/;
const CONDITION = /^[\s}]*(?:else )?(?:if|elif|while|for)\b.*[:{]\s*$/;
/** Pairing the lines of a rewrite would be slow, and mean little. */
const MOST_LINES = 60;

const wordsOf = (lines: readonly string[]): string[] => lines.join(" ").match(/[\w$]+/g) ?? [];

const startAlike = (old: string, now: string): boolean => {
  const [first, other] = [old, now].map((line) =>
    wordsOf([line]).find((word) => !LEADS_IN.test(word)),
  );
  return first !== undefined && first === other;
};

/** `c.lock()` and `c.n += 1` start alike, but have nothing to do with each other. */
const headOf = (line: string): string | undefined =>
  /^\s*(?:await |defer )?([\w$]+(?:\.[\w$]+)?)/.exec(line)?.[1];

const isSameThing = (old: string, now: string): boolean =>
  startAlike(old, now) && (!headOf(old)?.includes(".") || headOf(old) === headOf(now));

const indentOf = (line: string): number => line.search(/\S/);

/** Some lines as whole statements: each with what is indented under it, and what closes it. */
function statementsIn(lines: readonly string[]): string[][] {
  const depth = indentOf(lines.find((line) => line.trim()) ?? "");
  const statements: string[][] = [];
  for (const line of lines) {
    const goesOn = indentOf(line) !== depth || /^\s*(?:[)\]}]|el(?:se|if)\b)/.test(line);
    if (goesOn && statements.length > 0) statements.at(-1)?.push(line);
    else statements.push([line]);
  }
  return statements;
}

/** A decorator that goes along with its function would come back on the next one. */
function losesItsOwner(statements: readonly string[][]): boolean {
  return statements.findIndex(([line = ""]) => !/^\s*(?:@\w|#\[)/.test(line)) > 0;
}

interface Run extends Hunk {
  /** Other lines stand where these stood. */
  isReplaced: boolean;
  /** They may only have given a name to what is now written in place. */
  isUnsure?: boolean;
}

/** The runs of a hunk's old lines, each with the new lines that are like them, if any are. */
function runsOf(
  { oldStart, newStart, added, removed }: Hunk,
  comparator: typeof startAlike,
): Run[] {
  const runs = diffArrays([...removed], [...added], { comparator });
  let [from, to] = [0, 0];
  return runs.flatMap(({ count, added: isNew, removed: isOld }, at) => {
    const run = {
      oldStart: oldStart + from,
      newStart: newStart + to,
      removed: removed.slice(from, isNew ? from : from + count),
      added: added.slice(to, isOld ? to : to + count),
      isReplaced: !!runs[at + 1]?.added,
    };
    [from, to] = [from + run.removed.length, to + run.added.length];
    return isNew ? [] : run;
  });
}

const isSplittable = ({ added, removed }: Hunk): boolean =>
  Math.max(added.length, removed.length) >= 2 &&
  Math.max(added.length, removed.length) <= MOST_LINES;

/** Each line that took the place of one like it. */
export function changedLines(hunk: Hunk): Hunk[] {
  if (!isSplittable(hunk)) return [];
  const runs = hunk.added.length === hunk.removed.length ? [hunk] : runsOf(hunk, startAlike);
  return runs.flatMap(({ oldStart, newStart, added, removed }) =>
    added.map((line, at) => ({
      oldStart: oldStart + at,
      newStart: newStart + at,
      added: [line],
      removed: removed.slice(at, at + 1),
    })),
  );
}

const acts = ([line = ""]: readonly string[]): boolean =>
  [GUARD, UPDATE, STEP].some((pattern) => pattern.test(line));

type Words = ReadonlySet<string>;

const isAmong = (lines: readonly string[], kept: Words): boolean =>
  wordsOf(lines).every((word) => kept.has(word) || KEYWORD.test(word));

/** Whether a statement set a field that is gone, or something that its hunk now makes anew. */
function setsNothing([line = ""]: readonly string[], { added }: Hunk, names: Words): boolean {
  if (!UPDATE.test(line)) return false;
  const [owner = "", field = ""] = wordsOf([line]);
  if (/^(?:self|this)$/.test(owner)) return !names.has(field);
  return added.some(
    (now) => /^\s*(?:const |let |var )?([\w$]+) ?:?=(?!=)/.exec(now)?.[1] === owner,
  );
}

/** The statements of a hunk that nothing like them has replaced. `written` are the words of all the file's new lines. */
function droppedBy(hunk: Hunk, written: Words): Run[] {
  if (!isSplittable(hunk) || hunk.removed.length < 2) return [];
  const writtenHere = new Set(wordsOf(hunk.added));
  const isWhole = (lines: readonly string[]): boolean =>
    !OPENS.test(lines.at(-1) as string) && lines.length < hunk.removed.length + hunk.added.length;
  return runsOf(hunk, isSameThing)
    .filter(({ added }) => added.length === 0)
    .flatMap((run) =>
      statementsIn(run.removed)
        .filter(
          (lines, at, all) =>
            isWhole(lines) &&
            // Lines that give way to a call have often moved into its function.
            (run.isReplaced
              ? acts(lines) && !isAmong(lines, written)
              : !isAmong(lines, writtenHere) && !losesItsOwner(all.slice(at))),
        )
        .map((removed) => ({ ...run, removed, isUnsure: !acts(removed) })),
    );
}

/**
 * Each statement that a file's hunks dropped. It is `isReplaced` if bringing it back might change
 * nothing: other lines stand in for it, it now comes sooner, or what it set is gone or made anew.
 */
export function droppedStatements(hunks: readonly Hunk[], names: Words): Run[] {
  const written = new Set(hunks.flatMap(({ added }) => wordsOf(added)));
  const writtenSooner = new Set<string>();
  return hunks.flatMap((hunk) => {
    for (const word of wordsOf(hunk.added)) writtenSooner.add(word);
    return droppedBy(hunk, written).map((run) => ({
      ...run,
      isReplaced:
        run.isReplaced ||
        isAmong(run.removed, writtenSooner) ||
        setsNothing(run.removed, hunk, names),
    }));
  });
}

export const namesIn = (source: string): Words => new Set(wordsOf([source]));

/** Whether one line gives another value to the same thing, or another condition to the same branch. */
export const isRewording = ({ added: [now = ""], removed: [old = ""] }: Hunk): boolean =>
  startAlike(old, now) && [old, now].every((line) => !OPENS.test(line) || CONDITION.test(line));

const gainedBy = ({ added, removed }: Hunk): string[] =>
  wordsOf(added).filter((word) => !wordsOf(removed).includes(word));

/** Whether an old line could come back by itself: no other was folded into it, and its variables are still there. */
export function standsAlone(part: Hunk, whole: Hunk, names: Words): boolean {
  const code = part.removed.map((line) => line.replace(/(["']).*?\1|\.[\w$]+|\b\d\w*/g, ""));
  const others = new Set(wordsOf(whole.removed.filter((line) => line !== part.removed[0])));
  const isFolded =
    whole.added.length < whole.removed.length && gainedBy(part).some((word) => others.has(word));
  return !isFolded && wordsOf(code).every((word) => names.has(word));
}

/** Whether a line keeps most of an old one, and calls something that its hunk did not. */
export function gainsCall(part: Hunk, whole: Hunk): boolean {
  const [old, now] = [wordsOf(part.removed), new Set(wordsOf(part.added))];
  const known = new Set(wordsOf(whole.removed));
  const calls = part.added.join("").match(/[\w$]+(?=\()/g) ?? [];
  const isAlike = old.filter((word) => now.has(word)).length > old.length / 2;
  return isAlike && calls.some((name) => !known.has(name));
}
