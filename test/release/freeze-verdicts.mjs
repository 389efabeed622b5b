// Usage: node test/release/freeze-verdicts.mjs KINDS_MODULE VERSION [SEEDS.jsonl ...]
// Writes test/fixtures/released/vVERSION/KIND.jsonl. It varies the seeds, each a line of
// {kind, plan, evidence}, and keeps every input that runs code which no earlier one ran.
// Then it prints the code that was never run, so that you can add seeds for it.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { Session } from "node:inspector/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import * as z from "zod/mini";
import { mulberry32 } from "../../dist/core/stats/mulberry32.js";
import { recompute } from "./verdicts.mjs";

const [kindsModule, version, ...seedFiles] = process.argv.slice(2);
const TRIES = Number(process.env.FUZZ_RUNS ?? 5000);

const session = new Session();
session.connect();
await session.post("Profiler.enable");
await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
const { KINDS } = await import(pathToFileURL(kindsModule));

const covered = new Map();

async function ranNewCode() {
  let isNew = false;
  for (const { url, functions } of (await session.post("Profiler.takePreciseCoverage")).result) {
    if (!url.includes("/dist/core/")) continue;
    if (!covered.has(url))
      covered.set(url, new Uint8Array(readFileSync(fileURLToPath(url), "utf8").length));
    const before = covered.get(url);
    const now = new Uint8Array(before.length);
    for (const { startOffset, endOffset, count } of functions.flatMap(({ ranges }) => ranges))
      now.fill(count > 0 ? 1 : 0, startOffset, endOffset);
    isNew ||= now.some((ran, at) => ran > before[at]);
    covered.set(
      url,
      before.map((ran, at) => ran | now[at]),
    );
  }
  return isNew;
}

const random = mulberry32(1);
const pick = (list) => list[Math.floor(random() * list.length)];

const placesIn = (value) =>
  typeof value === "object" && value !== null
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

/** For each member's name, the values that the seeds and the schemas give it. */
function valuesByName(kind, seeds) {
  const values = new Map();
  const add = (name, more) => values.set(name, [...(values.get(name) ?? []), ...more]);
  for (const [parent, key] of placesIn(seeds)) add(key, [parent[key]]);
  const schemas = [kind.plan, kind.evidence].map((each) => z.toJSONSchema(each, { io: "input" }));
  for (const [parent, key] of placesIn(schemas)) add(key, parent[key]?.enum ?? []);
  return values;
}

function vary(seed, values) {
  const input = structuredClone(seed);
  do {
    const [parent, key] = pick([input.plan, input.evidence].flatMap(placesIn));
    const old = parent[key];
    const odd = [null, undefined, 0, 1, -1, 0.5, "", "é".repeat(300), [], !old];
    if (Array.isArray(parent) && random() < 0.6)
      parent.splice(key, 1, ...structuredClone(pick([[], [old, old], Array(12).fill(old)])));
    else
      parent[key] = structuredClone(
        pick(random() < 0.6 && values.get(key)?.length ? values.get(key) : odd),
      );
  } while (random() < 0.5);
  return JSON.parse(JSON.stringify(input));
}

const wordingOf = ({ verdict }) =>
  (verdict?.reasons ?? []).map((reason) => reason.replace(/".*"|\d+/g, "_"));

const allSeeds = seedFiles.flatMap((file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line)),
);
const folder = new URL(`../fixtures/released/v${version}/`, import.meta.url);
mkdirSync(folder, { recursive: true });

for (const kind of Object.values(KINDS).filter(({ classifiers }) => classifiers[version - 1])) {
  const seeds = [kind.example, ...allSeeds.filter((seed) => seed.kind === kind.name)];
  const values = valuesByName(kind, seeds);
  const kept = [];
  const wordings = new Set();
  for (let turn = 0; turn < seeds.length + TRIES; turn++) {
    const { plan, evidence } = seeds[turn] ?? vary(pick(pick([seeds, kept])), values);
    if (JSON.stringify([plan, evidence]).length > 9000) continue;
    const answer = await recompute(kind, version, { plan, evidence });
    if (!answer) continue;
    const said = wordings.size;
    if (turn < seeds.length) for (const wording of wordingOf(answer)) wordings.add(wording);
    if ((await ranNewCode()) || wordings.size > said)
      kept.push({ kind: kind.name, plan, evidence, ...answer });
  }
  writeFileSync(
    new URL(`${kind.name}.jsonl`, folder),
    kept.map((each) => `${JSON.stringify(each)}\n`).join(""),
  );
  console.log(`${kind.name}: ${kept.length} verdicts`);
}

for (const [url, ran] of covered) {
  if (!Object.keys(KINDS).some((name) => url.includes(`/${name}/`))) continue;
  const text = readFileSync(fileURLToPath(url), "utf8");
  for (const { 0: gap, index } of ran.join("").matchAll(/0{8,}/g))
    console.log(
      `${url.split("/core/")[1]}: ${text.substr(index, Math.min(gap.length, 110)).replace(/\s+/g, " ")}`,
    );
}
