import type { AdaptationResult, Classification } from "../../../schemas/adaptation.ts";
import type { Summary } from "../../../schemas/common.ts";
import { plural } from "../../text/format.ts";
import type { Judgement } from "../kind.ts";
import { flawOf } from "./baseline.ts";

const HEADLINES: Record<Classification, string> = {
  UNCHANGED: "Unchanged: the test took the same route, and every claim holds.",
  MECHANICAL_ADAPTATION: "Only the surface moved: the test adapted, and every claim still holds.",
  INTENT_CHANGED: "The test itself changed: it no longer asserts what its baseline did.",
  BEHAVIOUR_CHANGED: "The system behaves differently from its baseline. No healing excuses that.",
  FRAMEWORK_LIMITATION: "Not tested: the test failed to use a feature that is still on offer.",
  AMBIGUOUS: "Unknown: the evidence cannot tell a moved control from a broken promise.",
};

export const FIRST_BASELINE = "Accept this run as the first baseline.";

const isFirstRun = (result: AdaptationResult): boolean => !result.baseline && !flawOf(result);

function headline({ outcome, result }: Judgement<AdaptationResult>): string {
  if (isFirstRun(result)) return "No baseline yet: this run can be accepted as the first.";
  if (outcome !== "failed" || result.classification === "BEHAVIOUR_CHANGED") {
    return HEADLINES[result.classification];
  }
  const failing = result.claims.filter(({ report }) => report?.verdict === "FAIL");
  return `Still failing: ${plural(failing.length, "claim")} failed, as in the baseline.`;
}

function waitsFor(result: AdaptationResult): string | null {
  if (isFirstRun(result)) return FIRST_BASELINE;
  if (result.classification === "INTENT_CHANGED") {
    return "Review the changed claims and actions, then accept this run as the baseline.";
  }
  if (result.findings[0]?.code === "NEW_DETOUR")
    return "Check that a user could do what the test now does, then accept this run as the baseline.";
  return result.classification === "BEHAVIOUR_CHANGED"
    ? "Adjudicate the change as a defect or as intended."
    : null;
}

export function summarizeAdaptation(judgement: Judgement<AdaptationResult>): Summary {
  const { result } = judgement;
  return {
    headline: headline(judgement),
    figure: {
      label: "self-healing test",
      text: result.classification.toLowerCase().replace("_", " "),
      value: null,
      interval: null,
      group: null,
    },
    rule: "To pass, every action must be seen to take effect through a permitted surface, every claim must hold as in the baseline, and no claim or action may have changed.",
    waitsFor: waitsFor(result),
  };
}
