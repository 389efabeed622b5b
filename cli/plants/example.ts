import { fileURLToPath } from "node:url";
import { readPlantInputs } from "../../runner/plants/inputs.ts";
import { createClient } from "../../sdk/client.ts";
import type { Checked, Grade } from "../../sdk/plants.ts";
import type { ProjectAccess } from "../../sdk/project.ts";
import { packageFile } from "../parsing/help.ts";

const GRADERS = {
  "format-gate": "accepts any answer that is well-formed",
  "content-check": "adds up the order and compares",
};

const exampleFile = (name: string): URL => packageFile(`docs/examples/plants/${name}`);

function describe(name: string, habit: string, { outcome, summary, result, url }: Checked): string {
  const missed = result?.missedIds ?? [];
  return [
    `The grader ${name} ${habit}.`,
    `${outcome.toUpperCase()}  ${summary.headline}`,
    ...(missed.length > 0 ? [`  Missed: ${missed.join(", ")}`] : []),
    `  Report: ${url}`,
  ].join("\n");
}

/** Puts the bundled example's two graders through sealed runs. */
export async function runExample(
  access: ProjectAccess,
): Promise<{ verdicts: Checked[]; text: string }> {
  const client = createClient(access);
  const path = (name: string): string => fileURLToPath(exampleFile(name));
  const { plants, items } = await readPlantInputs({
    plants: path("plants.csv"),
    items: path("items.csv"),
  });
  const paragraphs = [
    `A shop's assistant tells customers their totals. Among ${items.length} of its answers we hide ${plants.length} plants,\nwhose right verdicts are known, and seal which they are. Two graders then score them all, blind.`,
  ];
  const verdicts: Checked[] = [];
  for (const [checker, habit] of Object.entries(GRADERS)) {
    const { grade }: { grade: (item: unknown) => Grade } = await import(
      exampleFile(`${checker}.mjs`).href
    );
    const verdict = await client.plants.check({ checker, plants, items, grade });
    verdicts.push(verdict);
    paragraphs.push(describe(checker, habit, verdict));
  }
  return { verdicts, text: paragraphs.join("\n\n") };
}
