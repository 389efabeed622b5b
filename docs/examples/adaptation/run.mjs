// Runs one test against each release of the app. It needs an admin key, to add a key for the job.
import { readFile } from "node:fs/promises";
import { createClient, generateKey } from "catchproof";
import { healer, shortcut } from "./actors.mjs";
import { launchChromium } from "./browser.mjs";
import { testSharing } from "./sharing.mjs";

const { CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project, CATCHPROOF_KEY: key } = process.env;
if (!url || !project || !key)
  throw new Error("Set CATCHPROOF_URL, CATCHPROOF_PROJECT and CATCHPROOF_KEY.");
const reviewer = createClient({ url, project, key });

// Whoever submits the evidence cannot decide on it, so the job has a key of its own.
const job = await generateKey();
const jobId = await reviewer.keys.add({
  publicKey: job.publicKey,
  scopes: ["seal", "submit"],
  label: "example job",
});
const client = createClient({ url, project, key: job.privateKey });

const intent = JSON.parse(await readFile(new URL("intent.json", import.meta.url), "utf8"));
const browser = await launchChromium();

async function show(release, drive = healer) {
  const verdict = await testSharing({
    client,
    browser,
    intent,
    release,
    drive,
    checker: "sharing-example",
  });
  const { outcome, result, url: report } = verdict;
  console.log(
    release.padEnd(16),
    drive.name.padEnd(9),
    result.classification.padEnd(22),
    outcome.padEnd(13),
    report,
  );
  return verdict;
}

try {
  await reviewer.adaptation.acceptBaseline((await show("original")).run);
  for (const release of ["moved", "moved-and-leaky", "removed", "reworded"]) await show(release);
  await show("reworded", shortcut);
} finally {
  await browser.close();
  await reviewer.keys.revoke(jobId);
}
