import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { ProjectName, Sha256 } from "./common.ts";

// An admin trusts a repository once. Its CI jobs then exchange their OIDC tokens for short grants.

const Claim = z.string().check(z.minLength(1), z.maxLength(400));
const NumericId = z.string().check(z.regex(/^\d{1,20}$/, "expected the provider's numeric id"));

export const Provider = z.enum(["github", "gitlab"]);
export type Provider = z.infer<typeof Provider>;

export const PROVIDERS: Record<Provider, { name: string; issuer: string }> = {
  github: { name: "GitHub", issuer: "https://token.actions.githubusercontent.com" },
  gitlab: { name: "GitLab", issuer: "https://gitlab.com" },
};

/** A job can never be an admin. */
export const JobScope = z.enum(["seal", "submit", "decide", "read"]);
export type JobScope = z.infer<typeof JobScope>;
const JobScopes = z.array(JobScope).check(z.minLength(1), z.maxLength(JobScope.options.length));

const repository = {
  issuer: Claim,
  repository: described(Claim, "OWNER/NAME. Names can be changed and reused, so the ids decide."),
  repositoryId: NumericId,
  ownerId: NumericId,
};

export const Trust = z.strictObject({
  ...repository,
  scopes: JobScopes,
  workflow: described(z.optional(Claim), "The path of the workflow file in the repository."),
  environment: z.optional(Claim),
  branch: z.optional(Claim),
  pullRequestTarget: described(z.optional(z.boolean()), "Admits `pull_request_target`."),
  minutes: described(z.int().check(z.minimum(1), z.maximum(360)), "How long a grant lasts."),
});
export type Trust = z.infer<typeof Trust>;

export const Job = named(
  "Job",
  z.strictObject({
    provider: Provider,
    ...repository,
    commit: Claim,
    ref: described(Claim, "Such as refs/heads/main or refs/pull/7/merge."),
    sourceBranch: described(z.optional(Claim), "The branch of a pull request."),
    workflow: described(z.optional(Claim), "Absent if it is not a file of the repository."),
    reusedWorkflow: z.optional(Claim),
    environment: z.optional(Claim),
    event: Claim,
    pipeline: described(z.optional(Claim), "The provider's id for this run of the workflow."),
  }),
  "What a CI provider vouched for, in the token that a job signed in with.",
);
export type Job = z.infer<typeof Job>;

/** `OWNER/NAME` on GitHub. Elsewhere the host comes first, so that no namesake can pass for it. */
export const repositoryName = ({ provider, issuer, repository }: Job): string =>
  provider === "github" ? repository : `${issuer.replace(/^\w+:\/\//, "")}/${repository}`;

export const shortBranch = (ref: string): string => ref.replace(/^refs\/heads\//, "");

/** GitHub gives these events the default branch, though the job often checks out a pull request. */
export function otherCheckout(
  event: unknown,
  commit: string,
  ran?: string | null,
): string | undefined {
  const isLoose = /^(?:issue_comment|workflow_run|(?:workflow|repository)_dispatch)$/.test(
    `${event}`,
  );
  return isLoose && ran && !ran.startsWith(commit) && !commit.startsWith(ran)
    ? `checkout:${ran.slice(0, 10)}`
    : undefined;
}

/** The branch that a job's runs are filed under. No pull request or tag may pass for a branch's own run. */
export function branchOf({ ref, event, sourceBranch }: Job): string {
  if (event === "pull_request_target") return `pull:${sourceBranch}`;
  return sourceBranch ?? shortBranch(ref);
}

/** The first of these jobs, if none is missing and all are of one repository. */
export function commonJob([first, ...rest]: readonly (Job | undefined)[]): Job | null {
  const isLike = (job?: Job) =>
    job?.issuer === first?.issuer && job?.repositoryId === first?.repositoryId;
  return first && rest.every(isLike) ? first : null;
}

export const Grant = named(
  "Grant",
  z.strictObject({
    trust: described(Sha256, "The digest of the receipt that trusts the repository."),
    publicKey: Claim,
    scopes: JobScopes,
    expires: z.iso.datetime(),
    job: Job,
  }),
  "A job's throwaway key, as the log admitted it.",
);
export type Grant = z.infer<typeof Grant>;

export const GrantRequest = z.strictObject({
  project: ProjectName,
  token: described(
    z.string().check(z.maxLength(16_384)),
    "The job's OIDC token. Its audience is `ORIGIN#KEY_ID`; on GitLab, which fixes it beforehand, `ORIGIN`.",
  ),
  publicKey: Claim,
});
export type GrantRequest = z.infer<typeof GrantRequest>;

export const TrustedRepository = named(
  "TrustedRepository",
  z.object({ id: Sha256, ...Trust.shape, revoked: z.boolean() }),
);
export type TrustedRepository = z.infer<typeof TrustedRepository>;
