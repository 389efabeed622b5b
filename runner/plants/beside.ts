import { option, ValidationError } from "../../core/errors.ts";
import { scoreOfVerdict } from "../../core/kinds/plants/scale.ts";
import { nameSome, plural, quote } from "../../core/text/format.ts";
import { bareWord, columnKey, verdictNamed } from "../../core/text/words.ts";
import type { ExpectedVerdict, ItemScore, Scale } from "../../schemas/plants.ts";
import type { Results } from "../formats/results.ts";
import { cellText } from "../formats/tables/rows.ts";

// What a file holds beside an item's score can show that the score is no verdict on that item.

/** Where a harness keeps what the judge itself said. */
const SAID =
  /^(?:actual|got|pred(?:icted|iction)?|verdict|decision|(?:judge|grader|llm|raw)(?:raw)?(?:response|reply|output|verdict|decision|label)|(?:actual|predicted)(?:verdict|label))$/;
const LABEL =
  /^(?:expected|gold|true|human)?(?:verdict|label)$|^(?:expected|gold|truth|groundtruth|target)$/;

const keyOf = (name: string): string => columnKey(name.replaceAll(".", ""));

const namesIn = ({ beside }: Results, pattern: RegExp): string[] =>
  [...new Set([...beside.values()].flatMap((cells) => [...cells.keys()]))].filter((name) =>
    pattern.test(keyOf(name)),
  );

const wordAt = ({ beside }: Results, itemId: string, name: string): string =>
  bareWord(cellText(beside.get(itemId)?.get(name)));

/** A score between the ends of the scale gives none. */
const verdictOf = ({ score }: ItemScore, scale: Scale): ExpectedVerdict | undefined =>
  (["accept", "reject"] as const).find((end) => score === scoreOfVerdict(end === "accept", scale));

/** Where a test passes if the judge agrees with the label, each miss looks like a rejection. */
export function checkNotAgreement(read: Results, scale: Scale, file: string): void {
  const decided = read.results.filter((result) => verdictOf(result, scale));
  for (const label of namesIn(read, LABEL)) {
    const labels = new Set(decided.map(({ itemId }) => wordAt(read, itemId, label)));
    if (labels.size !== 2 || labels.has("")) continue;
    const said = namesIn(read, SAID).find(
      (name) =>
        name !== label &&
        decided.every((result) => {
          const last = bareWord(
            wordAt(read, result.itemId, name)
              .split(/[\s:]+/)
              .at(-1) as string,
          );
          const agrees = last === wordAt(read, result.itemId, label);
          return labels.has(last) && agrees === (verdictOf(result, scale) === "accept");
        }),
    );
    if (said === undefined) continue;
    const remedy = read.source
      ? `Name the judge's own column with ${option("scoreColumn")}`
      : "Make each test pass when the judge accepts, whatever the label";
    throw new ValidationError(
      `${file}: its scores say whether ${quote(said)} agrees with ${quote(label)}, not whether the judge accepted. ${remedy}.`,
    );
  }
}

/** A score that is the opposite of the judge's own word was misread, or is about something else. */
export function withoutContradicted(read: Results, scale: Scale): Results {
  const names = namesIn(read, SAID);
  const isContradicted = (result: ItemScore): boolean => {
    const verdict = verdictOf(result, scale);
    const said = names.flatMap((name) => verdictNamed(wordAt(read, result.itemId, name)) ?? []);
    return verdict !== undefined && said.length > 0 && !said.includes(verdict);
  };
  const ids = new Set(read.results.filter(isContradicted).map(({ itemId }) => itemId));
  if (ids.size === 0) return read;
  const warning = `${plural(ids.size, "item is", "items are")} indecisive, since the judge's own word in ${nameSome(names)} is the opposite of the score: ${nameSome([...ids])}.`;
  const results = read.results.map((result) =>
    ids.has(result.itemId) ? { ...result, score: null } : result,
  );
  return { ...read, results, warnings: [...read.warnings, warning] };
}

/** What outlasts a spreadsheet, or another language's way of printing. */
function gistOf(value: unknown): string {
  const text = cellText(value).normalize("NFKC").trim().toLowerCase();
  return text && Number.isFinite(Number(text))
    ? `${Number(text)}`
    : text.replace(/[^\p{L}\p{N}]/gu, "");
}

/** Names the items whose content the results repeat differently, as stale results do. */
export function otherContentWarnings(
  { beside }: Results,
  items: Iterable<readonly [id: string, content: Record<string, unknown>]>,
): string[] {
  const differing = new Map<string, string[]>();
  for (const [id, content] of items) {
    const cells = beside.get(id);
    for (const [name, value] of Object.entries(content)) {
      if (!cells?.has(name) || gistOf(cells.get(name)) === gistOf(value)) continue;
      if (!differing.has(name)) differing.set(name, []);
      differing.get(name)?.push(id);
    }
  }
  return [...differing].map(
    ([name, ids]) =>
      `The results hold another ${quote(name)} than was to be graded, so they may be stale: ${nameSome(ids)}.`,
  );
}
