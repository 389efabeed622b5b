import { LIMITS } from "../../../schemas/limits.ts";
import { Disclosure, type PlantsPlan, type PlantsResult } from "../../../schemas/plants.ts";
import { digestOf } from "../../crypto/hash.ts";
import { limitExceeded, ValidationError } from "../../errors.ts";
import { canonicalBytes } from "../../json/canonical.ts";
import { validate } from "../../json/validate.ts";
import { quote } from "../wording.ts";

type Opened = Pick<Disclosure["plants"][number], "content" | "derivedFrom" | "salt">;

export const contentDigest = ({ content, derivedFrom, salt }: Opened): Promise<string> =>
  digestOf({ content, salt, ...(derivedFrom && { derivedFrom }) });

/** Checks disclosed plants against the seal, and gives their ids. */
export async function checkDisclosure(
  body: unknown,
  { plan, result }: { plan: PlantsPlan; result: PlantsResult },
): Promise<string[]> {
  if (canonicalBytes(body).length > LIMITS.disclosureBytes)
    throw limitExceeded("disclosureBytes", "The disclosure");
  validate(Disclosure, body, "disclosure");
  const digests = new Map(
    plan.manifest.plants.map(({ id }, index) => [id, plan.contentDigests?.[index]]),
  );
  const undisclosed = new Set(result.missedIds);
  // As it was signed, since parsing would drop a field such as `__proto__`.
  const { plants } = body as Disclosure;
  for (const plant of plants) {
    if (!undisclosed.delete(plant.id))
      throw new ValidationError(
        `${quote(plant.id)} is not a missed plant of this run, or is disclosed twice.`,
      );
    if ((await contentDigest(plant)) !== digests.get(plant.id))
      throw new ValidationError(
        `The disclosed content of ${quote(plant.id)} is not what was sealed.`,
        "plan_mismatch",
      );
  }
  return plants.map(({ id }) => id);
}
