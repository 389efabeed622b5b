import type { Run } from "../../schemas/api.ts";
import type { RouteRequest } from "./route.ts";
import { bodyOf } from "./stream.ts";

export const JSON_TYPE = "application/json";

const LIFETIMES = {
  /** Open runs, and whatever else the next write may change. */
  never: "no-store",
  /** What says nothing of any run. */
  brief: "public, max-age=30",
  /** A verdict may be withdrawn or erased at any time, so a cache must ask before each use. */
  settled: "private, no-cache",
  forever: "public, max-age=31536000, immutable",
} as const;

export type Lifetime = keyof typeof LIFETIMES;

/** The one place that decides what a cache may keep. A browser's Back button does not ask, so a run's page is not kept. */
function cacheControl({ project }: RouteRequest, lifetime: Lifetime, type: string): string {
  if (project?.visibility === "private") return "private, no-store";
  return LIFETIMES[lifetime === "settled" && type.startsWith("text/html") ? "never" : lifetime];
}

export const lifetimeOf = (state: Run["state"]): Lifetime =>
  state === "judged" ? "settled" : "never";

export interface Delivery {
  type?: string;
  status?: number;
  lifetime?: Lifetime;
  /** Anything that changes whenever the response does. A client that has it gets a 304. */
  etag?: string;
  headers?: Record<string, string>;
}

/** The API holds no cookies, so any site may call it. */
export const COMMON_HEADERS = {
  "access-control-allow-origin": "*",
  "access-control-expose-headers": "retry-after, x-request-id",
  "x-content-type-options": "nosniff",
} as const;

export const hasTag = ({ c }: RouteRequest, etag: string): boolean =>
  c.req.header("if-none-match")?.includes(`"${etag}"`) ?? false;

export function respond(
  request: RouteRequest,
  body: BodyInit | null,
  delivery: Delivery = {},
): Response {
  const { type = JSON_TYPE, status = 200, lifetime = "never", etag } = delivery;
  const headers: Record<string, string> = {
    ...COMMON_HEADERS,
    "x-request-id": request.id,
    "content-type": type,
    "cache-control": cacheControl(request, lifetime, type),
    ...delivery.headers,
  };
  if (etag !== undefined && lifetime !== "never") {
    headers.etag = `W/"${etag}"`;
    if (hasTag(request, etag)) return new Response(null, { status: 304, headers });
  }
  return new Response(body, { status, headers });
}

export const respondJson = async (
  request: RouteRequest,
  value: unknown,
  delivery?: Delivery,
): Promise<Response> => respond(request, await bodyOf(JSON.stringify(value)), delivery);
