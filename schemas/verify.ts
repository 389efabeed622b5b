import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { Envelope } from "./receipts.ts";

/** What `POST /v1/verify` takes, by the member that tells each form from the others. */
export const VERIFY_FORMS = {
  bundle: z.object({
    bundle: z.unknown(),
    logKey: described(
      z.optional(z.string()),
      "The key that you trust. Without one, nothing passes.",
    ),
  }),
  attestation: z.object({ attestation: z.unknown(), report: z.unknown() }),
  manifest: z.object({ manifest: z.unknown() }),
  envelope: z.object({
    envelope: Envelope,
    publicKey: described(
      z.string().check(z.maxLength(1000)),
      "Ed25519 or P-256 SPKI, as PEM or base64.",
    ),
    body: described(z.optional(z.unknown()), "For a receipt: the body to hold against its digest."),
  }),
} as const;

export const VerifyRequest = named("VerifyRequest", z.union(Object.values(VERIFY_FORMS)));
