import type { KindName } from "../../schemas/common.ts";
import { adaptationKind } from "./adaptation/kind.ts";
import { campaignKind } from "./campaign/kind.ts";
import type { Kind } from "./kind.ts";
import { mutationKind } from "./mutation/kind.ts";
import { plantsKind } from "./plants/kind.ts";
import { reproKind } from "./repro/kind.ts";

// A kind's functions only ever get values that its own schemas have parsed.
const erase = (kind: { name: KindName }): Kind => kind as Kind;

/** The one table through which routes, storage, log, verifier and pages reach a kind. */
export const KINDS: Record<KindName, Kind> = {
  plants: erase(plantsKind),
  mutation: erase(mutationKind),
  repro: erase(reproKind),
  adaptation: erase(adaptationKind),
  campaign: erase(campaignKind),
};
