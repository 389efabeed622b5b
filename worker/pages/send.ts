import * as z from "zod/mini";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { type Content, html } from "../../report/html/markup.ts";
import { buttons, heroHtml } from "../../report/html/parts.ts";
import { type Page, pageHtml, securityPolicy } from "../../report/html/shell.ts";
import type { Problem } from "../../schemas/problems.ts";
import { COMMON_HEADERS, JSON_TYPE, type Lifetime, respond } from "../http/respond.ts";
import type { RouteRequest } from "../http/route.ts";
import { bodyFrom, bodyOf, type Pieces } from "../http/stream.ts";
import type { Form } from "./links.ts";

const TYPES: Record<Form, string> = {
  html: "text/html; charset=utf-8",
  json: JSON_TYPE,
  md: "text/markdown; charset=utf-8",
  csv: "text/csv; charset=utf-8",
  svg: "image/svg+xml; charset=utf-8",
};

/** Which page of which long section of a report to show. */
export const SectionQuery = z.object({
  section: z.optional(z.string().check(z.maxLength(100))),
  page: z._default(z.coerce.number().check(z.int(), z.minimum(1)), 1),
});
export type SectionQuery = z.infer<typeof SectionQuery>;

const policyHeaders = (policy: string): Record<string, string> => ({
  "content-security-policy": `${policy}; frame-ancestors 'none'`,
  "referrer-policy": "no-referrer",
});

/** Unless the page has tagged itself, the tag comes from its text. */
export async function send(
  request: RouteRequest,
  form: Form,
  text: string | Pieces,
  lifetime: Lifetime,
  policy = "default-src 'none'",
): Promise<Response> {
  const isWhole = typeof text === "string";
  const etag =
    request.etag ??
    (isWhole && lifetime !== "never" ? (await sha256Hex(text)).slice(0, 32) : undefined);
  return respond(request, await (isWhole ? bodyOf(text) : bodyFrom(text)), {
    type: TYPES[form],
    lifetime,
    etag,
    headers: policyHeaders(policy),
  });
}

export async function sendPage(
  request: RouteRequest,
  page: Page,
  lifetime: Lifetime,
): Promise<Response> {
  const { base } = request;
  const footer = [
    ...(page.footer ?? []),
    { text: "Verify a run", href: `${base}/verify` },
    { text: "API", href: `${base}/openapi.json` },
  ];
  const text = await pageHtml({ ...page, home: base, footer });
  return send(request, "html", text, lifetime, await securityPolicy(page));
}

/** Every link holds only what the reader's own address held, so none gives a private project away. */
function waysOn({ status, detail }: Problem, base: string, path: string): Content[] {
  const [, project] = /\/(?:p|v1\/projects)\/([\w-]+)/.exec(path) ?? [];
  const isShut = detail.startsWith("There is no such project") || status === 401;
  const links = [
    ...(project && !isShut
      ? [{ text: `The runs of ${project}`, href: `${base}/p/${project}` }]
      : []),
    { text: "The front page", href: `${base}/` },
  ];
  return [
    isShut &&
      html`<p>If a token has expired, run this with one of the project's keys, and open the link that it prints. If someone shared a link with you, ask them for a new one.</p><pre>catchproof token</pre>`,
    html`<p class="row">${buttons(links)}</p>`,
  ];
}

/** A problem, for a person who followed a link. */
export async function problemPage(problem: Problem, base: string, path: string): Promise<Response> {
  const { status, title, detail, requestId } = problem;
  const page: Page = {
    title,
    description: detail,
    home: `${base}/`,
    main: heroHtml({
      label: `error ${status}`,
      tone: "unsure",
      about: requestId && html`request <code>${requestId}</code>`,
      headline: `${title}.`,
      reasons: [detail],
      context: waysOn(problem, base, path),
    }),
  };
  return new Response(await pageHtml(page), {
    status,
    headers: {
      ...COMMON_HEADERS,
      ...policyHeaders(await securityPolicy(page)),
      "content-type": TYPES.html,
      "cache-control": "no-store",
    },
  });
}
