import * as z from "zod";
import { Envelope } from "./receipts.ts";

/** What `POST /v1/verify` takes, by the member that tells each form from the others. */
export const VERIFY_FORMS = {
  bundle: z.object({
    bundle: z.unknown(),
    logKey: z.string().optional().describe("The key that you trust. Without one, nothing passes."),
  }),
  attestation: z.object({ attestation: z.unknown(), report: z.unknown() }),
  manifest: z.object({ manifest: z.unknown() }),
  envelope: z.object({
    envelope: Envelope,
    publicKey: z.string().max(1000).describe("Ed25519 or P-256 SPKI, as PEM or base64."),
    body: z.unknown().optional().describe("For a receipt: the body to hold against its digest."),
  }),
} as const;

export const VerifyRequest = z.union(Object.values(VERIFY_FORMS)).meta({ id: "VerifyRequest" });
