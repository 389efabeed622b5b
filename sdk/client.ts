import { type AccessApi, accessApi } from "./access.ts";
import { type AdaptationApi, adaptationApi } from "./adaptation.ts";
import { type CampaignApi, campaignApi } from "./campaign.ts";
import { type KeysApi, keysApi } from "./keys.ts";
import { type ListsApi, listsApi } from "./lists.ts";
import { type PlantsApi, plantsApi } from "./plants.ts";
import { type RunsApi, runsApi } from "./runs.ts";
import { type ClientOptions, Session } from "./session.ts";
import { type TrustApi, trustApi } from "./trust.ts";

export interface Client extends RunsApi, ListsApi {
  plants: PlantsApi;
  adaptation: AdaptationApi;
  campaign: CampaignApi;
  keys: KeysApi;
  trust: TrustApi;
  access: AccessApi;
  /** Sets the branch that badges follow: a name, `*` for all, or null for main or master. */
  configure(settings: { defaultBranch: string | null }): Promise<void>;
}

export function clientOf(session: Session): Client {
  const runs = runsApi(session);
  return {
    ...runs,
    ...listsApi(session),
    plants: plantsApi(runs),
    adaptation: adaptationApi(runs, session),
    campaign: campaignApi(runs),
    keys: keysApi(session),
    trust: trustApi(session),
    access: accessApi(session),
    async configure(settings) {
      await session.send(await session.sign("configure", settings));
    },
  };
}

/**
 * A client for one project. It needs only fetch and WebCrypto.
 *
 * @example
 * ```js
 * import { createClient } from "catchproof";
 *
 * const { CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project } = process.env;
 * console.log(await createClient({ url, project }).listRuns());
 * ```
 */
export const createClient = (options: ClientOptions): Client => clientOf(new Session(options));
