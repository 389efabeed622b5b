import { toHex } from "../../core/crypto/bytes.ts";
import { randomBytes } from "../../core/crypto/random.ts";
import { contentDigest } from "../../core/kinds/plants/disclosure.ts";
import { quote } from "../../core/text/format.ts";
import { utf8Length } from "../../core/text/utf8-length.ts";
import { LIMITS } from "../../schemas/limits.ts";
import type {
  DerivedFrom,
  Disclosure,
  Finding,
  GradedPlant,
  ItemScore,
  PlantsResult,
} from "../../schemas/plants.ts";
import { redact } from "../secrets.ts";
import type { Blinded, Content } from "./blind.ts";

/** A plant as the grader saw it. This stays with the sealer, unless it is disclosed. */
export interface KeptPlant {
  id: string;
  content: Content;
  derivedFrom?: DerivedFrom | undefined;
  /** The ids that it went out under. */
  itemIds: string[];
  /** Keeps a short content from being guessed from its digest. */
  salt?: string;
}

/** A grader's scores and reasons, under the handout's ids. */
export interface Answers {
  results: readonly ItemScore[];
  reasons: ReadonlyMap<string, string>;
}

/** Beyond this, the digests would crowd the plants themselves out of a request. */
const MOST_DIGESTS = 20_000;

/** The value that a reader of its JSON would get, which is what a digest can be checked against. */
const asJson = <T>(value: T): T =>
  JSON.parse(JSON.stringify(value), (_, each) =>
    typeof each === "string" ? each.toWellFormed() : each,
  );

export async function keepPlants(
  plants: KeptPlant[],
): Promise<{ kept: KeptPlant[]; contentDigests?: string[] }> {
  if (plants.length > MOST_DIGESTS) return { kept: plants };
  const kept = plants.map((plant) => ({ ...asJson(plant), salt: toHex(randomBytes(16)) }));
  return { kept, contentDigests: await Promise.all(kept.map(contentDigest)) };
}

/** Each missed plant, with what it said and the reason that came with the wrong answer. */
export function findingsOf(
  result: PlantsResult | null,
  kept: readonly KeptPlant[],
  answers: Answers,
): Finding[] {
  const keptById = new Map(kept.map((plant) => [plant.id, plant]));
  const scores = new Map(answers.results.map(({ itemId, score }) => [itemId, score]));
  const wrongScore = ({ score }: GradedPlant, copy: number): number | null =>
    result?.pair ? 2 - (copy % 2) : score;
  return (result?.plants ?? []).flatMap((plant) => {
    const { id, kind, expectedVerdict, score, outcome } = plant;
    const own = keptById.get(id);
    if (outcome !== "missed" || !own) return [];
    const { content, derivedFrom, itemIds } = own;
    const wrong = itemIds.find((itemId, copy) => scores.get(itemId) === wrongScore(plant, copy));
    const reason = answers.reasons.get(wrong ?? "") ?? null;
    return [
      { id, kind, expectedVerdict, score, content, reason, ...(derivedFrom && { derivedFrom }) },
    ];
  });
}

/** Whoever never saw the handout knows its items only by their own ids. */
export function withOwnIds(
  warnings: readonly string[],
  { kept, ownIds }: Pick<Blinded, "kept" | "ownIds">,
): string[] {
  const own = new Map(ownIds);
  for (const { id, itemIds } of kept) for (const itemId of itemIds) own.set(itemId, id);
  return warnings.map((text) => text.replace(/"(i_\w+)"/g, (_, id) => quote(own.get(id) ?? id)));
}

const LONGEST_REASON = 2000;

/** As many findings as one receipt holds, with the salts that tie them to the seal. */
export function disclosureOf(findings: readonly Finding[], kept: readonly KeptPlant[]): Disclosure {
  const salts = new Map(kept.map(({ id, salt }) => [id, salt]));
  let room = LIMITS.disclosureBytes - 100;
  const plants = findings.flatMap(({ id, content, derivedFrom, reason }) => {
    const salt = salts.get(id);
    if (room < 200) return [];
    const sealed = { content, derivedFrom };
    // Content must match the seal, so a secret in it cannot be blanked out.
    if (salt === undefined || redact(sealed) !== sealed) return [];
    const plant = asJson({
      id,
      ...sealed,
      salt,
      reason: redact(reason)?.slice(0, LONGEST_REASON) ?? null,
    });
    const size = utf8Length(JSON.stringify(plant)) + 1;
    if (size > room) return [];
    room -= size;
    return [plant];
  });
  return { type: "disclose", plants };
}
