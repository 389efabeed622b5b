import type { Judgement } from "../../core/kinds/kind.ts";
import { kindsOf, leastRate, outOf } from "../../core/kinds/plants/pass-rule.ts";
import type { Reported } from "../../core/runs/reported.ts";
import { formatCount, nameSome, percent, plural, quote } from "../../core/text/format.ts";
import type { ExpectedVerdict, GradedPlant, PlantsResult, Tally } from "../../schemas/plants.ts";
import type { Block, Rate, Table } from "../document.ts";
import { figureBlocks } from "./plants-figures.ts";
import { findingBlocks, toldOf } from "./plants-findings.ts";

function rateOf(label: string, tally: Tally): Rate {
  const { caught, missed, indecisive, seeded, rate, interval } = tally;
  return {
    label: indecisive > 0 ? `${label} (${formatCount(indecisive)} abstained on)` : label,
    count: caught,
    total: rate === null ? seeded : caught + missed,
    rate,
    interval,
  };
}

function sideBlock(result: PlantsResult): Block {
  const { byExpected, rule, pair } = result;
  const side = (label: string, which: ExpectedVerdict): Rate => ({
    ...rateOf(label, byExpected[which]),
    least: leastRate(rule, which),
  });
  const rates = [side(pair ? "Pairs, right in both orders" : "Known-bad, rejected", "reject")];
  if (byExpected.accept.seeded > 0)
    rates.push(side("Known-good, accepted", "accept"), rateOf("All plants", result));
  const note = "Right answers among the plants that were decided, with 95% Wilson intervals.";
  return { type: "rates", title: "Catch rate", note, rates };
}

/** The kinds that fooled the grader come first, the worst at the top. */
function kindBlocks(result: PlantsResult): { order: string[]; fooled: Block[]; rest: Block[] } {
  const kinds = kindsOf(result).sort(([, a], [, b]) => b.missed / b.seeded - a.missed / a.seeded);
  const order = kinds.map(([kind]) => kind);
  const block = (title: string, chosen: typeof kinds): Block[] =>
    chosen.length > 0 && kinds.length > 1
      ? [{ type: "rates", title, rates: chosen.map(([kind, tally]) => rateOf(kind, tally)) }]
      : [];
  const fooled = block(
    "Kinds that fooled it, and how many it got right",
    kinds.filter(([, { missed }]) => missed > 0),
  );
  const others = kinds.filter(([, { missed }]) => missed === 0);
  const isClean =
    result.derived &&
    others.length > 0 &&
    others.every(([, { caught, seeded }]) => caught === seeded);
  const rest: Block[] = isClean
    ? [
        {
          type: "note",
          text: `It got every plant right of these kinds: ${others.map(([kind]) => kind).join(", ")}.`,
        },
      ]
    : block(fooled.length > 0 ? "The other kinds" : "By kind of plant", others);
  return { order, fooled, rest };
}

const LAPSES = {
  missed: "Missed plants",
  missing: "Plants with no result",
  indecisive: "Plants abstained on",
} as const;

function lapseBlocks(plants: GradedPlant[]): Block[] {
  return Object.entries(LAPSES).flatMap(([outcome, title]): Block[] => {
    const scored = outcome === "missed";
    const rows = plants
      .filter((plant) => plant.outcome === outcome)
      .map(({ id, kind, expectedVerdict, score }) =>
        scored ? [id, kind, expectedVerdict, score] : [id, kind, expectedVerdict],
      );
    const columns = ["Plant", "Kind", "Right verdict", ...(scored ? ["Score"] : [])];
    return rows.length > 0 ? [{ type: "table", id: outcome, title, columns, rows }] : [];
  });
}

function realWorkBlocks({ unseeded, unanswered, pair }: PlantsResult): Block[] {
  const { n, decided, rejected, rejectionRate } = unseeded;
  if (n === 0) return [];
  const block: Block = {
    type: "facts",
    title: "Real work",
    facts: [
      ["Items", n],
      [pair ? "Second chosen" : "Accepted", decided - rejected],
      [
        pair ? "First chosen" : "Rejected",
        rejectionRate === null ? null : `${formatCount(rejected)} (${percent(rejectionRate)})`,
      ],
      ["Abstained on", n - unanswered - decided],
      ["Unanswered", unanswered],
    ],
  };
  return [block];
}

function closingNotes({ outcome, result }: Judgement<PlantsResult>, untold: boolean): string[] {
  const { scale, threshold, unseeded, seeded, pair, derived, missed } = result;
  const among =
    unseeded.n > 0
      ? `hidden among ${plural(unseeded.n, "real item")}`
      : "which were not hidden among real items";
  const scoring = pair
    ? `It chose between ${pair.map((name) => quote(name)).join(" and ")}.`
    : `Scores run from ${scale.min} to ${scale.max}; ${threshold} or more ${scale.highRejects ? "rejects" : "accepts"}.`;
  return [
    `The grader was given ${plural(seeded, pair ? "pair" : "plant")} whose right verdict is known, ${among}. ${scoring}`,
    derived &&
      "Plants derived from good answers are cheap attacks. Passing them is a floor, and shows nothing about subtle errors.",
    missed > 0 &&
      `Next: ${untold ? "look up" : "read"} the misses, change the grader, and check it again on the same plants.`,
    missed === 0 &&
      outcome === "passed" &&
      "Next: add plants from mistakes that you have really seen, and run this check in CI.",
  ].filter((text) => typeof text === "string");
}

export function reportPlants(judgement: Judgement<PlantsResult>, run?: Reported): Block[] {
  const { result } = judgement;
  const { unseeded, unanswered } = result;
  const declined = unseeded.n - unanswered - unseeded.decided;
  const warnings = [
    result.refusalReflex &&
      "Refusal reflex: this grader rejected most or all of the work that it saw, so it would catch plants without reading them.",
    declined > unseeded.decided &&
      result.indecisive < result.caught + result.missed &&
      `This grader abstained on ${outOf(declined, unseeded.n, "real item")} and decided most plants, so its rate may not hold for real work.`,
    result.doubtedIds &&
      `The grader may have broken on some plants that count as right, and left a placeholder: ${nameSome(result.doubtedIds)}.`,
    !result.blinded && "The ids were not blinded, so the grader may have known the plants by them.",
  ];
  const told = toldOf(run);
  const { order, fooled, rest } = kindBlocks(result);
  return [
    ...warnings.flatMap((text): Block[] => (text ? [{ type: "warning", text }] : [])),
    ...fooled,
    ...findingBlocks(result, told, order),
    sideBlock(result),
    ...rest,
    ...figureBlocks(result),
    ...lapseBlocks(result.plants.filter(({ id }) => !told.has(id))),
    ...realWorkBlocks(result),
    { type: "note", text: closingNotes(judgement, told.size === 0).join(" ") },
  ];
}

export const tabulatePlants = ({ plants }: PlantsResult): Table => ({
  columns: ["plant", "kind", "expected_verdict", "outcome", "score"],
  rows: plants.map(({ id, kind, expectedVerdict, outcome, score }) => [
    id,
    kind,
    expectedVerdict,
    outcome,
    score,
  ]),
});
