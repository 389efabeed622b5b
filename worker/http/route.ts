import type { Context } from "hono";
import type * as z from "zod";
import type { Deployment, Project } from "../deployment.ts";

export interface RouteRequest<Body = unknown, Query = unknown> {
  c: Context;
  deployment: Deployment;
  /** The app's own address, without a final slash. It includes the path that it is mounted at. */
  base: string;
  /** The project that the path names. Only routes with `:project` in their path have one. */
  project: Project;
  body: Body;
  query: Query;
  param(name: string): string;
}

/** A route's entry in the OpenAPI document. Pages have none. */
export interface Operation {
  id: string;
  summary: string;
  description?: string;
  /** A schema for JSON, or else a media type. */
  response: z.ZodType | string;
  status?: 200 | 201;
  /** For a body that the handler validates itself. */
  request?: z.ZodType;
  example?: unknown;
}

export interface Route<Body = unknown, Query = unknown> {
  method: "GET" | "POST";
  path: string;
  /**
   * `reader`: whoever may see the project. `signer`: the signature in the body is the credential.
   * `admin`: the deployment's admin token.
   */
  access: "anyone" | "reader" | "signer" | "admin";
  body?: z.ZodType<Body>;
  query?: z.ZodType<Query>;
  api?: Operation;
  handle(request: RouteRequest<Body, Query>): Response | Promise<Response>;
}

export const defineRoute = <Body = undefined, Query = undefined>(
  route: Route<Body, Query>,
): Route => route;
