import type { CampaignCell, CampaignPlan } from "../../../schemas/campaign.ts";
import { lookUp } from "../../../schemas/dictionary.ts";
import { quote } from "../wording.ts";

// A judge that broke may say so beside a placeholder, under a name that the plan does not weigh.

const STEP = "(?:judge|grader|grading|scorer|api|llm|http|call|parse|parsing)";
const BROKE = new RegExp(
  `^(?:is|has|was|used)?${STEP}?(?:error(?:ed|code|count)?|exception|timed?out|crashed|ratelimited|fallback|abstain(?:ed)?|skipped)$|^(?:n|num|${STEP})errors$|^${STEP}fail(?:ed|ure)$`,
);
const WORKED = new RegExp(`^(?:is|was)?(?:parsed|graded|judged|${STEP}(?:ok|success|succeeded))$`);
const STATUS = new RegExp(`^${STEP}?status(?:code)?$`);

/** Whether a number under this name says that the judge broke. Null if the name is no such mark. */
export function showsBreak(name: string, value: number): boolean | null {
  const key = name.toLowerCase().replace(/[ _-]/g, "");
  if (BROKE.test(key)) return value !== 0;
  if (WORKED.test(key)) return value === 0;
  return STATUS.test(key) && value >= 100 ? value >= 400 : null;
}

export function withoutPlaceholders(cell: CampaignCell, { judges }: CampaignPlan): CampaignCell {
  const { cellId, scores = {}, failure, usd } = cell;
  const marks = judges.flatMap(({ id, weights }) =>
    Object.entries(lookUp(scores, id) ?? {})
      .filter(([name, value]) => !lookUp(weights, name) && showsBreak(name, value))
      .map(([name, value]) => ({ id, name, value })),
  );
  if (!marks[0]) return cell;
  const { id, name, value } = marks[0];
  const error = `The judge ${quote(id)} gave ${quote(name)} as ${value} beside its scores.`;
  const sound = Object.entries(scores).filter(([judge]) => !marks.some(({ id }) => id === judge));
  return {
    cellId,
    scores: Object.fromEntries(sound),
    failure: failure ?? { stage: "scores", error, attempts: 1 },
    usd,
  };
}
