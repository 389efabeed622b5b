import type { KindName } from "../schemas/common.ts";
import type { Protocol } from "./kind.ts";
import { plantsProtocol } from "./plants/protocol.ts";

/** What a runner needs of each kind. `kinds.ts` has the rest. */
export const PROTOCOLS = {
  plants: plantsProtocol,
} as unknown as Record<KindName, Protocol<unknown, unknown>>;
