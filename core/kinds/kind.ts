import type * as z from "zod/mini";
import type { Brief, KindName, Outcome, Summary } from "../../schemas/common.ts";

/** What a runner needs of a kind. It is apart from `Kind` so that the SDK carries no classifier. */
export interface Protocol<Plan, Evidence, KindBrief extends Brief = Brief> {
  name: KindName;
  /** What an id names, in the singular: "item", "case", "cell". */
  unit: string;
  plan: z.ZodMiniType<Plan>;
  /** One part of a run's evidence. The whole has the same shape. */
  evidence: z.ZodMiniType<Evidence>;
  brief: z.ZodMiniType<KindBrief>;
  /** Derives the public brief. Throws ValidationError for a plan that cannot be sealed. */
  briefOf(plan: Plan): KindBrief | Promise<KindBrief>;
  /**
   * The ids that a part answers; the caller refuses foreign and repeated ones. Throws
   * ValidationError for a part that breaks the brief. It never sees the plan, so it cannot leak it.
   */
  answeredBy(part: Evidence, brief: KindBrief): string[];
  /** The fewest bytes in which a run could be answered in full, where that can be large. */
  leastBytes?(brief: KindBrief): number;
  /** Cuts evidence into parts that each fit a request, the same way for the same evidence. */
  split(evidence: Evidence): Evidence[];
}

export interface Judgement<Result> {
  outcome: Outcome;
  reasons: string[];
  result: Result;
}

/** Pure, and exact on every runtime. Throws ValidationError if plan and evidence do not fit. */
export type Classifier<Plan, Evidence, Result> = (
  plan: Plan,
  evidence: Evidence,
) => Judgement<Result> | Promise<Judgement<Result>>;

/** A run with its verdict, as a decision sees it. */
export interface JudgedRun<Plan, Evidence, Result> extends Judgement<Result> {
  run: string;
  /** The checker's name, without its version. */
  checker: string;
  plan: Plan;
  evidence: Evidence;
}

/** The last decision on a topic, as of a seal, with the run that it was about. */
export interface Precedent<Plan, Evidence, Result, Decision> {
  topic: string;
  decision: Decision;
  /** The signing key's id, and the time that the signer stated. */
  key: string;
  at: string;
  about: JudgedRun<Plan, Evidence, Result>;
}

/**
 * For a kind whose plans rest on people's signed decisions. Such a plan cannot be withheld, and a
 * key that submitted a run's evidence cannot decide on it.
 */
export interface Decisions<Plan, Evidence, Result, Decision> {
  schema: z.ZodMiniType<Decision>;
  /** Gives the topic that a decision settles, or throws ValidationError if it is not allowed. */
  admit(decision: Decision, about: JudgedRun<Plan, Evidence, Result>): string | Promise<string>;
  /** Whether this is the decision that the run's `summary.waitsFor` asks for. */
  endsWait(decision: { type: string }, result: Result): boolean;
  /** The topic whose last decision names a checker's baseline. */
  baselineTopic(checker: string): string;
  /** The topics whose last decisions a plan rests on. These go into its bundle. */
  topicsOf(plan: Plan, checker: string): string[] | Promise<string[]>;
  /** Throws ValidationError unless the plan agrees with them. An undecided topic is absent. */
  checkPlan(
    plan: Plan,
    checker: string,
    precedents: Precedent<Plan, Evidence, Result, Decision>[],
  ): void | Promise<void>;
}

/** All that routes, storage, log, verifier and pages know of a kind of run. */
export interface Kind<
  Plan = unknown,
  Evidence = unknown,
  Result = unknown,
  KindBrief extends Brief = Brief,
  Decision extends { type: string } = { type: string },
> extends Protocol<Plan, Evidence, KindBrief> {
  result: z.ZodMiniType<Result>;
  /** Joins parts in log order, reading every one. With none, it gives empty evidence. */
  merge(parts: Iterable<Evidence>): Evidence;
  /** Version n is at index n - 1. Released ones never change, so old verdicts keep verifying. */
  classifiers: readonly Classifier<Plan, Evidence, Result>[];
  summarize(judgement: Judgement<Result>): Summary;
  /** Names of secret content that a checker might recognise if runs reuse it. */
  reusableIds?(plan: Plan): string[];
  /** The SHA-256 of the file that the checker was given, for `verify --handout`. */
  handoutDigest?(plan: Plan): string | undefined;
  /** The share caught with every doubt counted against the checker, for `verify --min-rate`. */
  provenRate?(result: Result): number | null;
  /** Whether the run left out some of its plan, so that its pass does not stand for the whole. */
  isPartial?(result: Result): boolean;
  /** Checks content that is published after a verdict against the seal, and gives its reusable ids. */
  checkDisclosure?(body: unknown, about: { plan: Plan; result: Result }): Promise<string[]>;
  decisions?: Decisions<Plan, Evidence, Result, Decision>;
  /** A small request for `/v1/classify`, shown in the API description. */
  example: { plan: unknown; evidence: unknown };
}
