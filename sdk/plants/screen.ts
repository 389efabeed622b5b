import { option } from "../../core/errors.ts";
import { nameSome } from "../../core/text/format.ts";
import { columnKey } from "../../core/text/words.ts";
import type { PlantItem, WorkItem } from "./blind.ts";
import { findGiveaways } from "./giveaways.ts";
import { answerKeyWarnings, type ContentChoices, chooseContent, fieldsOf } from "./labels.ts";
import { inManner, mannerOf } from "./manner.ts";

export interface Screened {
  plants: PlantItem[];
  items: WorkItem[];
  /** The fields that the grader will see, in order. */
  columns: string[];
  notes: string[];
  warnings: string[];
}

/** `names` gives the name that each field is handed out under. */
function renamed<Item extends WorkItem>(item: Item, names: ReadonlyMap<string, string>): Item {
  const members = Object.entries(item.content).filter(([field]) => names.has(field));
  return {
    ...item,
    content: Object.fromEntries(members.map(([field, value]) => [names.get(field), value])),
  };
}

/** A plant's `Answer` is the items' `answer`. */
function spellAs(model: string[], fields: string[]): Map<string, string> {
  const spelling = new Map(model.toReversed().map((field) => [columnKey(field), field]));
  const own = new Set(model);
  return new Map(
    fields.map((field) => [
      field,
      own.has(field) ? field : (spelling.get(columnKey(field)) ?? field),
    ]),
  );
}

/** Parts what the grader may see from what it may not, and warns of what still marks the plants. */
export function screen(
  given: readonly PlantItem[],
  work: readonly WorkItem[],
  choices: ContentChoices,
): Screened {
  const { isContent, guessed } = chooseContent(given, work, choices);
  const itemFields = fieldsOf(work).filter(isContent);
  const derivedFields = fieldsOf(given.filter(({ derivedFrom }) => derivedFrom));
  const names = spellAs(
    work.length > 0 ? itemFields : derivedFields,
    fieldsOf(given).filter(isContent),
  );
  const sameNames = spellAs(itemFields, itemFields);
  const items = work.map((item) => renamed(item, sameNames));
  const manners = new Map(itemFields.map((field) => [field, mannerOf(items, field)]));
  const plants = given.map((each) => {
    const plant = renamed(each, names);
    if (items.length > 0) plant.content = inManner(plant.content, manners);
    const from = plant.derivedFrom;
    return from
      ? { ...plant, derivedFrom: { ...from, field: names.get(from.field) ?? from.field } }
      : plant;
  });
  const columns = [...new Set([...itemFields, ...names.values()])];
  const notes = [
    guessed.length > 0 &&
      `Kept from the grader, as labels or notes: ${nameSome(guessed, 12)}. To hand one out, name it with ${option("keep")}.`,
    columns.length === 0 && "The items have no content, so the handout holds only ids.",
  ].filter((note) => note !== false);
  return {
    plants,
    items,
    columns,
    notes,
    warnings: [
      ...findGiveaways(plants, items, columns, manners),
      ...answerKeyWarnings(plants, columns, choices, itemFields),
    ],
  };
}
