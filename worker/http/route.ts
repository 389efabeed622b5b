import type { Context } from "hono";
import type * as z from "zod/mini";
import type { Deployment, Project } from "../deployment.ts";

export interface RouteRequest<Body = unknown, Query = unknown> {
  /** Names the request in its response and in the log. */
  id: string;
  c: Context;
  deployment: Deployment;
  /** The app's own address, without a final slash. It includes the path that it is mounted at. */
  base: string;
  /** The project that the path names. Only routes with `:project` in their path have one. */
  project: Project;
  /** The secret of the shared link that admitted the reader, who can then open only this run. */
  share: string | undefined;
  body: Body;
  query: Query;
  param(name: string): string;
  /** Gives back the memory that was leased for the body, once the handler has let go of it. */
  releaseBody(): void;
  /** Set by a page that knows its tag before it is rendered. */
  etag?: string;
}

/** A route's entry in the OpenAPI document. Pages have none. */
export interface Operation {
  id: string;
  summary: string;
  description?: string;
  /** A schema for JSON, or else a media type. */
  response: z.ZodMiniType | string;
  status?: 200 | 201;
  /** For a body that the handler validates itself. */
  request?: z.ZodMiniType;
  example?: unknown;
}

export interface Route<Body = unknown, Query = unknown> {
  method: "GET" | "POST";
  path: string;
  /**
   * `admin` needs the deployment's token, and `owner` a token by one of the project's admin keys.
   * The rest are open on a public project. On a private one, `reader` needs a token by a `read`
   * key; `runner` and `signer` (whose body is signed too) a token by any of its keys.
   */
  access: "anyone" | "reader" | "runner" | "signer" | "owner" | "admin";
  /** What a shared link must be for to open this route: `run:ID` or `badge:CHECKER`. */
  shows?(param: (name: string) => string): string | undefined;
  /** Counts against the tighter rate limit. */
  costly?: boolean;
  /** The bytes of heap to lease for a route with no body, whatever it is asked. */
  heap?: number;
  body?: z.ZodMiniType<Body>;
  query?: z.ZodMiniType<Query>;
  api?: Operation;
  handle(request: RouteRequest<Body, Query>): Response | Promise<Response>;
}

export const defineRoute = <Body = undefined, Query = undefined>(
  route: Route<Body, Query>,
): Route => route;
