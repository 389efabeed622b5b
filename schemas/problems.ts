import * as z from "zod/mini";
import { named } from "./annotate.ts";

/** Every error code of the API, with its HTTP status and title. Codes never change meaning. */
export const PROBLEMS = {
  malformed_json: [400, "The request is not acceptable JSON"],
  invalid_request: [400, "The request does not have the expected shape"],
  admin_token_required: [401, "The deployment's admin token is missing or wrong"],
  token_required: [401, "A token signed by one of the project's keys is missing or not valid"],
  unknown_key: [401, "The project does not know the signing key"],
  bad_signature: [401, "The signature does not verify"],
  key_revoked: [403, "The signing key was revoked"],
  wrong_scope: [403, "The signing key may not do this"],
  not_sealer: [403, "Only the run's sealer or an admin may do this"],
  own_evidence: [403, "A key cannot decide on evidence that it submitted"],
  not_found: [404, "There is nothing at this address"],
  project_exists: [409, "The project name is taken"],
  key_exists: [409, "The key is already registered"],
  last_admin_key: [409, "A project must keep one admin key"],
  run_exists: [409, "The run id is taken"],
  run_closed: [409, "The run is closed"],
  run_open: [409, "The run has no verdict yet"],
  already_answered: [409, "An id was already answered"],
  already_revealed: [409, "The worker already holds the plan"],
  precedent_changed: [409, "A decision that the plan rests on has been superseded"],
  project_frozen: [409, "The project has moved, and takes no more writes here"],
  not_frozen: [409, "The project has not been frozen"],
  log_behind: [409, "The log is shorter than a checkpoint that the caller holds"],
  erased: [410, "An admin erased this run's contents"],
  request_timeout: [408, "The request's body came too slowly"],
  limit_exceeded: [413, "A limit was exceeded"],
  unsupported_encoding: [415, "The request's content encoding is not supported"],
  wrong_origin: [422, "The receipt is meant for another project"],
  digest_mismatch: [422, "The body does not match the signed digest"],
  plan_mismatch: [422, "The plan does not match its seal"],
  invalid_input: [422, "The input breaks a rule of its kind"],
  invalid_key: [422, "The key is not usable"],
  foreign_id: [422, "An id does not belong to the run"],
  repeated_id: [422, "An id appears twice"],
  score_off_scale: [422, "A score is outside the sealed scale"],
  rate_limited: [429, "Too many requests"],
  internal: [500, "The service failed"],
  not_configured: [503, "The deployment is not set up"],
  unavailable: [503, "The database is briefly unavailable"],
  busy: [503, "The service has no memory to spare for now"],
  storage_full: [507, "The database or its disk is full"],
  quota_exceeded: [507, "A quota of the hosting plan is used up"],
} as const;

export type ProblemCode = keyof typeof PROBLEMS;

export const Problem = named(
  "Problem",
  z.object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.enum(Object.keys(PROBLEMS) as [ProblemCode]),
    detail: z.string(),
    requestId: z.optional(z.string()),
  }),
  "An RFC 9457 problem document. Switch on `code`.",
);
export type Problem = z.infer<typeof Problem>;
