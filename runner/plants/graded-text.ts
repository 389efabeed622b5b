import { ValidationError } from "../../core/errors.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import { isContext } from "../../sdk/plants/derive/derive.ts";
import { JUDGE_REPLY } from "../formats/eval-tools/judge-output.ts";
import type { Results } from "../formats/results.ts";
import { cellText, isRecord } from "../formats/tables/rows.ts";

// Results often repeat what was graded, which shows whether that was the item.

const lettersOf = (value: unknown): string =>
  cellText(value)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** What outlasts a spreadsheet, or another language's way of printing. */
function gistOf(value: unknown): string {
  const text = cellText(value).trim();
  return text && Number.isFinite(Number(text)) ? `${Number(text)}` : lettersOf(text);
}

const spaced = (value: unknown): string =>
  ` ${cellText(value)
    .normalize("NFKC")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean)
    .join(" ")} `;

type Item = readonly [id: string, content: Record<string, unknown>];

interface Graded {
  content: Item[1];
  text: string;
  /** What the judge compared the text with. */
  target: unknown;
}

// A short value, such as a language, occurs inside other words by chance.
const holds = (text: unknown, value: unknown): boolean =>
  /^[a-z\d]{0,8}$/.test(lettersOf(value))
    ? lettersOf(value) !== "" && spaced(text).includes(spaced(value))
    : lettersOf(text).includes(lettersOf(value));

/** The variables of a rubric's template. */
const variablesOf = (rubric: unknown): string[] =>
  cellText(rubric).match(/(?<=\{\{[^{}]*)\w+/g) ?? [];

/** Tells whether the text that was graded is, or holds, one of an item's own values. */
function ownTextReader(
  items: readonly Item[],
  seen: Results["seen"],
): (item: Item, graded: string, target: unknown) => boolean {
  const equals = ([, content]: Item, graded: string): boolean =>
    Object.values(content).some((value) => gistOf(value) === gistOf(graded));
  // Where one answer came through as it is, there is no template around the others.
  if (items.some((item) => seen?.get(item[0]) && equals(item, seen.get(item[0]) as string)))
    return equals;
  return (item, graded, target) => {
    const entries = Object.entries(item[1]);
    // A model's own reply to the question repeats the question and the reference too.
    const answers = entries.filter(([name]) => !isContext(name));
    return (
      equals(item, graded) ||
      (answers.length > 0 ? answers : entries).some(
        ([name, value]) =>
          holds(graded, value) || holds(target, value) || variablesOf(target).includes(name),
      )
    );
  };
}

/** Left to its defaults, an eval tool grades a model's new reply, with the item as the reference. */
function checkNotReference(graded: readonly Graded[], file: string): void {
  const names = Object.keys(graded[0]?.content ?? {}).filter((name) => !isContext(name));
  const reference = names.find((name) =>
    graded.every(({ content, target }) => gistOf(target) === gistOf(content[name])),
  );
  if (reference === undefined || graded.every(({ target }) => gistOf(target) === "")) return;
  const isGraded = (name: string): boolean =>
    graded.every(({ content, text }) => gistOf(content[name]) === "" || holds(text, content[name]));
  // A column with one value throughout, such as a topic, is in every text by chance.
  const varies = (name: string): boolean =>
    graded.length === 1 || new Set(graded.map(({ content }) => gistOf(content[name]))).size > 1;
  const isOften = (name: string): boolean =>
    graded.filter(({ content, text }) => holds(text, content[name])).length * 2 > graded.length;
  if (
    isGraded(reference) ||
    names.some((name) => name !== reference && varies(name) && isOften(name))
  )
    return;
  throw new ValidationError(
    `${file}: the judge graded another text, and had ${quote(reference)} as its reference. Hand it each item's answer as the output, in place of a model's new reply.`,
  );
}

/** Refuses results that are about another text, and names the items that they repeat differently. */
export function otherContentWarnings(
  { beside, seen, source }: Results,
  items: readonly Item[],
  file: string,
): string[] {
  const differing = new Map<string, string[]>();
  const note = (what: string, id: string): void => {
    if (!differing.has(what)) differing.set(what, []);
    differing.get(what)?.push(id);
  };
  const rows = new Map([...beside].map(([{ itemId }, cells]) => [itemId, cells]));
  const isOwn = ownTextReader(items, seen);
  const graded: Graded[] = [];
  for (const [id, content] of items) {
    const cells = rows.get(id);
    // promptfoo's variables are best moved into an object and emptied, lest it run them as templates.
    const moved = source ? undefined : cells?.get("item");
    const others = Object.keys(content).filter((name) => {
      const held = isRecord(moved) && name in moved ? moved[name] : cells?.get(name);
      return held !== undefined && gistOf(held) !== gistOf(content[name]);
    });
    for (const name of others) note(quote(name), id);
    const [text, target] = [seen?.get(id), cells?.get("target")];
    if (others.length > 0 || text === undefined || text === cells?.get(JUDGE_REPLY)) continue;
    graded.push({ content, text, target });
    if (!isOwn([id, content], text, target)) note("text", id);
  }
  checkNotReference(graded, file);
  return [...differing].map(
    ([what, ids]) =>
      `The results hold another ${what} than was to be graded, so they may be stale: ${nameSome(ids)}.`,
  );
}
