import type { ConsoleMessage, Request, Response } from "@playwright/test";
import { jsonIn } from "../formats/json.ts";
import { writes } from "./late-steps.ts";

// The signs by which a page shows that something went wrong, short of throwing.

const isFilled = (value: unknown): boolean =>
  Boolean(value) && (typeof value !== "object" || Object.keys(Object(value)).length > 0);

const isRefusal = ({ errors, error, userErrors, ok, success }: Record<string, unknown>): boolean =>
  [errors, error, userErrors].some(isFilled) || [ok, success].includes(false);

/** GraphQL, JSON-RPC and many other APIs refuse a request with the status 200. */
export async function saysRefused(response: Response): Promise<boolean> {
  const type = response.headers()["content-type"] ?? "";
  // PHP calls its JSON HTML, unless it is told otherwise.
  if (!/json|text\/(?:html|plain|x-component)/.test(type)) return false;
  const text = await response.text().catch(() => "");
  // React sends the result of a server's action as numbered lines.
  const parts = type.includes("x-component") ? text.split(/^\w+:/m) : [text];
  const batch = parts.flatMap((part) => jsonIn(part)).map(Object);
  // Each of GraphQL's mutations has a result of its own.
  const results = (writes(response.request()) ? batch : []).flatMap(({ data, result }) => [
    data,
    result,
    ...Object.values(Object(data)),
  ]);
  return (
    [...batch, ...results.map(Object)].some(isRefusal) ||
    batch.some(({ status, code }) =>
      [status, code].some((one) => /^(?:[45]\d\d|error|fail(?:ed|ure)?)$/i.test(one)),
    )
  );
}

/** Whether a page cannot work without this, as it can without a picture. */
export const isNeeded = (request: Request): boolean =>
  /^(?:fetch|xhr|script|document)$/.test(request.resourceType());

/** A page may well ask for data that is not there, but not for its own code. */
export const hasBroken = (response: Response): boolean =>
  isNeeded(response.request()) &&
  response.status() >= 400 &&
  (response.status() !== 404 || response.request().resourceType() === "script");

/** Frameworks catch what a handler throws, and log it. */
export const logsCrash = (message: ConsoleMessage): boolean =>
  message.type() === "error" && /\b(?:Type|Reference|Range|Syntax)Error: /.test(message.text());
