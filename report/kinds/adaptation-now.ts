import { FIRST_BASELINE } from "../../core/kinds/adaptation/summary.ts";
import { quote } from "../../core/text/format.ts";
import type { LoggedDecision, Verdict } from "../../schemas/api.ts";
import type { RunHistory } from "../../schemas/lists.ts";
import { formatTime } from "../cells.ts";

/** What has become of a verdict since it was signed. */
export interface Present {
  /** Takes the place of the verdict's own headline and reasons, once those are out of date. */
  headline?: string;
  notes: string[];
  /** What a person should do next. */
  next?: { text: string; command: string };
}

const ROLLS_BACK = "Accepting this run would roll the baseline back.";
const DEFECT_AS_BASELINE = "With a defect as the baseline, the run that fixes it will fail.";

function describeDecision({ decision, key, at }: LoggedDecision): string[] {
  const what = {
    "accept-baseline": "Accepted as the baseline",
    adjudicate: `Judged to be ${decision.as === "defect" ? "a defect" : "an intended change"}`,
    promote: `The hypothesis ${quote(String(decision.hypothesis))} was promoted for ${decision.by}`,
  }[decision.type];
  const why = decision.reason ? `: ${quote(String(decision.reason), 300)}` : "";
  return what ? [`${what} by key ${key.slice(0, 8)} on ${formatTime(at)}${why}.`] : [];
}

/** `baseline` is the test's baseline now: null if it has none, and undefined if that is not known. */
export function adaptationNow(
  { run, outcome, summary, decisions, waiting }: Omit<Verdict, "result">,
  baseline?: RunHistory["baseline"],
): Present {
  const notes = decisions.flatMap(describeDecision);
  const last = (type: string) =>
    decisions.findLast(({ decision }) => decision.type === type)?.decision;
  const ruling = last("adjudicate")?.as;
  const accept = `catchproof adaptation accept ${run}`;
  if (last("accept-baseline")) {
    const current =
      baseline === undefined ? "was accepted as" : baseline?.run === run ? "is" : "used to be";
    const headline = `This run ${current} the test's baseline.`;
    if (ruling === "defect") notes.push(`${DEFECT_AS_BASELINE} Accept a sound run instead.`);
    else if (baseline?.isNewer) notes.push(ROLLS_BACK);
    else if (baseline && baseline.run !== run)
      notes.push(`The baseline was rolled back to an older run. To undo that: ${accept}`);
    return outcome === "inconclusive" ? { headline, notes } : { notes: [headline, ...notes] };
  }
  if (ruling === "defect")
    return {
      headline: "A defect: the system broke one of its claims.",
      notes: [
        ...notes,
        "Next, fix the system and run the test again.",
        `Do not accept this run. ${DEFECT_AS_BASELINE}`,
      ],
    };
  if (ruling === "intended")
    return {
      headline: "An intended change: the system now behaves differently.",
      notes: [...notes, "Next, edit the claims to match, run the test and accept that run."],
    };
  if (!summary.waitsFor) return { notes };
  if (outcome === "failed") {
    const next = {
      text: summary.waitsFor,
      command: `catchproof adaptation adjudicate ${run} --as defect   # or --as intended`,
    };
    return { notes, ...(waiting !== false && { next }) };
  }
  const isFirst = summary.waitsFor === FIRST_BASELINE;
  if (waiting === false || (baseline && (isFirst || baseline.isNewer)))
    return {
      notes: baseline?.isNewer ? [...notes, ROLLS_BACK] : notes,
      ...(baseline && {
        headline: "Superseded: another run has been accepted as the baseline since.",
      }),
    };
  return { notes, next: { text: summary.waitsFor, command: accept } };
}
