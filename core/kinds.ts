import type { KindName } from "../schemas/common.ts";
import type { Kind } from "./kind.ts";
import { plantsKind } from "./plants/kind.ts";

// A kind's functions only ever get values that its own schemas have parsed.
const erase = (kind: { name: KindName }): Kind => kind as Kind;

/** The one table through which routes, storage, log, verifier and pages reach a kind. */
export const KINDS = {
  plants: erase(plantsKind),
} as Record<KindName, Kind>;
