export { compareRuns } from "../core/compare/compare.ts";
export { generateKey, type KeyPair } from "../core/crypto/keys.ts";
export { CaptureIntegrityError, CatchproofError, ValidationError } from "../core/errors.ts";
export { canonicalJson } from "../core/json/canonical.ts";
export { classifyAdaptation } from "../core/kinds/adaptation/classify.ts";
export { confidenceInterval } from "../core/kinds/campaign/bootstrap.ts";
export { aggregateCampaign } from "../core/kinds/campaign/classify.ts";
export { buildCellSchedule } from "../core/kinds/campaign/schedule.ts";
export { summarizeNumberSeries } from "../core/kinds/campaign/series.ts";
export { type CaseResult, classifyCase } from "../core/kinds/mutation/classify-case.ts";
export {
  type RunSummary as MutationSummary,
  summarizeRun,
} from "../core/kinds/mutation/summarize-run.ts";
export type { BatteryKind } from "../core/kinds/plants/battery.ts";
export { catchRate } from "../core/kinds/plants/catch-rate.ts";
export { definePlant, seedPlants } from "../core/kinds/plants/manifest.ts";
export { type RankedJudge, type Ranking, rankJudges } from "../core/kinds/plants/rank.ts";
export { judgeFlip } from "../core/kinds/repro/judge.ts";
export { evidenceStrength } from "../core/kinds/repro/strength.ts";
export {
  type Attestation,
  type AttestationCheck,
  attest,
  verifyAttestation,
} from "../core/receipts/attest.ts";
export { type VerifyOptions, verifyBundle } from "../core/verify/bundle.ts";
export type { AdaptationEvidence, AdaptationResult, Claim } from "../schemas/adaptation.ts";
export type { Acknowledgement, Key, PendingRun, Run, Share, Verdict } from "../schemas/api.ts";
export type { Bundle, Verification } from "../schemas/bundle.ts";
export type { CampaignCell, CampaignResult } from "../schemas/campaign.ts";
export type { KindName, Outcome, Standing, Summary } from "../schemas/common.ts";
export type { CheckerStatus, ListedRun, RunHistory } from "../schemas/lists.ts";
export type { PlanOf } from "../schemas/plans.ts";
export type {
  CatchRateReport,
  Finding,
  ItemScore,
  Manifest,
  Plant,
  PlantsResult,
} from "../schemas/plants.ts";
export type { Unsent } from "../schemas/unsent.ts";
export type { Recorder, Surface, Watchers } from "./adaptation/recorder.ts";
export { createRecorder } from "./adaptation/recorder.ts";
export { type Audit, type AuditedRun, type AuditOptions, auditProject } from "./audit.ts";
export { type Client, createClient } from "./client.ts";
export { ApiError, LogConflictError, NetworkError, ProofError, TimeoutError } from "./errors.ts";
export type { RunFilter } from "./lists.ts";
export type { CheckpointStore } from "./log-watch.ts";
export type { Outbox } from "./outbox.ts";
export type { BlindInput, HandoutItem, PlantItem, WorkItem } from "./plants/blind.ts";
export type { CheckDetails, GraderInput } from "./plants/check.ts";
export {
  type Battery,
  type BatteryOptions,
  type DerivedPlant,
  deriveBattery,
} from "./plants/derive/derive.ts";
export type { KeptPlant } from "./plants/findings.ts";
export type { Grade } from "./plants/grade.ts";
export { checkGrader } from "./plants/unsealed.ts";
export type { Checked, CheckInput } from "./plants.ts";
export { createProject, type NewProject, type ProjectAccess } from "./project.ts";
export type { SealedRun, SealOptions } from "./runs.ts";
export type { ClientOptions } from "./session.ts";
export type { Delivery, SubmitOptions } from "./submit.ts";
export type { NewTrust, TrustApi } from "./trust.ts";
