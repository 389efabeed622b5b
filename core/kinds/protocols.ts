import type { KindName } from "../../schemas/common.ts";
import { adaptationProtocol } from "./adaptation/protocol.ts";
import { campaignProtocol } from "./campaign/protocol.ts";
import type { Protocol } from "./kind.ts";
import { mutationProtocol } from "./mutation/protocol.ts";
import { plantsProtocol } from "./plants/protocol.ts";
import { reproProtocol } from "./repro/protocol.ts";

/** What a runner needs of each kind. `kinds.ts` has the rest. */
export const PROTOCOLS: Record<KindName, Protocol<unknown, unknown>> = {
  plants: plantsProtocol,
  mutation: mutationProtocol,
  repro: reproProtocol,
  adaptation: adaptationProtocol,
  campaign: campaignProtocol,
};
