import { isDisclosure } from "../../core/kinds/disclosures.ts";
import { BATTERY, type BatteryKind } from "../../core/kinds/plants/battery.ts";
import { PLANT_NOUN } from "../../core/kinds/plants/pass-rule.ts";
import { isSealed, type Reported } from "../../core/runs/reported.ts";
import type { Disclosure, Finding, GradedPlant, PlantsResult } from "../../schemas/plants.ts";
import type { Block, Cell, Finding as Shown } from "../document.ts";

type Told = Pick<Finding, "id" | "content" | "reason" | "derivedFrom">;

/** What is known of the misses' content: all of it where the run was made, and else what was disclosed. */
export function toldOf(run: (Reported & { findings?: Finding[] }) | undefined): Map<string, Told> {
  const decisions = run && isSealed(run) ? run.decisions : [];
  const disclosed = decisions.flatMap(({ decision }) =>
    isDisclosure(decision) ? (decision as Disclosure).plants : [],
  );
  return new Map([...disclosed, ...(run?.findings ?? [])].map((told) => [told.id, told]));
}

function textOf(value: unknown): string {
  const text = typeof value === "string" ? value : JSON.stringify(value ?? null);
  return text.trim() === "" ? JSON.stringify(text) : text;
}

const list = (scores: readonly (number | null)[]): string =>
  scores.map((score) => score ?? "none").join(", ");

function answersOf({ score, scores, exchanged }: GradedPlant): [string, Cell] {
  if (!exchanged) return scores ? ["Scores", list(scores)] : ["Score", score];
  const chose = (choices: typeof exchanged = [], better: number): string =>
    choices
      .map((choice) =>
        choice === null ? "neither" : `the ${choice === better ? "better" : "worse"}`,
      )
      .join(", ");
  return [
    "It chose",
    `${chose(scores, 1)} when the better came first, and ${chose(exchanged, 2)} when it came second`,
  ];
}

function mistakeOf({ kind, expectedVerdict }: GradedPlant): string {
  const what = Object.hasOwn(BATTERY, kind)
    ? BATTERY[kind as BatteryKind]
    : `a ${PLANT_NOUN[expectedVerdict]}`;
  return `${expectedVerdict === "accept" ? "rejected" : "accepted"} ${what}`;
}

function show(
  { id, content, derivedFrom, reason }: Told,
  plant?: GradedPlant,
  pair?: readonly string[],
): Shown {
  const [before, after] = [derivedFrom?.answer, content[derivedFrom?.field ?? ""]].map(textOf) as [
    string,
    string,
  ];
  // A difference in white space alone would not show.
  const differs =
    derivedFrom !== undefined && before.replace(/\s+/g, "") !== after.replace(/\s+/g, "");
  const nameOf = (field: string): string =>
    ["Better", "Worse"][pair?.indexOf(field) ?? -1] ?? field;
  const fields = Object.entries(content).filter(
    ([field]) => !differs || field !== derivedFrom?.field,
  );
  return {
    group: plant?.kind,
    title: id,
    label: plant && { text: pair ? "chose the worse answer" : mistakeOf(plant), tone: "bad" },
    difference: differs ? { before, after } : undefined,
    facts: [
      ...fields.map(([field, value]): [string, Cell] => [nameOf(field), textOf(value)]),
      ...(plant ? [answersOf(plant)] : []),
      ...(reason ? [["Its reason", reason] as const] : []),
    ],
  };
}

/** So many fit a terminal's screen beside the rest. */
const SCREENFUL = 5;

/** The misses whose content is known, with the kind that fooled the grader most coming first. */
export function findingBlocks(
  result: PlantsResult,
  told: ReadonlyMap<string, Told>,
  kinds: readonly string[],
): Block[] {
  const places = new Map(kinds.map((kind, place) => [kind, place]));
  const findings = result.plants
    .filter(({ id, outcome }) => outcome === "missed" && told.has(id))
    .sort((a, b) => (places.get(a.kind) ?? 0) - (places.get(b.kind) ?? 0))
    .map((plant) => show(told.get(plant.id) as Told, plant, result.pair));
  if (findings.length === 0) return [];
  return [
    {
      type: "findings",
      id: "findings",
      title: "What it got wrong",
      findings,
      screenful: SCREENFUL,
    },
  ];
}

export function disclosedBlocks(run: Reported): Block[] {
  const findings = [...toldOf(run).values()].map((told) => show(told));
  return findings.length > 0
    ? [{ type: "findings", id: "findings", title: "What it got wrong", findings }]
    : [];
}
