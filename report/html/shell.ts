import { toBase64 } from "../../core/crypto/bytes.ts";
import { sha256 } from "../../core/crypto/hash.ts";
import { shorten } from "../cells.ts";
import { type Content, html, Markup } from "./markup.ts";
import { STYLE } from "./style.ts";

export interface Link {
  text: string;
  href?: string | undefined;
}

export interface Page {
  title: string;
  /** Shown where a link to the page is unfolded. */
  description: string;
  /** The front page, if this one is served and not saved. */
  home?: string;
  trail?: readonly Link[];
  footer?: readonly Link[];
  main: Content;
  /** Our own code, never a user's. */
  script?: string;
  /** The one address that the script may fetch. */
  mayFetch?: string | undefined;
}

const LOGO = html`<svg xmlns="http://www.w3.org/2000/svg" width="22" height="22" viewBox="0 0 22 22" aria-hidden="true">
  <rect width="22" height="22" rx="6" fill="#2b5fd9"/>
  <path d="M5 11h12M5 7.5v7M17 7.5v7" stroke="#fff" stroke-width="1.6" stroke-linecap="round"/>
  <circle cx="12.5" cy="11" r="2.8" fill="#fff"/>
</svg>`;

const ICON = `data:image/svg+xml,${encodeURIComponent(LOGO.source)}`;

export const linkHtml = ({ text, href }: Link): Markup =>
  href ? html`<a href="${href}"><bdi>${text}</bdi></a>` : html`<bdi>${text}</bdi>`;

const sources = new Map<string, string>();

/** For the few constant texts that pages carry inline. */
async function hashSource(text: string): Promise<string> {
  const source = sources.get(text) ?? `'sha256-${toBase64(await sha256(text))}'`;
  sources.set(text, source);
  return source;
}

/** No page can load, run or send anything but what it was rendered with. */
export async function securityPolicy({ script, mayFetch }: Page): Promise<string> {
  return [
    "default-src 'none'",
    `style-src ${await hashSource(STYLE)}`,
    "img-src data:",
    "base-uri 'none'",
    ...(script ? [`script-src ${await hashSource(script)}`] : []),
    ...(mayFetch ? [`connect-src ${mayFetch}`] : []),
    `form-action ${script ? "'none'" : "'self'"}`,
  ].join("; ");
}

/** One self-contained document. It carries its own policy, so that a saved copy keeps it. */
export async function pageHtml(page: Page): Promise<string> {
  const { title, description, home, trail = [], footer = [], main, script } = page;
  const brand = html`${LOGO}<b>Catchproof</b>`;
  return html`<!doctype html><html lang="en"><head>
    <meta charset="utf-8">
    <meta http-equiv="content-security-policy" content="${await securityPolicy(page)}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="referrer" content="no-referrer">
    <title>${title} · Catchproof</title>
    <meta property="og:title" content="${title}">
    <meta name="description" property="og:description" content="${shorten(description, 300)}">
    <link rel="icon" href="${ICON}">
    <style>${new Markup(STYLE)}</style>
  </head><body>
    <header><nav aria-label="Breadcrumb"><ol>
      <li>${home ? html`<a href="${home}">${brand}</a>` : brand}</li>
      ${trail.map((link) => html`<li>${linkHtml(link)}</li>`)}
    </ol></nav></header>
    <main>${main}</main>
    ${footer.length > 0 && html`<footer><ul class="row">${footer.map((link) => html`<li>${linkHtml(link)}</li>`)}</ul></footer>`}
    ${script && html`<script type="module">${new Markup(script)}</script>`}
  </body></html>`.source;
}
