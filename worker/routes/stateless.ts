import * as z from "zod/mini";
import { verifyEnvelope } from "../../core/crypto/envelope.ts";
import { importPublicKey } from "../../core/crypto/public-key.ts";
import { CatchproofError, ValidationError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { KINDS } from "../../core/kinds/index.ts";
import type { Kind } from "../../core/kinds/kind.ts";
import { openManifest } from "../../core/kinds/plants/manifest.ts";
import { type AttestationCheck, verifyAttestation } from "../../core/receipts/attest.ts";
import { checkBody, readReceipt } from "../../core/receipts/receipts.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { verifyBundle } from "../../core/verify/bundle.ts";
import { Classification } from "../../schemas/api.ts";
import { Verification } from "../../schemas/bundle.ts";
import type { Manifest } from "../../schemas/plants.ts";
import { VERIFY_FORMS, VerifyRequest } from "../../schemas/verify.ts";
import { respondJson } from "../http/respond.ts";
import { defineRoute, type Route } from "../http/route.ts";

// These routes need no account and store nothing.

const classifyRoute = (kind: Kind): Route =>
  defineRoute({
    method: "POST",
    path: `/v1/classify/${kind.name}`,
    access: "anyone",
    costly: true,
    body: z.object({ plan: z.unknown(), evidence: z.unknown() }),
    api: {
      id: `classify_${kind.name}`,
      summary: `Classify ${kind.name} evidence with no seal`,
      request: z.object({ plan: kind.plan, evidence: kind.evidence }),
      example: kind.example,
      response: z.object({ ...Classification.shape, result: kind.result }),
    },
    handle: async (request) => respondJson(request, await classifyUnsealed(kind, request.body)),
  });

async function passes(check: () => Promise<unknown>): Promise<AttestationCheck> {
  try {
    await check();
    return { valid: true };
  } catch (error) {
    if (error instanceof CatchproofError) return { valid: false, reason: error.message };
    throw error;
  }
}

async function verify(request: Record<string, unknown>): Promise<AttestationCheck | Verification> {
  const forms = Object.keys(VERIFY_FORMS).filter((name) => name in request);
  if (forms.length !== 1) {
    throw new ValidationError(
      "Send exactly one of {bundle, logKey}, {attestation, report}, {manifest} and {envelope, publicKey}.",
      "invalid_request",
    );
  }
  const parse = <Schema extends z.ZodMiniType>(schema: Schema): z.output<Schema> =>
    validate(schema, request, "request", "invalid_request");
  if ("bundle" in request) {
    const { bundle, logKey } = parse(VERIFY_FORMS.bundle);
    return verifyBundle(bundle, { logKey });
  }
  if ("attestation" in request) {
    const { report, attestation } = parse(VERIFY_FORMS.attestation);
    return verifyAttestation(report, attestation);
  }
  if ("manifest" in request) return passes(() => openManifest(request.manifest as Manifest));
  const { envelope, publicKey, body } = parse(VERIFY_FORMS.envelope);
  const key = await importPublicKey(publicKey);
  return passes(async () => {
    if (!(await verifyEnvelope(envelope, key)))
      throw new ValidationError("No signature on the envelope is this key's.");
    if (body !== undefined) await checkBody(await readReceipt(envelope), body);
  });
}

export const statelessRoutes: Route[] = [
  ...Object.values(KINDS).map(classifyRoute),
  defineRoute({
    method: "POST",
    path: "/v1/verify",
    access: "anyone",
    costly: true,
    body: z.record(z.string(), z.unknown()),
    api: {
      id: "verify",
      summary: "Check a bundle, an attestation, a manifest or a signed envelope",
      request: VerifyRequest,
      example: { manifest: (KINDS.plants.example.plan as { manifest: unknown }).manifest },
      response: z.union([
        Verification,
        z.object({ valid: z.boolean(), reason: z.optional(z.string()) }),
      ]),
    },
    handle: async (request) => respondJson(request, await verify(request.body)),
  }),
];
