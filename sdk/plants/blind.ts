import { sha256Hex } from "../../core/crypto/hash.ts";
import { randomBytes, toBase32 } from "../../core/crypto/random.ts";
import { limitExceeded, ValidationError } from "../../core/errors.ts";
import { sealManifest } from "../../core/kinds/plants/manifest.ts";
import { quote } from "../../core/text/format.ts";
import { LIMITS } from "../../schemas/limits.ts";
import {
  type DerivedFrom,
  type ExpectedVerdict,
  PassRule,
  type Plant,
  type PlantsPlanInput,
  type Scale,
} from "../../schemas/plants.ts";
import { type CopyChoices, layOutCopies } from "./copies.ts";
import { type KeptPlant, keepPlants } from "./findings.ts";
import { type ContentChoices, checkChoices, fieldsOf } from "./labels.ts";
import { screen } from "./screen.ts";

export type Content = Record<string, unknown>;

/** Real work. It needs no label. */
export interface WorkItem<C extends Content = Content> {
  id: string;
  content: C;
}

/** An item whose right verdict is known. */
export interface PlantItem<C extends Content = Content> extends WorkItem<C> {
  /** Default: `reject`. */
  expectedVerdict?: ExpectedVerdict;
  /** Any short label. Default: `unspecified`. */
  kind?: string;
  /** The good item that it was made from. */
  derivedFrom?: DerivedFrom;
  /** Of a pair: 1 if the first of its two fields is the better, 2 if the second is. */
  winner?: 1 | 2;
}

/** What a grader is given: an item's content under a fresh id. */
export type HandoutItem<C extends Content = Content> = C & { id: string };

export interface Scoring {
  rule?: Partial<PassRule>;
  scale?: Partial<Scale>;
  /** Default: the middle of the scale. */
  threshold?: number;
  /** Declares that the plants are real work, drawn at random and labelled. */
  sampled?: boolean;
}

export interface BlindInput<C extends Content = Content>
  extends Scoring,
    ContentChoices,
    CopyChoices {
  plants: readonly PlantItem<C>[];
  items?: readonly WorkItem<C>[];
  /** The plants were made by changing good answers. Default: whether any has `derivedFrom`. */
  derived?: boolean;
  /** Writes the handout file, whose digest the plan holds. Default: JSON Lines. */
  formatHandout?: (handout: HandoutItem<C>[]) => string;
}

export interface Blinded<C extends Content = Content> {
  plan: PlantsPlanInput;
  /** All that the grader may see. */
  handout: HandoutItem<C>[];
  handoutText: string;
  /** Real items' own ids, by handout id. Keep it from the grader: the rest are the plants. */
  ownIds: Map<string, string>;
  /** What findings and disclosures are made from. Keep it from the grader too. */
  kept: KeptPlant[];
  warnings: string[];
}

const ID_LENGTH = 14;

/** The prefix keeps a spreadsheet from reading an id as a number or a date. */
function freshIds(count: number): string[] {
  const bytes = randomBytes(count * ID_LENGTH);
  return Array.from(
    { length: count },
    (_, index) => `i_${toBase32(bytes.subarray(index * ID_LENGTH, (index + 1) * ID_LENGTH))}`,
  );
}

export function checkItems(items: readonly WorkItem[], list: string): void {
  const seen = new Set<string>();
  for (const [index, { id, content }] of items.entries()) {
    const place = `${list}[${index}]`;
    if (typeof id !== "string" || id.trim() === "")
      throw new ValidationError(`${place} needs an id.`);
    if (seen.has(id))
      throw new ValidationError(`${place} repeats the id ${quote(id)}.`, "repeated_id");
    if (typeof content !== "object" || content === null || Array.isArray(content)) {
      throw new ValidationError(`${place} needs its fields in an object named content.`);
    }
    if (Object.hasOwn(content, "id")) {
      throw new ValidationError(`${place}.content has an id, which would unblind it. Remove it.`);
    }
    seen.add(id);
  }
}

/** A label or a rule in the wrong place would give way to its default. */
function checkPlaces(input: Pick<BlindInput, "plants" | "rule">): void {
  const saysGood = (members: object, names: RegExp, words: RegExp): boolean =>
    Object.entries(members).some(([name, value]) => names.test(name) && words.test(`${value}`));
  const at = input.plants.findIndex(
    (plant) =>
      !plant.expectedVerdict &&
      (saysGood(plant.content, /^expected(?:_?verdict)?$/i, /^accept$/) ||
        saysGood(
          plant,
          /^(?:expected(?:_?verdict)?|label|verdict)$/i,
          /^(?:accept(?:ed)?|pass(?:ed)?|good)$/i,
        )),
  );
  if (at >= 0)
    throw new ValidationError(`plants[${at}] is known-good, so give it expectedVerdict: "accept".`);
  const stray = Object.keys(input).find((name) => name in PassRule.shape);
  if (stray) throw new ValidationError(`${stray} is not a setting. Put it inside rule.`);
  if (input.rule !== undefined && typeof input.rule !== "object")
    throw new ValidationError("rule must be an object, such as { minCatch: 0.9 }.");
}

/** A plant as a manifest holds it, under the id that the grader knows it by. */
export function manifestPlant(plant: Omit<PlantItem, "content">, itemId: string): Plant {
  const { id, kind = "unspecified", expectedVerdict = "reject" } = plant;
  const humanScore = expectedVerdict === "accept" ? 1 : 0;
  return { id, kind, item: { itemId, humanScore }, expectedVerdict };
}

/** The settings that were given, since a plan cannot hold `undefined`. */
export function givenScoring({ rule, scale, threshold, sampled }: Scoring): Scoring {
  const given = <T extends object>(settings: T): T =>
    Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)) as T;
  return given({
    rule: rule && given(rule),
    scale: scale && given(scale),
    threshold,
    sampled: sampled || undefined,
  });
}

const toJsonLines = (rows: readonly unknown[]): string =>
  rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Puts screened plants among real work, under fresh ids and in a random order, and writes the plan. */
export async function mixPlants<C extends Content>(
  input: BlindInput<C>,
): Promise<Omit<Blinded<C>, "warnings">> {
  const { plants, items = [], formatHandout = toJsonLines } = input;
  const { contentsOf, copies, design } = layOutCopies(input);
  const total = items.length + plants.length * copies;
  if (total > LIMITS.itemsPerRun)
    throw limitExceeded("itemsPerRun", "The count of items and plants");
  const ids = freshIds(total);
  const idsOf = plants.map((_, at) =>
    ids.slice(items.length + at * copies, items.length + (at + 1) * copies),
  );
  const contents = plants.map(contentsOf);

  // One order of fields for every row, or the order itself would mark the plants.
  const places = new Map(fieldsOf([...items, ...plants]).map((field, place) => [field, place]));
  const rank = ([field]: [string, unknown]): number => places.get(field) as number;
  const handout = [...items.map(({ content }) => content), ...contents.flat()]
    .map((content, index) => {
      const members = Object.entries(content).sort((a, b) => rank(a) - rank(b));
      return Object.fromEntries([["id", ids[index]], ...members]) as HandoutItem<C>;
    })
    // The ids are cryptographically random, so their order is too.
    .sort((a, b) => (a.id < b.id ? -1 : 1));

  const manifest = await sealManifest({
    seed: 0,
    acceptThreshold: 0.5,
    itemIds: handout.map((item) => item.id),
    plants: plants.map((plant, index) => manifestPlant(plant, idsOf[index]?.[0] as string)),
  });
  const { kept, contentDigests } = await keepPlants(
    plants.map(({ id, derivedFrom }, index) => ({
      id,
      content: contents[index]?.[0] as Content,
      derivedFrom,
      itemIds: idsOf[index] as string[],
    })),
  );
  const handoutText = formatHandout(handout);
  const plan: PlantsPlanInput = {
    manifest,
    ...givenScoring(input),
    ...design,
    ...(copies > 1 && { copies: idsOf.map((own) => own.slice(1)) }),
    ...((input.derived || plants.some(({ derivedFrom }) => derivedFrom)) && { derived: true }),
    ...(contentDigests && { contentDigests }),
    blinded: true,
    handoutSha256: await sha256Hex(handoutText),
  };
  const ownIds = new Map(items.map((item, index) => [ids[index] as string, item.id]));
  return { plan, handout, handoutText, ownIds, kept };
}

/** Takes the labels off plants and real work, and mixes them. */
export async function blindPlants<C extends Content>(input: BlindInput<C>): Promise<Blinded<C>> {
  const { items: work = [], keep = [], pair = [] } = input;
  checkItems(input.plants, "plants");
  checkItems(work, "items");
  checkPlaces(input);
  checkChoices(input, fieldsOf([...work, ...input.plants]));
  const { plants, items, notes, warnings } = screen(input.plants, work, {
    ...input,
    keep: [...keep, ...pair],
  });
  const mixed = await mixPlants({ ...input, plants, items } as BlindInput<C>);
  return { ...mixed, warnings: [...notes, ...warnings] };
}
