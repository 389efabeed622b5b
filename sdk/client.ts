import { type KeysApi, keysApi } from "./keys.ts";
import { type PlantsApi, plantsApi } from "./plants.ts";
import { type RunsApi, runsApi } from "./runs.ts";
import { type ClientOptions, Session } from "./session.ts";

export interface Client extends RunsApi {
  plants: PlantsApi;
  keys: KeysApi;
}

export function clientOf(session: Session): Client {
  const runs = runsApi(session);
  return { ...runs, plants: plantsApi(runs), keys: keysApi(session) };
}

/** A client for one project. It needs only fetch and WebCrypto. */
export const createClient = (options: ClientOptions): Client => clientOf(new Session(options));
