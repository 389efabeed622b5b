import { fileURLToPath } from "node:url";
import { readPlantInputs } from "../../runner/plants/inputs.ts";
import { createClient } from "../../sdk/client.ts";
import type { Grade } from "../../sdk/plants/grade.ts";
import type { Checked } from "../../sdk/plants.ts";
import type { ProjectAccess } from "../../sdk/project.ts";
import { packageFile } from "../parsing/help.ts";

const GRADERS = {
  "format-gate": "accepts any answer that is well-formed",
  "content-check": "adds up the order and compares",
};

const exampleFile = (name: string): URL => packageFile(`docs/examples/plants/${name}`);

const SHOWN = 2;

function describe(
  name: string,
  habit: string,
  { outcome, summary, findings, url }: Checked,
): string {
  const shown = findings
    .slice(0, SHOWN)
    .flatMap(({ id, content, reason }) => [
      `  Missed ${id}: for "${content.order}", the answer "${content.answer}"`,
      `    The grader said: ${reason}`,
    ]);
  const rest = findings.slice(SHOWN).map(({ id }) => id);
  return [
    `The grader ${name} ${habit}.`,
    `${outcome.toUpperCase()}  ${summary.headline}`,
    ...shown,
    ...(rest.length > 0 ? [`  Also missed: ${rest.join(", ")}`] : []),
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
    const grader = await import(exampleFile(`${checker}.mjs`).href);
    const grade = (item: unknown): Grade => ({
      score: grader.grade(item),
      reason: grader.explain(item),
    });
    const verdict = await client.plants.check({ checker, plants, items, grade, disclose: true });
    verdicts.push(verdict);
    paragraphs.push(describe(checker, habit, verdict));
  }
  return { verdicts, text: paragraphs.join("\n\n") };
}
