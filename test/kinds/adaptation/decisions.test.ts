import { describe, expect, it } from "vitest";
import { baselineOf, crystallize } from "../../../core/kinds/adaptation/baseline.ts";
import { adaptationClassifiers } from "../../../core/kinds/adaptation/classify.ts";
import { adaptationDecisions } from "../../../core/kinds/adaptation/decisions.ts";
import { adaptationProtocol } from "../../../core/kinds/adaptation/protocol.ts";
import { claim, derived, evidence, human, plan } from "./cases.ts";

const judgeAdaptation = adaptationClassifiers.at(-1);

const AT = "2026-01-01T00:00:00Z";
const promoted = { ...derived, promotion: { by: "qa-lead", at: AT } };
const ACCEPT = { type: "accept-baseline" };
const PROMOTE = { type: "promote", hypothesis: "guess", by: "qa-lead" };

function judged(edit = () => {}) {
  const inputs = [{ ...plan(), hypotheses: [claim("guess", derived)] }, evidence()];
  edit(...inputs);
  const [sealed, submitted] = inputs;
  return {
    run: "run_1",
    checker: "sharing",
    plan: sealed,
    evidence: submitted,
    ...judgeAdaptation(...inputs),
  };
}

/** Tries to seal the next plan, after these decisions on one clean run. */
async function sealAfter(decisions, edit, checker = "sharing") {
  const about = judged();
  const next = { ...plan(), baseline: decisions.includes(ACCEPT) ? baselineOf(about) : null };
  edit(next);
  const logged = await Promise.all(
    decisions.map(async (decision) => {
      const topic = await adaptationDecisions.admit(decision, about);
      return { topic, decision, key: "", at: AT, about };
    }),
  );
  const topics = await adaptationDecisions.topicsOf(next, checker);
  try {
    adaptationProtocol.briefOf(next);
    await adaptationDecisions.checkPlan(
      next,
      checker,
      logged.filter(({ topic }) => topics.includes(topic)),
    );
    return "sealed";
  } catch (error) {
    return error.message;
  }
}

const adding = (overrides) => (next) => next.claims.push({ ...claim("guess"), ...overrides });

const SEALS = {
  "a first plan": [[], () => {}, /^sealed$/],
  "the accepted baseline": [[ACCEPT], () => {}, /^sealed$/],
  "a baseline without its optional parts": [
    [ACCEPT],
    (next) => delete next.baseline.run && delete next.baseline.steps,
    /^sealed$/,
  ],
  "a promoted hypothesis": [[ACCEPT, PROMOTE], adding({ provenance: promoted }), /^sealed$/],
  "a baseline that nobody accepted": [
    [],
    (next) => Object.assign(next, plan()),
    /no run of "sharing" has been accepted/,
  ],
  "no baseline when one was accepted": [
    [ACCEPT],
    (next) => Object.assign(next, { baseline: null }),
    /is run_1, but the plan has none/,
  ],
  "a baseline with another verdict": [
    [ACCEPT],
    (next) => Object.assign(next.baseline.verdicts, { ends: "FAIL" }),
    /holds something else/,
  ],
  "a baseline with a wider surface": [
    [ACCEPT],
    (next) => Object.assign(next.baseline.actions[0], { permittedSurfaces: ["api"] }),
    /holds something else/,
  ],
  "a baseline with other steps": [
    [ACCEPT],
    (next) => Object.assign(next.baseline, { steps: [] }),
    /holds something else/,
  ],
  "a hypothesis as a claim": [[], adding({ provenance: derived }), /List it under hypotheses/],
  "a promotion that is not in the log": [[], adding({ provenance: promoted }), /no promotion/],
  "a promotion for an edited statement": [
    [PROMOTE],
    adding({ provenance: promoted, statement: "More." }),
    /no promotion/,
  ],
  "a promotion for a respelled statement": [
    [PROMOTE],
    adding({ provenance: promoted, statement: "GUESS holds." }),
    /must read exactly/,
  ],
  "a promotion by somebody else": [
    [PROMOTE],
    adding({ provenance: { ...derived, promotion: { by: "owner", at: AT } } }),
    /provenance must be/,
  ],
  "a promoted claim that sheds its origin": [
    [PROMOTE],
    adding({ id: "new", provenance: human }),
    /provenance must be/,
  ],
  "a hypothesis relabelled and renamed": [
    [ACCEPT],
    adding({ id: "new" }),
    /cannot be given another source/,
  ],
  "a hypothesis relabelled and reworded": [
    [ACCEPT],
    adding({ statement: "More." }),
    /cannot be given another source/,
  ],
  "a person's claim among the hypotheses": [
    [],
    (next) => next.hypotheses.push(claim("mine")),
    /belongs under claims/,
  ],
};

describe("sealing", () => {
  it.each(Object.keys(SEALS))("%s", async (name) => {
    const [decisions, edit, expected] = SEALS[name];
    expect(await sealAfter(decisions, edit)).toMatch(expected);
  });

  it("another test's promotion", async () => {
    expect(await sealAfter([PROMOTE], adding({ provenance: promoted }), "other")).toMatch(
      /no promotion/,
    );
  });
});

describe("deciding", () => {
  const admit = (decision, edit) => () => adaptationDecisions.admit(decision, judged(edit));

  it("accepts only a run whose own evidence is whole", () => {
    expect(admit(ACCEPT, (p) => Object.assign(p, { baseline: null }))()).toBe("baseline:sharing");
    for (const edit of [
      (_, e) => e.verdicts.pop(),
      (_, e) => Object.assign(e, { surface: null }),
      (_, e) => Object.assign(e.actions[0], { surfaceUsed: "api" }),
      (_, e) => Object.assign(e.actions[0], { postcondition: "unmet", afforded: false }),
      (_, e) => Object.assign(e.verdicts[0], { observer: "healer" }),
    ]) {
      expect(admit(ACCEPT, edit)).toThrow(/cannot be a baseline/);
    }
  });

  it("adjudicates only a change of behaviour", () => {
    const defect = { type: "adjudicate", as: "defect" };
    expect(admit(defect)).toThrow(/is UNCHANGED/);
    expect(admit(defect, (_, e) => Object.assign(e.verdicts[0], { verdict: "FAIL" }))()).toBe(
      "adjudication:run_1",
    );
  });

  it("promotes only a hypothesis", () => {
    expect(admit({ ...PROMOTE, hypothesis: "ends" })).toThrow(/It has "guess"/);
  });

  it("crystallizes only a pass, with its claims unchanged and no hypothesis", () => {
    const { claims, actions } = plan();
    expect(crystallize(judged())).toEqual({
      ancestor: "run_1",
      claims,
      actions,
      steps: evidence().steps,
    });
    expect(() => crystallize(judged((_, e) => e.verdicts.pop()))).toThrow(/Only a run that passed/);
  });
});
