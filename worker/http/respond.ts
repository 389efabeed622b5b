import { utf8 } from "../../core/crypto/bytes.ts";
import type { Run } from "../../schemas/api.ts";
import type { RouteRequest } from "./route.ts";

export const JSON_TYPE = "application/json";

const LIFETIMES = {
  /** Open runs, and whatever else the next write may change. */
  never: "no-store",
  /** Lists and badges. */
  brief: "public, max-age=30",
  /** A verdict is final, but a decision may come to stand beside it. */
  settled: "public, max-age=60, stale-while-revalidate=600",
  forever: "public, max-age=31536000, immutable",
} as const;

export type Lifetime = keyof typeof LIFETIMES;

/** The one place that decides what a cache may keep. */
export const cacheControl = ({ project }: RouteRequest, lifetime: Lifetime): string =>
  project?.visibility === "private" ? "private, no-store" : LIFETIMES[lifetime];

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

/** A list is text in pieces. */
export function respond(
  request: RouteRequest,
  body: BodyInit | string[],
  delivery: Delivery = {},
): Response {
  const { type = JSON_TYPE, status = 200, lifetime = "never", etag } = delivery;
  const headers: Record<string, string> = {
    ...COMMON_HEADERS,
    "x-request-id": request.id,
    "content-type": type,
    "cache-control": cacheControl(request, lifetime),
    ...delivery.headers,
  };
  if (etag !== undefined && lifetime !== "never") {
    headers.etag = `W/"${etag}"`;
    if (request.c.req.header("if-none-match")?.includes(`"${etag}"`)) {
      return new Response(null, { status: 304, headers });
    }
  }
  return new Response(Array.isArray(body) ? bodyOf(body) : body, { status, headers });
}

export const respondJson = (request: RouteRequest, value: unknown, delivery?: Delivery): Response =>
  respond(request, JSON.stringify(value), delivery);

const STREAMED_LENGTH = 65_536;

/** Long text is sent without joining it first, and each piece is let go once sent. */
function bodyOf(pieces: readonly string[]): BodyInit {
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  return length <= STREAMED_LENGTH ? pieces.join("") : streamOf(pieces.toReversed());
}

function streamOf(stack: string[]): ReadableStream<Uint8Array> {
  return new ReadableStream({
    pull(controller) {
      let text = "";
      while (stack.length > 0 && text.length < STREAMED_LENGTH) text += stack.pop();
      controller.enqueue(utf8(text));
      if (stack.length === 0) controller.close();
    },
  });
}
