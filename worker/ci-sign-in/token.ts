import { decodeJwt } from "jose/jwt/decode";
import { jwtVerify } from "jose/jwt/verify";
import { CatchproofError, messageOf } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { Job, type Provider } from "../../schemas/keyless.ts";
import type { ProblemCode } from "../../schemas/problems.ts";
import type { Issuers } from "./issuers.ts";

type Claims = Record<string, unknown>;

const CLOCK_SKEW_SECONDS = 60;

/** By jose's code for the fault. */
const REFUSALS: Record<string, [ProblemCode, string]> = {
  ERR_JWT_EXPIRED: ["token_expired", "The token has expired."],
  ERR_JOSE_ALG_NOT_ALLOWED: ["invalid_token", "The token's algorithm is not RS256."],
  ERR_JWKS_NO_MATCHING_KEY: ["invalid_token", "The token's key is not one of its issuer's."],
  ERR_JWS_SIGNATURE_VERIFICATION_FAILED: [
    "invalid_token",
    "The token's signature does not verify.",
  ],
};

/** The path in a reference such as `OWNER/NAME/PATH@REF`, if that starts as it should. */
function pathAfter(start: string, reference: unknown): string | undefined {
  const text = String(reference);
  return text.startsWith(start) ? text.slice(start.length).split("@")[0] : undefined;
}

const JOB_CLAIMS: Record<Provider, (claims: Claims, issuer: string) => Claims> = {
  github: (claims) => ({
    repository: claims.repository,
    repositoryId: claims.repository_id,
    ownerId: claims.repository_owner_id,
    ref: claims.ref,
    sourceBranch: claims.head_ref,
    workflow: pathAfter(`${claims.repository}/`, claims.workflow_ref),
    reusedWorkflow: claims.job_workflow_ref !== claims.workflow_ref && claims.job_workflow_ref,
    event: claims.event_name,
    pipeline: claims.run_id,
  }),
  // A fork's merge request carries the fork's ids, even when it runs in the parent.
  gitlab: (claims, issuer) => ({
    repository: claims.project_path,
    repositoryId: claims.project_id,
    ownerId: claims.namespace_id,
    ref: claims.ref_path ?? `refs/${claims.ref_type === "branch" ? "heads" : "tags"}/${claims.ref}`,
    sourceBranch: claims.pipeline_source === "merge_request_event" && claims.ref,
    workflow: pathAfter(
      `${new URL(issuer).host}/${claims.project_path}//`,
      claims.ci_config_ref_uri,
    ),
    event: claims.pipeline_source,
    pipeline: claims.pipeline_id,
  }),
};

async function verified(token: string, issuers: Issuers) {
  try {
    const issuer = issuers.named(decodeJwt(token).iss);
    const { payload } = await jwtVerify(
      token,
      async (header) => (await issuer.keysFor(header.kid))(header),
      {
        algorithms: ["RS256"],
        requiredClaims: ["exp", "jti", "aud"],
        clockTolerance: CLOCK_SKEW_SECONDS,
      },
    );
    return { issuer, payload };
  } catch (error) {
    if (error instanceof CatchproofError) throw error;
    const other: [ProblemCode, string] = [
      "invalid_token",
      `The token is not valid: ${messageOf(error)}.`,
    ];
    throw new CatchproofError(...(REFUSALS[(error as { code?: string }).code ?? ""] ?? other));
  }
}

/** What a listed issuer vouches for in a token. The token itself goes no further than this. */
export async function readJobToken(
  token: string,
  issuers: Issuers,
): Promise<{ job: Job; id: string; audience: string }> {
  const { issuer, payload } = await verified(token, issuers);
  const { provider, url } = issuer;
  const claims = {
    provider,
    issuer: url,
    commit: payload.sha,
    environment: payload.environment,
    ...JOB_CLAIMS[provider](payload, url),
  };
  const given = Object.entries(claims).flatMap(([name, value]) =>
    value ? [[name, String(value)]] : [],
  );
  const job = validate(Job, Object.fromEntries(given), "token", "invalid_token");
  // A token for several audiences could be presented by any of them, so it matches none.
  return { job, id: `${url} ${payload.jti}`, audience: [payload.aud].flat().join(" ") };
}
