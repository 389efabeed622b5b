const MiB = 1024 * 1024;

/** Every size limit of the service. An error that enforces one quotes its name. */
export const LIMITS = {
  itemsPerRun: 100_000,
  mutationCasesPerRun: 20_000,
  evidencePartsPerRun: 10_000,
  runBytes: 24 * MiB,
  itemIdBytes: 128,
  requestBytes: 16 * MiB,
  disclosureBytes: 256 * 1024,
  statementBytes: 16 * 1024,
  jsonDepth: 64,
  jsonContainers: 500_000,
  jsonValues: 2_000_000,
  jsonNames: 150_000,
} as const;

export type LimitName = keyof typeof LIMITS;

export const RATE_PERIOD_SECONDS = 10;

/** Requests in each period: from one address, to the costly routes from one address, by one key. */
export const RATE_LIMITS = { address: 2000, costly: 100, key: 1000 } as const;

export type RateLimitName = keyof typeof RATE_LIMITS;
