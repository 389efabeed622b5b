import { sha256Hex } from "../../core/crypto/hash.ts";
import { limitExceeded } from "../../core/errors.ts";
import { formatCount, plural } from "../../core/text/format.ts";
import type { TableFormat } from "../../runner/files/rows.ts";
import { formatTable } from "../../runner/files/table.ts";
import { checkWritable } from "../../runner/files/text.ts";
import { type PlantInputs, readPlantInputs } from "../../runner/plants/inputs.ts";
import { plantsNeeded } from "../../runner/plants/make.ts";
import { homePath, saveRunSecrets } from "../../runner/project/home.ts";
import { LIMITS } from "../../schemas/limits.ts";
import type { Manifest, PlantsPlanInput } from "../../schemas/plants.ts";
import type { Client } from "../../sdk/client.ts";
import { type Blinded, blindPlants, type Scoring } from "../../sdk/plants/blind.ts";
import { findTells } from "../../sdk/plants/giveaways.ts";
import type { SealedRun } from "../../sdk/runs.ts";
import type { ProvenanceInput } from "../../sdk/session.ts";
import type { Ui, Values } from "../parsing/command.ts";
import { collectProvenance } from "../project/provenance.ts";
import { type SEAL_OPTIONS, scoringOf, sourcesOf } from "./options.ts";

type Prepared = Omit<Blinded, "handout">;

export interface SealedFiles extends SealedRun, Prepared {
  format: TableFormat;
  provenance: ProvenanceInput;
  /** Keeps what `unblind` and `close` need in the user's own folder. */
  saveSecrets(): Promise<void>;
}

type Formatter = (rows: Record<string, unknown>[]) => string;

async function prepareManifest(
  manifest: Manifest,
  { items }: PlantInputs,
  scoring: Scoring,
  formatHandout: Formatter,
): Promise<Prepared> {
  const contents = new Map(items.map(({ id, content }) => [id, content]));
  // Sorted, because the order of a seeded manifest gives its plants away.
  const ids = manifest.itemIds.toSorted();
  const handoutText = formatHandout(ids.map((id) => ({ id, ...contents.get(id) })));
  const planted = new Set(manifest.plants.map(({ item }) => item.itemId));
  return {
    plan: { manifest, ...scoring, handoutSha256: await sha256Hex(handoutText) },
    handoutText,
    ownIds: new Map(ids.filter((id) => !planted.has(id)).map((id) => [id, id])),
    warnings: [
      "A manifest is sealed as it is, so its ids are not blinded. The report says so.",
      ...findTells(
        items.filter(({ id }) => planted.has(id)),
        items.filter(({ id }) => !planted.has(id)),
      ),
    ],
  };
}

/** Such as "12 plants (8 known-bad, 4 known-good) among 20 real items". */
export function describeMix({ manifest }: PlantsPlanInput): string {
  const { plants, itemIds } = manifest;
  const bad = plants.filter(({ expectedVerdict }) => expectedVerdict === "reject").length;
  const real = itemIds.length - plants.length;
  const mix = `${formatCount(bad)} known-bad, ${formatCount(plants.length - bad)} known-good`;
  const among = real > 0 ? `among ${plural(real, "real item")}` : "and no real items";
  return `${plural(plants.length, "plant")} (${mix}) ${among}`;
}

/** What would keep even a perfect grader from passing, said before anyone pays for grading. */
function hopeless({ manifest, rule }: PlantsPlanInput): string[] {
  const counts = { reject: 0, accept: 0 };
  for (const { expectedVerdict } of manifest.plants) counts[expectedVerdict]++;
  const bound = rule?.minLowerBound ?? 0;
  const needed = plantsNeeded(bound, 0) ?? Number.POSITIVE_INFINITY;
  const causes = [
    counts.reject === 0 && "there is no known-bad plant",
    counts.reject === manifest.itemIds.length &&
      "there is nothing to accept. Add real items or known-good plants",
    Object.values(counts).some((count) => count > 0 && count < needed) &&
      `there are too few known-bad or known-good plants for --min-lower-bound ${bound}`,
  ];
  return causes.flatMap((cause) => (cause ? [`No grader can pass this run: ${cause}.`] : []));
}

/** Reads the files, hides the plants and seals the plan. The caller writes the handout. */
export async function sealFiles(
  client: Client,
  options: Values<typeof SEAL_OPTIONS>,
  ui: Ui,
  preferred?: TableFormat,
): Promise<SealedFiles> {
  const scoring = scoringOf(options);
  const provenance = await collectProvenance(options);
  ui.progress("Reading the plants and the items");
  const inputs = await readPlantInputs(sourcesOf(options));
  const { plants, items, manifest, columns } = inputs;
  if (plants.length + items.length > LIMITS.itemsPerRun) {
    throw limitExceeded("itemsPerRun", "The count of items and plants");
  }
  const format = options.format ?? preferred ?? inputs.format;
  const formatHandout: Formatter = (rows) => formatTable(format, ["id", ...columns], rows);
  const prepared = manifest
    ? await prepareManifest(manifest, inputs, scoring, formatHandout)
    : await blindPlants({ plants, items, ...scoring, formatHandout });
  const { plan, ownIds } = prepared;
  const warnings = [...inputs.warnings, ...prepared.warnings, ...hopeless(plan)];
  for (const note of inputs.notes) ui.note(note);
  for (const warning of warnings) ui.warn(warning);

  await checkWritable(homePath("runs", "probe"));
  ui.progress(`Sealing ${describeMix(plan)}`);
  const { checker, withhold } = options;
  const sealed = await client.seal({ kind: "plants", plan, checker, withhold, provenance });
  const secrets = { ownIds: [...ownIds], ...(withhold && { opening: sealed.opening }) };
  const saveSecrets = (): Promise<void> => saveRunSecrets(sealed.run, secrets);
  return { ...sealed, ...prepared, warnings, format, provenance, saveSecrets };
}
