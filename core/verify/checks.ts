/** In the order in which they are made. */
export const PROOF_CHECKS = [
  "format",
  "pinned-key",
  "signatures",
  "erased",
  "bodies",
  "checkpoint",
  "inclusion",
  "key-history",
  "receipts",
  "order",
  "plan",
  "verdict",
  "precedents",
] as const;

export type CheckName = (typeof PROOF_CHECKS)[number] | "handout" | "require" | "min-rate";

/** Runs `work` as the named check. A check passes only by returning, and says what it found. */
export type Checker = (name: CheckName, work: () => string | Promise<string>) => Promise<void>;
