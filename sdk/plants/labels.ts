import { option, ValidationError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { columnKey, verdictNamed } from "../../core/text/words.ts";
import type { PlantItem, WorkItem } from "./blind.ts";
import { isFilled, isPlain } from "./manner.ts";

const keys = (names: readonly string[]): Set<string> => new Set(names.map(columnKey));

/** Never handed out, from plants or real items. */
const LABELS = keys([
  ...["item_id", "plant_id", "kind", "expected_verdict"],
  ...["score", "grade", "verdict", "label", "human_score"],
]);

/** A plant's annotations, unless the real items have them too. */
const NOTES = keys([
  ...["note", "notes", "why", "reason", "comment", "comments", "remarks"],
  ...["rating", "pass", "passed"],
]);

/** Without real items, nothing shows whether such a field is a note or a part of the answer. */
const MAY_BE_NOTE =
  /^(?:explanation|rationale|justification|annotation|critique|feedback|flaw|mistake|(?:why|whats|whatis)(?:wrong|bad))s?$/;

/** With only yes or no in it, such a field is the plants' answer key. */
const KEY_NAME =
  /^(?:(?:is|should(?:be)?|expect(?:ed)?)?(?:correct|valid|good|bad|wrong|pass|fail|accept|reject|plant)(?:ed)?|expect(?:ed)?|gold|(?:ground)?truth)$/;
const YES_OR_NO = /^\s*(?:true|false|yes|no|y|n|0|1)\s*$/i;

const PRIVATE_PREFIX = /^plant[\s_-]/i;

export interface ContentChoices {
  /** Fields to leave out of the handout. */
  omit?: readonly string[] | undefined;
  /** Fields to hand out although they look like labels. */
  keep?: readonly string[] | undefined;
}

export function fieldsOf(items: readonly WorkItem[]): string[] {
  const fields = new Set<string>();
  for (const { content } of items) for (const field of Object.keys(content)) fields.add(field);
  return [...fields];
}

/** A misspelt name would hand out what was meant to be left out. */
export function checkChoices(
  { omit = [], keep = [] }: ContentChoices,
  fields: readonly string[],
): void {
  const present = keys(fields);
  const absent = [...omit, ...keep].find((name) => !present.has(columnKey(name)));
  if (absent !== undefined)
    throw new ValidationError(`There is no column ${quote(absent)} to omit or keep.`);
}

/** agent-eval keeps a plant's label inside its `item`. */
const nestsLabel = (value: unknown): boolean =>
  isPlain(value) &&
  Object.keys(value).some((key) => /^(?:humanscore|expectedverdict)$/.test(columnKey(key)));

export const isAnswerKey = (field: string, texts: readonly string[]): boolean =>
  KEY_NAME.test(columnKey(field)) && texts.every((text) => YES_OR_NO.test(text));

function refuseAnswerKey(field: string, plants: readonly PlantItem[]): void {
  // A derived plant's fields are those of a good answer, whatever its verdict.
  const written = plants
    .filter(({ derivedFrom }) => !derivedFrom)
    .map(({ content }) => content[field]);
  const texts = written.filter(isFilled).map(String);
  const fault = texts.every((text) => verdictNamed(text))
    ? "it holds verdicts"
    : isAnswerKey(field, texts) && "it looks like the right answers";
  if (texts.length === 0 || !fault) return;
  throw new ValidationError(
    `The plants' column ${quote(field)}: ${fault}, which the grader must not see. If they are the right verdicts, name it expected_verdict and write accept or reject in it. Otherwise ${option("omit")} leaves it out, and ${option("keep")} hands it out.`,
  );
}

/** A reader of scores looks for these. */
const SCORE_NAME = /^(?:pass|passed|rating|success)$/;

/** Whether a field may hold an earlier verdict, which a grader could repeat. */
function mayHoldVerdicts(field: string, plants: readonly PlantItem[]): boolean {
  const key = columnKey(field);
  const texts = plants
    .map(({ content }) => content[field])
    .filter(isFilled)
    .map(String);
  return (
    texts.length > 0 &&
    (texts.every((text) => verdictNamed(text)) ||
      SCORE_NAME.test(key) ||
      ((key === "result" || KEY_NAME.test(key)) && texts.every((text) => YES_OR_NO.test(text))))
  );
}

/** Whether all the plants of one side have a value in a field that no other has. */
function tellsSides(field: string, plants: readonly PlantItem[]): boolean {
  const written = plants.filter(({ derivedFrom }) => !derivedFrom);
  const [good = [], bad = []] = [true, false].map((isGood) =>
    written
      .filter(({ expectedVerdict }) => (expectedVerdict === "accept") === isGood)
      .map(({ content }) => JSON.stringify(content[field])),
  );
  const marks = (side: string[], other: string[]): boolean =>
    side.length > 1 &&
    // A sentence is more likely the answer itself.
    !/\s\S+\s/.test(`${side[0]}`) &&
    new Set(side).size === 1 &&
    other.length > 1 &&
    !other.includes(side[0] as string);
  return (
    written.every(({ content }) => isFilled(content[field])) &&
    (marks(good, bad) || marks(bad, good))
  );
}

/** A warning for each handed-out field that could give the grader the answer. */
export function answerKeyWarnings(
  plants: readonly PlantItem[],
  fields: readonly string[],
  { keep = [] }: ContentChoices,
  itemFields: readonly string[],
): string[] {
  const kept = keys(keep);
  const mayBeNote = (field: string): boolean =>
    MAY_BE_NOTE.test(columnKey(field)) &&
    !itemFields.includes(field) &&
    plants.some(({ derivedFrom, content }) => !derivedFrom && isFilled(content[field]));
  return fields.flatMap((field) => {
    if (kept.has(columnKey(field))) return [];
    const fault = mayHoldVerdicts(field, plants)
      ? "may hold earlier verdicts. If the grader repeats it, they count as its own"
      : mayBeNote(field)
        ? "may say what is wrong with a plant"
        : tellsSides(field, plants) && "alone tells the known-bad plants from the known-good";
    return fault
      ? `The column ${quote(field)} reaches the grader, and ${fault}. Leave it out with ${option("omit")}, or say that it belongs with ${option("keep")}.`
      : [];
  });
}

/** Decides which fields the grader may see. `guessed` lists those that nobody asked to leave out. */
export function chooseContent(
  plants: readonly PlantItem[],
  items: readonly WorkItem[],
  { omit = [], keep = [] }: ContentChoices,
): { isContent: (field: string) => boolean; guessed: string[] } {
  const itemFields = fieldsOf(items);
  const fields = [...new Set([...itemFields, ...fieldsOf(plants)])];
  const inItems = keys(itemFields);
  const kept = keys([
    ...keep,
    ...new Set(plants.flatMap(({ derivedFrom }) => derivedFrom?.field ?? [])),
  ]);
  const hidden = keys(omit);
  if (plants.some(({ winner }) => winner)) hidden.add("winner");
  const guessed: string[] = [];
  for (const field of fields) {
    const key = columnKey(field);
    if (hidden.has(key) || kept.has(key)) continue;
    const onlyPlants = !inItems.has(key);
    const isPrivate = onlyPlants && PRIVATE_PREFIX.test(field);
    const nested = [items, plants].some((list) =>
      list.some(({ content }) => nestsLabel(content[field])),
    );
    const isNote = onlyPlants && (NOTES.has(key) || (items.length > 0 && MAY_BE_NOTE.test(key)));
    if (isPrivate || LABELS.has(key) || isNote || nested) {
      hidden.add(key);
      if (!isPrivate) guessed.push(field);
    } else if (onlyPlants) refuseAnswerKey(field, plants);
  }
  return { isContent: (field) => !hidden.has(columnKey(field)), guessed };
}
