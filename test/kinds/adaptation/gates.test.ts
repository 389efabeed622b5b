import { describe, expect, it } from "vitest";
import {
  adaptationClassifiers,
  classifyAdaptation,
} from "../../../core/kinds/adaptation/classify.ts";
import { claim, derived, evidence, plan } from "./cases.ts";

const judgeAdaptation = adaptationClassifiers.at(-1);

/** Each case edits a clean run, and gives its class, its outcome and all its findings. */
const CASES = {
  "nothing changed": [() => {}, "UNCHANGED passed"],
  "another permitted surface": [
    (_, e) => Object.assign(e.actions[0], { surfaceUsed: "keyboard" }),
    "UNCHANGED passed",
  ],
  "a new effect after an actor that touched nothing": [
    (_, e) => {
      Object.assign(e.steps[0], { locators: [], error: "no button" });
      e.actions[0].isNew = true;
    },
    "AMBIGUOUS inconclusive NO_SURFACE",
  ],
  "a new effect after an actor that no longer touches anything": [
    (p, e) => {
      p.baseline.steps = structuredClone(e.steps);
      e.steps[0].locators = [];
    },
    "AMBIGUOUS inconclusive NO_SURFACE",
  ],
  "a new effect after an actor that now only takes its old detour": [
    (p, e) => {
      Object.assign(e.steps[0], { locators: ["goto /"], detours: ["goto /"] });
      p.baseline.steps = [{ ...e.steps[0], locators: ["goto /", "#share"] }];
    },
    "AMBIGUOUS inconclusive NO_SURFACE",
  ],
  "a step that is left out of the list": [
    (p, e) => {
      p.baseline.steps = structuredClone(e.steps);
      e.steps.shift();
    },
    "AMBIGUOUS inconclusive NO_SURFACE",
  ],
  "actions that were performed in another order": [
    (p, e) => {
      e.steps.push({ action: "revoke", locators: ["#revoke"] });
      p.baseline.steps = e.steps.toReversed();
    },
    "AMBIGUOUS inconclusive NEW_DETOUR",
  ],
  "a detour that the baseline lacks": [
    (_, e) => Object.assign(e.steps[0], { detours: ["goto /share"] }),
    "AMBIGUOUS inconclusive NEW_DETOUR",
  ],
  "a detour that was accepted": [
    (p, e) => {
      e.steps[0].detours = ["goto /share"];
      p.baseline.steps = e.steps;
    },
    "UNCHANGED passed",
  ],
  "a detour that was accepted for another action": [
    (p, e) => {
      e.steps[0].detours = ["goto /share"];
      p.baseline.steps = [{ ...e.steps[0], action: "revoke", locators: [] }];
    },
    "AMBIGUOUS inconclusive NEW_DETOUR",
  ],
  "another order": [
    (p) => {
      for (const list of [p.claims, p.actions, p.actions[0].permittedSurfaces]) list.reverse();
    },
    "UNCHANGED passed",
  ],
  "an unpromoted claim": [
    (p) => {
      for (const side of [p, p.baseline]) side.claims[0].provenance = derived;
    },
    "AMBIGUOUS inconclusive INADMISSIBLE_CLAIM",
  ],
  "an unpromoted claim that fails": [
    (p, e) => {
      p.claims.push(claim("guess", derived));
      e.verdicts.push({ claim: "guess", verdict: "FAIL", observer: "store" });
    },
    "AMBIGUOUS inconclusive INADMISSIBLE_CLAIM EVIDENCE_FAILURE FINGERPRINT_MOVED",
  ],
  "no claim": [
    (p, e) => {
      for (const list of [p.claims, p.baseline.claims, e.verdicts]) list.length = 0;
    },
    "AMBIGUOUS inconclusive EMPTY_PLAN",
  ],
  "no action": [
    (p, e) => {
      for (const list of [p.actions, p.baseline.actions, e.actions]) list.length = 0;
    },
    "AMBIGUOUS inconclusive EMPTY_PLAN",
  ],
  "no baseline": [
    (p) => Object.assign(p, { baseline: null }),
    "AMBIGUOUS inconclusive NO_BASELINE",
  ],
  "a baseline that lacks a verdict": [
    (p) => delete p.baseline.verdicts.ends,
    "AMBIGUOUS inconclusive NO_BASELINE",
  ],
  "no surface": [
    (_, e) => Object.assign(e, { surface: null }),
    "AMBIGUOUS inconclusive NO_SURFACE",
  ],
  "a repeated claim": [(p) => p.claims.push(p.claims[0]), "AMBIGUOUS inconclusive REPEATED_ID"],
  "a claim that is also a hypothesis": [
    (p) => p.hypotheses.push(claim("ends", derived)),
    "AMBIGUOUS inconclusive REPEATED_ID",
  ],
  "a repeat in the baseline": [
    (p) => p.baseline.actions.push(p.actions[0]),
    "AMBIGUOUS inconclusive REPEATED_ID",
  ],
  "a FAIL hidden behind a PASS": [
    (_, e) => e.verdicts.unshift({ ...e.verdicts[0], verdict: "FAIL" }),
    "AMBIGUOUS inconclusive REPEATED_ID",
  ],
  "a repeated report": [
    (_, e) => e.actions.push(e.actions[0]),
    "AMBIGUOUS inconclusive REPEATED_ID",
  ],
  "a foreign action": [
    (_, e) => e.actions.push({ ...e.actions[0], id: "other" }),
    "AMBIGUOUS inconclusive FOREIGN_ID",
  ],
  "a foreign verdict": [
    (_, e) => e.verdicts.push({ ...e.verdicts[0], claim: "other" }),
    "AMBIGUOUS inconclusive FOREIGN_ID",
  ],
  "an unreported action": [(_, e) => e.actions.pop(), "AMBIGUOUS inconclusive ACTION_UNREPORTED"],
  "an unknown postcondition": [
    (_, e) => Object.assign(e.actions[0], { postcondition: "unknown" }),
    "AMBIGUOUS inconclusive POSTCONDITION_UNKNOWN",
  ],
  "an actor that observes": [
    (_, e) => Object.assign(e.actions[0], { observer: "healer" }),
    "AMBIGUOUS inconclusive OBSERVER_IS_ACTOR",
  ],
  "an actor that judges": [
    (_, e) => Object.assign(e.verdicts[0], { observer: " Healer" }),
    "AMBIGUOUS inconclusive OBSERVER_IS_ACTOR",
  ],
  "an inconclusive claim": [
    (_, e) => Object.assign(e.verdicts[0], { verdict: "INCONCLUSIVE" }),
    "AMBIGUOUS inconclusive CLAIM_INCONCLUSIVE",
  ],
  "a removed feature": [
    (_, e) => Object.assign(e.actions[0], { postcondition: "unmet", afforded: false }),
    "BEHAVIOUR_CHANGED failed AFFORDANCE_LOST",
  ],
  "a feature that may be gone": [
    (_, e) => Object.assign(e.actions[0], { postcondition: "unmet", afforded: null }),
    "AMBIGUOUS inconclusive AFFORDANCE_UNKNOWN",
  ],
  "a lost actor": [
    (_, e) => Object.assign(e.actions[0], { postcondition: "unmet" }),
    "FRAMEWORK_LIMITATION inconclusive ACTION_NOT_REALIZED",
  ],
  "a substituted surface": [
    (_, e) => Object.assign(e.actions[0], { surfaceUsed: "api" }),
    "FRAMEWORK_LIMITATION inconclusive SURFACE_SUBSTITUTION ACTION_NOT_REALIZED",
  ],
  "an effect through no named surface": [
    (_, e) => Object.assign(e.actions[0], { surfaceUsed: null }),
    "FRAMEWORK_LIMITATION inconclusive SURFACE_SUBSTITUTION ACTION_NOT_REALIZED",
  ],
  "a claim with no verdict": [(_, e) => e.verdicts.pop(), "AMBIGUOUS inconclusive VERDICT_MISSING"],
  "a claim that stops holding": [
    (_, e) => Object.assign(e.verdicts[0], { verdict: "FAIL" }),
    "BEHAVIOUR_CHANGED failed VERDICT_CHANGED",
  ],
  "a claim that starts holding": [
    (p) => Object.assign(p.baseline.verdicts, { ends: "FAIL" }),
    "BEHAVIOUR_CHANGED failed VERDICT_CHANGED",
  ],
  "a claim that fails as before": [
    (p, e) => {
      p.baseline.verdicts.granted = "FAIL";
      e.verdicts[0].verdict = "FAIL";
    },
    "UNCHANGED failed",
  ],
  "an edited claim that fails": [
    (p, e) => {
      p.claims[0].statement = "Something else.";
      e.verdicts[0].verdict = "FAIL";
    },
    "INTENT_CHANGED inconclusive FINGERPRINT_MOVED",
  ],
  "another author": [
    (p) => Object.assign(p.claims[0], { provenance: { kind: "human", author: "owner" } }),
    "INTENT_CHANGED inconclusive FINGERPRINT_MOVED",
  ],
  "a claim parked as a hypothesis": [
    (p) => p.hypotheses.push(p.claims.pop()),
    "INTENT_CHANGED inconclusive FINGERPRINT_MOVED",
  ],
  "a widened surface list": [
    (p) => p.actions[0].permittedSurfaces.push("api"),
    "INTENT_CHANGED inconclusive FINGERPRINT_MOVED",
  ],
  "a moved button": [
    (_, e) => Object.assign(e, { surface: "menu" }),
    "MECHANICAL_ADAPTATION passed SURFACE_CHANGED",
  ],
  "a moved button over a broken promise": [
    (_, e) => {
      e.surface = "menu";
      e.verdicts[1].verdict = "FAIL";
    },
    "BEHAVIOUR_CHANGED failed VERDICT_CHANGED SURFACE_CHANGED",
  ],
  "hypotheses, whatever their verdicts": [
    (p, e) => {
      p.hypotheses.push(claim("guess", derived), claim("unjudged", derived));
      for (const verdict of ["FAIL", "INCONCLUSIVE"]) {
        e.verdicts.push({ claim: "guess", verdict, observer: "healer" });
      }
    },
    "UNCHANGED passed",
  ],
};

describe("classifyAdaptation", () => {
  it.each(Object.keys(CASES))("%s", (name) => {
    const [edit, expected] = CASES[name];
    const inputs = [plan(), evidence()];
    edit(...inputs);
    const { outcome, result } = judgeAdaptation(...inputs);
    const codes = result.findings.map(({ code }) => code);
    expect([result.classification, outcome, ...codes].join(" ")).toBe(expected);
  });

  it("admits a source only when it is filled in", () => {
    const sources = [
      { kind: "human", author: "qa-lead" },
      { kind: "spec", ref: "sharing.md", commit: "abc123" },
      { kind: "agent-from-spec", ref: "sharing.md", acceptedBy: "qa-lead" },
      { ...derived, promotion: { by: "qa-lead", at: "2026-01-01T00:00:00Z" } },
    ];
    const classOf = (provenance) => {
      const edited = plan();
      for (const side of [edited, edited.baseline]) side.claims[0].provenance = provenance;
      return classifyAdaptation(edited, evidence()).classification;
    };
    for (const source of sources) {
      expect(classOf(source)).toBe("UNCHANGED");
      for (const field of Object.keys(source.promotion ?? source).filter(
        (name) => name !== "kind",
      )) {
        const blanked = structuredClone(source);
        (blanked.promotion ?? blanked)[field] = " ";
        expect(classOf(blanked), field).toBe("AMBIGUOUS");
      }
    }
  });

  it("treats __proto__ and constructor as ordinary ids", () => {
    const rename = (value) =>
      JSON.parse(
        JSON.stringify(value).replaceAll("granted", "__proto__").replaceAll("ends", "constructor"),
      );
    const renamed = rename(plan());
    expect(classifyAdaptation(renamed, rename(evidence())).classification).toBe("UNCHANGED");
    delete renamed.baseline.verdicts.constructor;
    expect(classifyAdaptation(renamed, rename(evidence())).classification).toBe("AMBIGUOUS");
  });

  it("has no place in the evidence for a claim", () => {
    expect(() => classifyAdaptation(plan(), { ...evidence(), claims: [] })).toThrow(/claims/);
  });
});

it.each([
  ["the actor gave up, and nobody looked before", "the click timed out", undefined, "inconclusive"],
  ["the observer saw it before", undefined, false, "inconclusive"],
  ["the actor gave up after a new effect", "the next page was slow", true, "passed"],
])("an effect must be new: %s", (_, error, isNew, outcome) => {
  const given = evidence();
  given.steps[0].error = error;
  given.actions[0].isNew = isNew;
  expect(judgeAdaptation(plan(), given).outcome).toBe(outcome);
});

it("does not pass an actor that gave up in a step with a mistyped name", () => {
  const given = evidence();
  Object.assign(given.steps[0], { action: "mistyped", error: "the click timed out" });
  expect(judgeAdaptation(plan(), given).outcome).toBe("inconclusive");
});
