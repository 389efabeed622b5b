import type { Classification } from "../../schemas/api.ts";
import { validate } from "../json/validate.ts";
import { KINDS } from "../kinds/index.ts";
import type { Judgement, Kind } from "../kinds/kind.ts";
import { classifierOf, summarize } from "./judge.ts";

/** A verdict with no seal behind it. Throws ValidationError for input that does not fit. */
export async function classifyUnsealed<Result = unknown>(
  given: Pick<Kind, "name">,
  input: { plan: unknown; evidence: unknown },
): Promise<Classification<Result>> {
  const kind = KINDS[given.name];
  const plan = validate(kind.plan, input.plan, "plan");
  const evidence = validate(kind.evidence, input.evidence, "evidence");
  const classifierVersion = kind.classifiers.length;
  const judgement = await classifierOf(kind, classifierVersion)(plan, evidence);
  const summary = summarize(kind, judgement);
  return {
    kind: kind.name,
    classifierVersion,
    sealed: false,
    ...(judgement as Judgement<Result>),
    summary,
  };
}
