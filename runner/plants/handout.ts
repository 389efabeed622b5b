import { sha256Hex } from "../../core/crypto/hash.ts";
import { option, ValidationError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { plantsProtocol } from "../../core/kinds/plants/protocol.ts";
import { trialsNeeded } from "../../core/stats/wilson.ts";
import {
  type Manifest,
  type PlantsBrief,
  PlantsPlan,
  type PlantsPlanInput,
} from "../../schemas/plants.ts";
import { type Blinded, type HandoutItem, mixPlants, type Scoring } from "../../sdk/plants/blind.ts";
import type { CopyChoices } from "../../sdk/plants/copies.ts";
import { findGiveaways } from "../../sdk/plants/giveaways.ts";
import { columnKey, type TableFormat } from "../formats/tables/rows.ts";
import { formatTable } from "../formats/tables/table.ts";
import { type PlantInputs, type PlantSources, readPlantInputs } from "./inputs.ts";

export interface Handout
  extends Blinded,
    Pick<PlantInputs, "format" | "columns" | "notes" | "shortfalls"> {
  brief: PlantsBrief;
}

async function fromManifest(
  manifest: Manifest,
  { items }: PlantInputs,
  scoring: Scoring,
  formatHandout: (rows: HandoutItem[]) => string,
): Promise<Blinded> {
  const contents = new Map(items.map(({ id, content }) => [id, content]));
  // Sorted, because the order of a seeded manifest gives its plants away.
  const ids = manifest.itemIds.toSorted();
  const handout = ids.map((id) => ({ id, ...contents.get(id) }));
  const handoutText = formatHandout(handout);
  const planted = new Set(manifest.plants.map(({ item }) => item.itemId));
  const [plants, real] = [
    items.filter(({ id }) => planted.has(id)),
    items.filter(({ id }) => !planted.has(id)),
  ];
  return {
    plan: { manifest, ...scoring, handoutSha256: await sha256Hex(handoutText) },
    handout,
    handoutText,
    ownIds: new Map(ids.filter((id) => !planted.has(id)).map((id) => [id, id])),
    kept: manifest.plants.map(({ id, item }) => ({
      id,
      content: contents.get(item.itemId) ?? {},
      itemIds: [item.itemId],
    })),
    warnings: [
      "A manifest is sealed as it is, so its ids are not blinded. The report says so.",
      ...findGiveaways(plants, real, [], new Map()),
    ],
  };
}

/** What would keep even a perfect grader from passing, said before anyone pays for grading. */
function hopeless({ manifest, rule, pair }: PlantsPlanInput, realItems: number): string[] {
  const counts = { reject: 0, accept: 0 };
  for (const { expectedVerdict } of manifest.plants) counts[expectedVerdict]++;
  const needed = trialsNeeded(rule?.minLowerBound ?? 0, 0) ?? Number.POSITIVE_INFINITY;
  const causes = [
    counts.reject === 0 && "there is no known-bad plant",
    !pair &&
      counts.accept + realItems === 0 &&
      "there is nothing to accept. Add real items or known-good plants",
    Object.values(counts).some((count) => count > 0 && count < needed) &&
      `there are too few known-bad or known-good plants for ${option("minLowerBound")}`,
  ];
  return causes.flatMap((cause) => (cause ? [`No grader can pass this run: ${cause}.`] : []));
}

/** One sentence for the kinds that fell short for one reason. */
export function describeShortfalls(shortfalls: PlantInputs["shortfalls"]): string[] {
  const kinds = new Map<string, string[]>();
  for (const { kind, made, why } of shortfalls)
    kinds.set(why, [...(kinds.get(why) ?? []), `${made === 0 ? "no" : made} ${kind}`]);
  return [...kinds].map(
    ([why, counts]) => `Made fewer plants than asked (${counts.join(", ")}): ${why}.`,
  );
}

/** Reads the files, hides the plants, and writes the plan and what the grader is given. */
export async function prepareHandout(
  sources: PlantSources,
  settings: Scoring & Pick<CopyChoices, "repeat"> & { format?: TableFormat | undefined },
): Promise<Handout> {
  const inputs = await readPlantInputs(sources);
  const { plants, items, manifest, columns, derived, notes, shortfalls } = inputs;
  const { format = inputs.format, repeat, ...scoring } = settings;
  const unmade = sources.kinds?.length ? shortfalls.filter(({ made }) => made === 0) : [];
  if (unmade.length > 0)
    throw new ValidationError(
      `${describeShortfalls(unmade).join(" ")} A pass would not cover all that ${option("kinds")} asks for, so ask for fewer.`,
    );
  if (manifest && (repeat !== undefined || sources.pair))
    throw new ValidationError(
      "A manifest is sealed as it is, so its plants cannot be repeated or paired.",
    );
  if (!manifest && plants.length === 0)
    throw new ValidationError(
      ["No plant could be made.", ...describeShortfalls(shortfalls)].join("\n"),
    );

  const spelt = (name: string): string =>
    columns.find((column) => columnKey(column) === columnKey(name)) ?? name;
  const pair = sources.pair?.map(spelt) as [string, string] | undefined;
  const formatHandout = (rows: HandoutItem[]): string =>
    formatTable(format, ["id", ...columns], rows);
  const blinded = manifest
    ? await fromManifest(manifest, inputs, scoring, formatHandout)
    : {
        ...(await mixPlants({ plants, items, derived, repeat, pair, ...scoring, formatHandout })),
        warnings: [],
      };
  const { plan, ownIds } = blinded;
  const brief = await plantsProtocol.briefOf(validate(PlantsPlan, plan, "plan"));
  const warnings = [...inputs.warnings, ...blinded.warnings, ...hopeless(plan, ownIds.size)];
  return { ...blinded, brief, format, columns, notes, shortfalls, warnings };
}
