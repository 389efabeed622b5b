export { AdaptationEvidence, AdaptationPlan, AdaptationResult } from "./adaptation.ts";
export {
  Acknowledgement,
  Classification,
  Key,
  PendingRun,
  Project,
  Proof,
  Run,
  Verdict,
} from "./api.ts";
export { Bundle, Verification } from "./bundle.ts";
export { CampaignEvidence, CampaignPlan, CampaignResult } from "./campaign.ts";
export { KindName, Outcome, Standing, Summary } from "./common.ts";
export { Comparison } from "./comparison.ts";
export { Config } from "./config.ts";
export { Grant, Job, TrustedRepository } from "./keyless.ts";
export { LIMITS } from "./limits.ts";
export { CheckerList, CheckerStatus, RunList } from "./lists.ts";
export { MutationEvidence, MutationPlan } from "./mutation.ts";
export { MutationPlanFile } from "./mutation-plan-file.ts";
export { MutationResult } from "./mutation-result.ts";
export { Manifest, PassRule, PlantsEvidence, PlantsPlan, PlantsResult } from "./plants.ts";
export { Problem, type ProblemCode } from "./problems.ts";
export {
  Envelope,
  Opening,
  Provenance,
  Receipt,
  Scope,
  Statement,
  Submission,
} from "./receipts.ts";
export { ReproEvidence, ReproPlan, ReproResult } from "./repro.ts";
