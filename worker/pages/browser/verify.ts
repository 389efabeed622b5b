import { messageOf } from "../../../core/errors.ts";
import { parseJson } from "../../../core/json/parse.ts";
import { fromFragment, parseAddress } from "../../../core/log/address.ts";
import { verifyBundle } from "../../../core/verify/bundle.ts";
import { refusalHtml, verificationHtml, WORKING } from "./result.ts";

// The script of the /verify page. It runs in the reader's browser, under a policy that allows no
// connection but to the bundle of the run that the page was opened for.

const byId = <Element extends HTMLElement>(id: string): Element =>
  document.getElementById(id) as Element;

const form = byId<HTMLFormElement>("form");
const address = byId<HTMLInputElement>("address");
const chosen = byId<HTMLInputElement>("bundle");
const key = byId<HTMLInputElement>("key");
const drop = byId("drop");
const result = byId("result");

/** Counts changes to the inputs, so that no answer is ever shown beside other inputs than its own. */
let attempt = 0;

function forget(): void {
  attempt++;
  result.replaceChildren();
}

/** PowerShell saves a redirected download as UTF-16. */
async function textOf(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

const linkedKey = (): string | undefined =>
  fromFragment(address.value, "key") ?? fromFragment(location.href, "key");

async function download(): Promise<string> {
  const token = parseAddress(address.value)?.token ?? fromFragment(location.href, "token");
  const response = await fetch(`${address.dataset.bundle}${token ? `?token=${token}` : ""}`).catch(
    () => {
      throw new Error(
        "The run's server could not be reached. Download the bundle, and choose that file.",
      );
    },
  );
  if (response.ok) return response.text();
  throw new Error(`The server did not give the bundle. ${(await response.json()).detail}`);
}

async function examine(file: File | undefined, logKey: string): Promise<string> {
  if (!crypto.subtle)
    return refusalHtml("A browser checks signatures only on an HTTPS page or on localhost.");
  try {
    const text = await (file ? textOf(file) : download());
    const bundle = parseJson(text, file?.name ?? "The bundle", {
      containers: Number.POSITIVE_INFINITY,
    });
    const run = file ? undefined : parseAddress(address.value)?.run;
    return verificationHtml(await verifyBundle(bundle, { logKey, run }), logKey === linkedKey());
  } catch (error) {
    return refusalHtml(messageOf(error));
  }
}

/** Another run needs a page whose policy allows its bundle. Secrets travel in the fragment. */
function openRun(logKey: string): string {
  const { url, project, run, token } = parseAddress(address.value.trim()) ?? {};
  if (!run || address.value === address.defaultValue)
    return refusalHtml("Give a run's address, which ends in /runs/run_…, or choose its bundle.");
  const page = new URL(location.href);
  page.search = String(new URLSearchParams({ run: `${url}/p/${project}/runs/${run}` }));
  page.hash = String(
    new URLSearchParams({
      [logKey === linkedKey() ? "key" : "typed"]: logKey,
      ...(token && { token }),
    }),
  );
  history.pushState(null, "", page);
  location.reload();
  return WORKING;
}

form.addEventListener("input", forget);
address.addEventListener("input", () => {
  chosen.value = "";
  key.value = fromFragment(address.value, "key") ?? key.value;
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const file = chosen.files?.[0];
  const logKey = key.value.trim().replace(/^"(.*)",?$/, "$1");
  const isReady = file || (address.dataset.bundle && address.value === address.defaultValue);
  const own = ++attempt;
  result.innerHTML = WORKING;
  const answer = isReady ? await examine(file, logKey) : openRun(logKey);
  if (own !== attempt) return;
  result.innerHTML = answer;
  result.focus({ preventScroll: true });
  result.scrollIntoView();
});

key.value = linkedKey() ?? fromFragment(location.href, "typed") ?? "";
if (key.value && address.value) form.requestSubmit();
else if (address.value) key.focus();

// The whole page takes the drop, since a near miss would otherwise open the file in its place.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
document.addEventListener("dragleave", () => drop.classList.remove("over"));
document.addEventListener("drop", (event) => {
  drop.classList.remove("over");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  chosen.files = event.dataTransfer.files;
  forget();
  if (key.value) form.requestSubmit();
  else key.focus();
});
