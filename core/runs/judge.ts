import type { Summary } from "../../schemas/common.ts";
import { type Body, Opening } from "../../schemas/receipts.ts";
import { CatchproofError, refuse } from "../errors.ts";
import { canonicalJson } from "../json/canonical.ts";
import { validate } from "../json/validate.ts";
import type { Classifier, Judgement, Kind } from "../kinds/kind.ts";
import { NOT_MEASURED } from "../text/format.ts";
import { OpenBrief } from "./brief.ts";

/** Parses the plan inside an opening, and checks that it is the one that the seal describes. */
export function openPlan(kind: Kind, seal: Body<"seal">, opening: unknown): Promise<unknown> {
  const opened = validate(Opening, opening, "opening");
  if (opened.kind !== seal.kind)
    refuse("The plan is of another kind than its seal.", "plan_mismatch");
  return matchBrief(kind, seal, validate(kind.plan, opened.plan, "plan"));
}

/** Apart from `openPlan`, so that nothing holds the raw opening while this waits. */
async function matchBrief(kind: Kind, seal: Body<"seal">, plan: unknown): Promise<unknown> {
  const sealed = validate(kind.brief, seal.brief, "brief");
  if (canonicalJson(await kind.briefOf(plan)) !== canonicalJson(sealed))
    refuse("The seal's brief is not the one that the plan gives.", "plan_mismatch");
  return plan;
}

export function classifierOf(kind: Kind, version: number): Classifier<unknown, unknown, unknown> {
  const classifier = kind.classifiers[version - 1];
  if (classifier) return classifier;
  refuse(
    `This release has no version ${version} of the ${kind.name} classifier. Upgrade Catchproof.`,
  );
}

export interface Judged extends Judgement<unknown> {
  /** Null when the plan was invalid or the evidence did not fit it. */
  inputs: { plan: unknown; evidence: unknown } | null;
}

// These are signed, so they hold no wording that a library upgrade could change.
const INVALID_PLAN = "The revealed plan is invalid, or is not the one that its seal described.";
const UNFIT_EVIDENCE = "The evidence does not fit the sealed plan.";

/** The plan and the parts are fetched when due, so that raw copies do not outlive their parsing. */
export interface RunInputs {
  seal: Body<"seal">;
  opening(): unknown;
  parts: Iterable<unknown>;
}

/** The verdict of a closed run. The worker and every verifier call this, and nothing else. */
export async function judge(
  kind: Kind,
  run: RunInputs,
  version = kind.classifiers.length,
): Promise<Judged> {
  const classify = classifierOf(kind, version);
  let fault = INVALID_PLAN;
  try {
    const plan = await openPlan(kind, run.seal, run.opening());
    fault = UNFIT_EVIDENCE;
    const evidence = kind.merge(admitEach(kind, run.seal.brief, run.parts));
    return { ...(await classify(plan, evidence)), inputs: { plan, evidence } };
  } catch (error) {
    if (!(error instanceof CatchproofError)) throw error;
    return { outcome: "inconclusive", reasons: [fault], result: null, inputs: null };
  }
}

function* admitEach(kind: Kind, brief: unknown, parts: Iterable<unknown>): Generator<unknown> {
  const open = new OpenBrief(kind, brief);
  const answered = new Uint8Array(open.brief.ids.length);
  for (const part of parts) {
    const { evidence, positions } = open.admit(part);
    for (const position of positions) {
      if (answered[position]) refuse("Two parts answer one id.", "repeated_id");
      answered[position] = 1;
    }
    yield evidence;
  }
}

export function summarize(kind: Kind, judgement: Judgement<unknown>): Summary {
  if (judgement.result !== null) return kind.summarize(judgement);
  return {
    headline: `Unknown. ${judgement.reasons.join(" ")}`,
    figure: { label: kind.name, text: NOT_MEASURED, value: null, interval: null, group: null },
    rule: "A run passes only when its evidence fits a valid plan.",
    waitsFor: null,
  };
}

/** `NAME@VERSION` without its version. A leading @, as in `@scope/name`, is part of the name. */
export function checkerName(checker: string): string {
  const at = checker.lastIndexOf("@");
  return at > 0 ? checker.slice(0, at) : checker;
}
