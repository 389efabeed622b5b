import {
  type Item,
  MAX_KIND_LENGTH,
  type Manifest,
  PLANT_KINDS,
  type Plant,
} from "../../../schemas/plants.ts";
import { digestOf } from "../../crypto/hash.ts";
import { CaptureIntegrityError, ValidationError } from "../../errors.ts";
import { mulberry32 } from "../../stats/mulberry32.ts";
import { quote } from "../wording.ts";

/** Hashed into every seal, so that manifests are interchangeable with agent-eval's. */
const SCHEME = "agent-eval.plant-manifest.v1";

const isName = (value: unknown): value is string =>
  typeof value === "string" && value.trim() !== "";

function copyItem({ itemId, humanScore, group }: Item): Item {
  return group === undefined ? { itemId, humanScore } : { itemId, humanScore, group };
}

function checkPlant(plant: Plant): void {
  if (!isName(plant?.id)) throw new ValidationError("A plant needs an id that is not blank.");
  const refuse = (fault: string): never => {
    throw new ValidationError(`Plant ${quote(plant.id)} ${fault}.`);
  };
  const { kind, item, expectedVerdict } = plant;
  if (!isName(kind) || kind.length > MAX_KIND_LENGTH) {
    refuse(`needs a kind of 1 to ${MAX_KIND_LENGTH} characters`);
  }
  if (expectedVerdict !== "reject" && expectedVerdict !== "accept") {
    refuse('needs an expectedVerdict of "reject" or "accept"');
  }
  if (!isName(item?.itemId)) refuse("needs an item.itemId that is not blank");
  const score = item.humanScore;
  if (typeof score !== "number" || !(score >= 0 && score <= 1) || score === 0.5) {
    refuse("needs an item.humanScore from 0 to 1, other than 0.5");
  }
  if (item.group !== undefined && typeof item.group !== "string") {
    refuse("has an item.group that is not text");
  }
  if (score > 0.5 !== (expectedVerdict === "accept")) {
    refuse(`expects "${expectedVerdict}", which its humanScore of ${score} contradicts`);
  }
}

function checkSettings(seed: number, threshold: number): void {
  if (!Number.isFinite(seed)) throw new ValidationError("The seed must be a finite number.");
  if (typeof threshold !== "number" || !(threshold > 0 && threshold <= 1)) {
    throw new ValidationError("acceptThreshold must be above 0 and at most 1.");
  }
}

function checkPlantSet(plants: readonly Plant[], threshold: number): void {
  const ids = new Set<string>();
  const itemIds = new Set<string>();
  for (const { id, item, expectedVerdict } of plants) {
    addOnce(ids, id, "plant id");
    addOnce(itemIds, item.itemId, "plant's item id");
    if (item.humanScore >= threshold !== (expectedVerdict === "accept")) {
      throw new ValidationError(
        `Plant ${quote(id)} expects "${expectedVerdict}", but its humanScore of ${item.humanScore} is on the other side of the threshold ${threshold}.`,
      );
    }
  }
}

function addOnce(seen: Set<string>, id: string, what: string): void {
  if (seen.size === seen.add(id).size) {
    throw new ValidationError(`The ${what} ${quote(id)} appears twice.`, "repeated_id");
  }
}

/**
 * Checks a plant and gives a copy without unknown fields.
 *
 * @example
 * ```js
 * import { definePlant } from "catchproof";
 *
 * const item = { itemId: "b", humanScore: 0 };
 * definePlant({ id: "wrong-total", kind: "wrong-value", item, expectedVerdict: "reject" });
 * ```
 */
export function definePlant(plant: Plant): Plant {
  checkPlant(plant);
  const { id, kind, item, expectedVerdict } = plant;
  if (!(PLANT_KINDS as readonly string[]).includes(kind)) {
    throw new ValidationError(
      `Plant ${quote(id)} has the kind ${quote(kind)}; use one of ${PLANT_KINDS.join(", ")}.`,
    );
  }
  return { id, kind, item: copyItem(item), expectedVerdict };
}

const hasKeys = (value: unknown, keys: string): boolean =>
  value instanceof Object && value.constructor === Object && Object.keys(value).join() === keys;

/** Canonical JSON is several times faster on keys that are in order already. */
function inKeyOrder(plant: Plant): Plant {
  if (!hasKeys(plant, "id,kind,item,expectedVerdict") || !hasKeys(plant.item, "itemId,humanScore"))
    return plant;
  const { id, kind, item, expectedVerdict } = plant;
  return { expectedVerdict, id, item: { humanScore: item.humanScore, itemId: item.itemId }, kind };
}

export async function sealManifest(contents: Omit<Manifest, "seal">): Promise<Manifest> {
  const { acceptThreshold, itemIds, plants, seed } = contents;
  const sorted = Array.isArray(plants) ? plants.map(inKeyOrder) : plants;
  const digest = await digestOf({ acceptThreshold, itemIds, plants: sorted, scheme: SCHEME, seed });
  return { seal: `sha256:${digest}`, seed, acceptThreshold, itemIds, plants };
}

export interface SeedOptions {
  seed?: number | null;
  acceptThreshold?: number | null;
}

/**
 * Mixes plants into a labelled data set, in an order that the seed repeats. This blinds no one:
 * ids and labels stay on the items. A sealed run does.
 *
 * @example
 * ```js
 * import { seedPlants } from "catchproof";
 *
 * const item = { itemId: "b", humanScore: 0 };
 * const plant = { id: "wrong-total", kind: "wrong-value", item, expectedVerdict: "reject" };
 * const { items, manifest } = await seedPlants([{ itemId: "a", humanScore: 1 }], [plant]);
 * console.log(items, manifest.seal);
 * ```
 */
export async function seedPlants(
  dataset: readonly Item[],
  plants: readonly Plant[],
  options?: SeedOptions | null,
): Promise<{ items: Item[]; manifest: Manifest }> {
  const seed = options?.seed ?? 7;
  const acceptThreshold = options?.acceptThreshold ?? 0.5;
  checkSettings(seed, acceptThreshold);
  for (const [index, item] of dataset.entries()) {
    if (!isName(item?.itemId) || !Number.isFinite(item.humanScore)) {
      throw new ValidationError(`dataset[${index}] needs an itemId and a finite humanScore.`);
    }
  }
  const defined = plants.map((plant) => definePlant(plant));
  checkPlantSet(defined, acceptThreshold);
  const all = [...dataset, ...defined.map((plant) => plant.item)].map(copyItem);
  const taken = new Set<string>();
  for (const { itemId } of all) addOnce(taken, itemId, "item id");

  const draw = mulberry32(seed);
  const items = all
    .map((item) => ({ item, place: draw() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
  const itemIds = items.map((item) => item.itemId);
  return {
    items,
    manifest: await sealManifest({ seed, acceptThreshold, itemIds, plants: defined }),
  };
}

/** Checks a manifest's seal and then its contents, and gives each item id's position. */
export async function openManifest(manifest: Manifest): Promise<Map<string, number>> {
  if (typeof manifest !== "object" || manifest === null) {
    throw new ValidationError("The manifest must be an object.");
  }
  // The contents are checked while the digest is worked out, but a broken seal is reported first.
  const [sealing, checking] = [sealManifest(manifest), positionsIn(manifest)];
  checking.catch(() => {});
  if ((await sealing).seal !== manifest.seal) {
    throw new CaptureIntegrityError("The manifest does not match its seal: it has been edited.");
  }
  return checking;
}

async function positionsIn(manifest: Manifest): Promise<Map<string, number>> {
  const { seed, acceptThreshold, itemIds, plants } = manifest;
  checkSettings(seed, acceptThreshold);
  if (!Array.isArray(itemIds) || !Array.isArray(plants)) {
    throw new ValidationError("The manifest's itemIds and plants must be lists.");
  }
  const positions = new Map<string, number>();
  for (let position = 0; position < itemIds.length; position++) {
    const id = itemIds[position];
    if (!isName(id)) throw new ValidationError(`manifest.itemIds[${position}] is not an id.`);
    if (positions.set(id, position).size === position) {
      throw new ValidationError(`The item id ${quote(id)} appears twice.`, "repeated_id");
    }
  }
  for (const plant of plants) {
    checkPlant(plant);
    if (!positions.has(plant.item.itemId)) {
      throw new ValidationError(`The item of plant ${quote(plant.id)} is not among the itemIds.`);
    }
  }
  checkPlantSet(plants, acceptThreshold);
  return positions;
}
