import { sha256Hex } from "../../core/crypto/hash.ts";
import { randomBytes, toBase32 } from "../../core/crypto/random.ts";
import { ValidationError } from "../../core/errors.ts";
import { sealManifest } from "../../core/kinds/plants/manifest.ts";
import { quote } from "../../core/kinds/wording.ts";
import type {
  ExpectedVerdict,
  PassRule,
  Plant,
  PlantsPlanInput,
  Scale,
} from "../../schemas/plants.ts";
import { findTells } from "./giveaways.ts";

export type Content = Record<string, unknown>;

/** Real work. It needs no label. */
export interface WorkItem<C extends Content = Content> {
  id: string;
  content: C;
}

export interface PlantItem<C extends Content = Content> extends WorkItem<C> {
  /** Default: `reject`. */
  expectedVerdict?: ExpectedVerdict;
  /** Any short label. Default: `unspecified`. */
  kind?: string;
}

export type HandoutItem<C extends Content = Content> = C & { id: string };

export interface Scoring {
  rule?: Partial<PassRule>;
  scale?: Partial<Scale>;
  /** Default: the middle of the scale. */
  threshold?: number;
}

export interface BlindInput<C extends Content = Content> extends Scoring {
  plants: readonly PlantItem<C>[];
  items?: readonly WorkItem<C>[];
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

function checkItems(items: readonly WorkItem[], list: string): void {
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

/** A plant as a manifest holds it, under the id that the grader knows it by. */
export function manifestPlant(plant: Omit<PlantItem, "content">, itemId: string): Plant {
  const { id, kind = "unspecified", expectedVerdict = "reject" } = plant;
  const humanScore = expectedVerdict === "accept" ? 1 : 0;
  return { id, kind, item: { itemId, humanScore }, expectedVerdict };
}

/** The settings that were given, since a plan cannot hold `undefined`. */
export function givenScoring({ rule, scale, threshold }: Scoring): Scoring {
  const given = <T extends object>(settings: T): T =>
    Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)) as T;
  return given({ rule: rule && given(rule), scale: scale && given(scale), threshold });
}

const toJsonLines = (rows: readonly unknown[]): string =>
  rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Hides plants among real work, under fresh ids and in a random order, and writes the plan. */
export async function blindPlants<C extends Content>(input: BlindInput<C>): Promise<Blinded<C>> {
  const { plants, items = [], formatHandout = toJsonLines } = input;
  checkItems(plants, "plants");
  checkItems(items, "items");
  const all = [...items, ...plants];
  const ids = freshIds(all.length);

  // One order of fields for every row, or the order itself would mark the plants.
  const fields = new Map<string, number>();
  for (const { content } of all) {
    for (const field of Object.keys(content))
      if (!fields.has(field)) fields.set(field, fields.size);
  }
  const rank = ([field]: [string, unknown]): number => fields.get(field) as number;
  const handout = all
    .map(({ content }, index) => {
      const members = Object.entries(content).sort((a, b) => rank(a) - rank(b));
      return Object.fromEntries([["id", ids[index]], ...members]) as HandoutItem<C>;
    })
    // The ids are cryptographically random, so their order is too.
    .sort((a, b) => (a.id < b.id ? -1 : 1));

  const manifest = await sealManifest({
    seed: 0,
    acceptThreshold: 0.5,
    itemIds: handout.map((item) => item.id),
    plants: plants.map((plant, index) => manifestPlant(plant, ids[items.length + index] as string)),
  });
  const handoutText = formatHandout(handout);
  const handoutSha256 = await sha256Hex(handoutText);
  return {
    plan: { manifest, ...givenScoring(input), blinded: true, handoutSha256 },
    handout,
    handoutText,
    ownIds: new Map(items.map((item, index) => [ids[index] as string, item.id])),
    warnings: findTells(plants, items),
  };
}
