import { html } from "../../report/html/markup.ts";
import { VERIFIER_SCRIPT } from "../generated/verifier.ts";
import type { RouteRequest } from "../http/route.ts";
import { sendPage } from "./send.ts";

const PURPOSE =
  "Your browser checks every signature and the order in the log, and computes the verdict again from the evidence. The file and the key are sent nowhere.";

const MAIN = html`<div class="stack"><h1>Verify a bundle</h1><p class="muted">${PURPOSE}</p></div>
  <noscript><p class="warning unsure">This page needs JavaScript. The command below does the same.</p></noscript>
  <form id="form" class="card" aria-label="Bundle and key">
    <label id="drop" class="drop">Drop a run's bundle here, or choose it<input id="bundle" type="file" required></label>
    <label>Log key<input id="key" required autocomplete="off" spellcheck="false" placeholder="catchproof/PROJECT/…" aria-describedby="advice"></label>
    <small id="advice">Get the key from the project's owner, or from <code>logKey</code> in their <code>catchproof.json</code>. A key taken from the bundle or its server proves nothing.</small>
    <button>Verify</button>
  </form>
  <div id="result" class="results" tabindex="-1" aria-live="polite"></div>
  <section class="card"><h2>If you do not trust this server</h2>
    <p>This page's code came from it too. Use the page of a deployment that you trust, or the command, which needs no network:</p>
    <pre>catchproof verify BUNDLE_FILE --log-key LOG_KEY</pre>
  </section>`;

export const serveVerify = (request: RouteRequest): Promise<Response> =>
  sendPage(
    request,
    {
      title: "Verify a bundle",
      description: PURPOSE,
      trail: [{ text: "Verify" }],
      main: MAIN,
      script: VERIFIER_SCRIPT,
    },
    "brief",
  );
