import { canonicalJson } from "../../core/json/canonical.ts";
import { KINDS } from "../../core/kinds/index.ts";
import type { Kind } from "../../core/kinds/kind.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { variable } from "../../runner/project/config.ts";
import type { Classification } from "../../schemas/api.ts";
import { ApiError } from "../../sdk/errors.ts";
import { Transport } from "../../sdk/transport.ts";
import { type Checkup, failed, passed, type Result, warning } from "./checkup.ts";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;
const MOST_SKEW_MS = 60_000;

/** A diagnosis should come quickly, and should not hide a fault by trying again. */
const IMPATIENT = { retries: 0, timeoutMs: 15_000 };

const signedPart = ({ outcome, reasons, result }: Classification): string =>
  canonicalJson({ outcome, reasons, result });

async function compareClassifiers(transport: Transport): Promise<Result> {
  const kinds: Kind[] = Object.values(KINDS);
  const older: string[] = [];
  for (const kind of kinds) {
    const ours = await classifyUnsealed(kind, kind.example);
    const theirs = await transport.json<Classification>(`/v1/classify/${kind.name}`, {
      body: JSON.stringify(kind.example),
    });
    if (theirs.classifierVersion > ours.classifierVersion)
      return failed(`Its ${kind.name} classifier is newer than this release's. Upgrade here.`);
    if (theirs.classifierVersion < ours.classifierVersion) older.push(kind.name);
    else if (signedPart(theirs) !== signedPart(ours))
      return failed(`It judges a sample ${kind.name} run differently, so verdicts may not verify.`);
  }
  return older.length > 0
    ? warning(`It has older classifiers than this release, for ${older.join(", ")}.`)
    : passed(`It judges a sample of each of the ${kinds.length} kinds as this machine does.`);
}

async function tryAdminToken(transport: Transport, token: string): Promise<Result> {
  // The token is checked before the body, and an empty body can create nothing.
  const refusal = await transport.text("/v1/projects", { body: "{}", token }).catch((e) => e);
  if (refusal instanceof ApiError && refusal.code === "invalid_request")
    return passed("CATCHPROOF_ADMIN_TOKEN is accepted.");
  if (refusal instanceof ApiError && refusal.code === "admin_token_required")
    return failed("CATCHPROOF_ADMIN_TOKEN is not this deployment's.");
  throw refusal instanceof Error ? refusal : new Error("An empty project was accepted.");
}

/** Changes nothing there. False if the service does not answer as it should. */
export async function checkDeployment(checkup: Checkup, url: string): Promise<boolean> {
  let skewMs = Number.NaN;
  async function timedFetch(address: string, init: RequestInit): Promise<Response> {
    const response = await fetch(address, init);
    skewMs = Math.abs(Date.parse(response.headers.get("date") ?? "") - Date.now());
    return response;
  }
  const connect = (): Transport => new Transport({ url, ...IMPATIENT, fetch: timedFetch });

  const isUp = await checkup.check("service", async () => {
    const health = await connect()
      .json<{ status?: string } | null>("/health")
      .catch((error) => {
        if (error instanceof ApiError && error.code === "not_found") return null;
        throw error;
      });
    if (health?.status !== "ok")
      return failed(`${url} answers, but not as a Catchproof service does. Is its path right?`);
    const { protocol, hostname } = new URL(url);
    return protocol === "http:" && !LOOPBACK.test(hostname)
      ? warning(`${url} answers without TLS, so plans and the admin token travel in the clear.`)
      : passed(`${url} has its secrets, and its database has its rules and takes writes.`);
  });
  if (!isUp) return false;

  if (!Number.isNaN(skewMs)) {
    await checkup.check("clock", () =>
      skewMs > MOST_SKEW_MS
        ? warning(`This machine's clock is ${Math.round(skewMs / 1000)} s from the service's.`)
        : passed("This machine's clock agrees with the service's."),
    );
  }
  await checkup.check("classifiers", () => compareClassifiers(connect()));
  const token = variable("CATCHPROOF_ADMIN_TOKEN");
  if (token) await checkup.check("admin token", () => tryAdminToken(connect(), token));
  return true;
}
