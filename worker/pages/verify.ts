import { parseAddress } from "../../core/log/address.ts";
import { html, type Markup } from "../../report/html/markup.ts";
import { respond } from "../http/respond.ts";
import type { RouteRequest } from "../http/route.ts";
import { Links } from "./links.ts";
import { sendPage } from "./send.ts";

const PURPOSE =
  "Your browser checks every signature and the order in the log, and computes the verdict again from the evidence. The key and any file that you choose are sent nowhere.";

/** Nothing but a plain address may go into the page's security policy. */
const PLAIN_ADDRESS = /^https?:\/\/[\w.-]+(?::\d+)?[\w./-]*$/;

function bundleOf(address: string): string | undefined {
  const { url, project, run } = parseAddress(address) ?? {};
  const bundle = `${url}/v1/projects/${project}/runs/${run}/bundle`;
  return run && PLAIN_ADDRESS.test(bundle) ? bundle : undefined;
}

const mainHtml = (
  address: string,
  isOwn: boolean,
  bundle = "",
): Markup => html`<div class="stack"><h1>Verify a run</h1><p class="muted">${PURPOSE}</p>
    ${isOwn && html`<p><a href="${address}">Back to the run</a></p>`}</div>
  <noscript><p class="warning unsure">This page needs JavaScript. The command below does the same.</p></noscript>
  <div id="result" class="results" tabindex="-1" aria-live="polite"></div>
  <form id="form" class="card" aria-label="Run and key">
    <label>The run's address<input id="address" value="${address}" data-bundle="${bundle}" autocomplete="off" spellcheck="false" placeholder="https://…/p/PROJECT/runs/run_…"></label>
    <label id="drop" class="drop">Or drop the run's bundle here, or choose it<input id="bundle" type="file"></label>
    <label>Log key<input id="key" required autocomplete="off" spellcheck="false" placeholder="catchproof/PROJECT/…" aria-describedby="advice"></label>
    <small id="advice">The link that <code>catchproof</code> prints carries the key. Otherwise, get it from the project's owner, or from <code>logKey</code> in their <code>catchproof.json</code>. A key taken from the bundle or its server proves nothing.</small>
    <button>Verify</button>
  </form>
  <section class="card"><h2>If you do not trust this server</h2>
    <p>This page's code came from it too. Use the page of a deployment that you trust, or the command, which needs no network:</p>
    <pre>catchproof verify BUNDLE_FILE --log-key LOG_KEY</pre>
  </section>`;

export async function serveVerify(request: RouteRequest): Promise<Response> {
  // The key is never read from the query, since a server could put one there.
  const [address = ""] = (request.c.req.query("run") ?? "").split("#");
  const bundle = bundleOf(address);
  // Only a run of this service is linked, since anyone can write the query.
  const isOwn = bundle !== undefined && address.startsWith(`${request.base}/p/`);
  const page = {
    title: "Verify a run",
    description: PURPOSE,
    trail: [{ text: "Verify" }],
    main: mainHtml(address, isOwn, bundle),
    script: await request.deployment.verifierScript(),
    mayFetch: bundle,
  };
  return sendPage(request, page, "brief");
}

/** A browser carries the fragment, and so the key, across a redirect. */
export function redirectToVerify(request: RouteRequest, id: string): Response {
  const run = new Links(request).run(id);
  const location = `${request.base}/verify?${new URLSearchParams({ run })}`;
  return respond(request, "", { status: 302, headers: { location } });
}
