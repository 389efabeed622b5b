import { messageOf } from "../../../core/errors.ts";
import { parseJson } from "../../../core/json/parse.ts";
import { verifyBundle } from "../../../core/verify/bundle.ts";
import { refusalHtml, verificationHtml, WORKING } from "./result.ts";

// The script of the /verify page. It runs in the reader's browser, under a policy that allows no
// connection.

const byId = <Element extends HTMLElement>(id: string): Element =>
  document.getElementById(id) as Element;

const form = byId<HTMLFormElement>("form");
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

async function examine(file: File, logKey: string): Promise<string> {
  if (!crypto.subtle)
    return refusalHtml("A browser checks signatures only on an HTTPS page or on localhost.");
  try {
    const bundle = parseJson(await textOf(file), file.name, {
      containers: Number.POSITIVE_INFINITY,
    });
    return verificationHtml(await verifyBundle(bundle, { logKey }));
  } catch (error) {
    return refusalHtml(messageOf(error));
  }
}

form.addEventListener("input", forget);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const file = chosen.files?.[0];
  if (!file) return;
  const own = ++attempt;
  result.innerHTML = WORKING;
  const answer = await examine(file, key.value.trim().replace(/^"(.*)",?$/, "$1"));
  if (own !== attempt) return;
  result.innerHTML = answer;
  result.focus();
});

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
