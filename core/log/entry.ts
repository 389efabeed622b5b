import type { Action } from "../../schemas/receipts.ts";
import { type Bytes, utf8 } from "../crypto/bytes.ts";
import { canonicalJson } from "../json/canonical.ts";
import { hashLeaf } from "./merkle.ts";

export interface Logged {
  action: Action;
  keyId: string;
  /** The receipt's digest. */
  digest: string;
  run?: string | null;
}

/** A log entry holds digests, so a body can be erased while the log stays whole. */
export const entryText = ({ action, keyId, digest, run }: Logged): string =>
  canonicalJson({ action, key: keyId, receipt: digest, run: run || null, v: 1 });

export const entryHash = (entry: Logged): Promise<Bytes> => hashLeaf(utf8(entryText(entry)));
