import type { CampaignCell, CampaignPlan } from "../../../schemas/campaign.ts";
import { lookUp } from "../../../schemas/dictionary.ts";
import { isErrorCode } from "../../text/error-codes.ts";
import { quote } from "../wording.ts";

// A judge that broke may say so beside a placeholder, under a name that the plan does not weigh.
// These lists decide signed verdicts, so a release fixes them. The readers' own lists may grow.

const STEP =
  "(?:judge|grad(?:er?|ing)|scor(?:er|ing)|eval(?:uation)?|api|llm|provider|http|call|(?:json)?pars(?:e|ing)|infra)";
const BROKE = new RegExp(
  `^(?:is|has|was|used)?${STEP}{0,2}(?:error(?:ed|code|count)?|exception|timed?out(?:s|error)?|un(?:parse?able|parsed|scored|graded)|failedto(?:parse|grade|judge|score)|unavailable|crashed|cancell?ed|aborted|interrupted|fail(?:ed|ure)|ratelimited|fallback(?:used)?|abstain(?:ed)?|skipped|refused)$|^(?:n|num|has|had)errors$|^(?:n|num)?${STEP}{1,2}(?:errors|failures|invalid)$`,
);
const WORKED = new RegExp(
  `^(?:is|was)?(?:parsed|graded|judged|scored|${STEP}(?:ok|valid|success|succeeded))$`,
);
const STATUS = new RegExp(`^${STEP}?status(?:code)?$`);

const keyOf = (name: string): string => name.toLowerCase().replace(/[ ._-]/g, "");

/**
 * Whether a number under this name says that the judge broke, perhaps on just one of `dimensions`.
 * Null if the name is no such mark.
 */
export function showsBreak(
  name: string,
  value: number,
  dimensions: readonly string[],
): boolean | null {
  const keys = ["", ...dimensions.map(keyOf)]
    .filter((prefix) => keyOf(name).startsWith(prefix))
    .map((prefix) => keyOf(name).slice(prefix.length));
  const is = (mark: RegExp): boolean => keys.some((key) => mark.test(key));
  // Beside `passed`, it counts the checks that the answer failed.
  if (keyOf(name) === "failed" && dimensions.map(keyOf).includes("passed")) return null;
  if (is(BROKE)) return value !== 0;
  if (is(WORKED)) return value === 0;
  return is(STATUS) && value >= 100 ? value >= 400 : null;
}

/** The same for a mark on the call that made the answer, such as `model_error`. */
export function showsFailedCall(name: string, value: number): boolean | null {
  const key = keyOf(name);
  const ofJudge = key.replace(/(?<=^|^is)(?:model|request|run)/, "judge");
  return ofJudge === key || /refused$|abstain|^runsucce/.test(key)
    ? null
    : showsBreak(ofJudge, value, []);
}

/** These may be about the answer, which a plan says by listing them, even with a weight of 0. */
function mayShowBreak(name: string, value: number): boolean {
  const key = keyOf(name);
  if (/^(?:is)?(?:ok|succeeded)$/.test(key)) return value === 0;
  return key === "errors" ? value !== 0 : showsFailedCall(name, value) === true;
}

export function withoutPlaceholders(cell: CampaignCell, { judges }: CampaignPlan): CampaignCell {
  const { cellId, scores = {}, failure, usd } = cell;
  const marks = judges.flatMap(({ id, weights }) =>
    Object.entries(lookUp(scores, id) ?? {})
      .filter(([name, value]) => {
        const weight = lookUp(weights, name);
        if (weight === undefined && mayShowBreak(name, value)) return true;
        return !weight && showsBreak(name, value, [id, ...Object.keys(weights)]);
      })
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

const CELLS_NAMED = 10;

/** The first cells with a -1 or a -99, if no other score is below 0. A mean of several would hide it. */
export function cellsWithErrorCodes(
  cells: readonly CampaignCell[],
  { judges }: CampaignPlan,
): string[] {
  const ids: string[] = [];
  for (const { cellId, scores = {} } of cells) {
    const below = judges.flatMap(({ id, weights }) =>
      Object.entries(lookUp(scores, id) ?? {}).filter(
        ([name, value]) => value < 0 && lookUp(weights, name),
      ),
    );
    if (below.some(([, value]) => !isErrorCode(value))) return [];
    if (below.length > 0) ids.push(cellId);
  }
  return ids.sort().slice(0, CELLS_NAMED);
}
