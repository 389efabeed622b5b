import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { alternateTimes, median, report, reportRatio, rounded } from "./support/measure.mjs";
import { inRepository, temporaryFolder } from "./support/servers.mjs";
import { javaScriptShop, rustShop } from "./support/shops.mjs";

const CORES = String(availableParallelism());
const ROUNDS = { rounds: Number(process.env.BENCH_ROUNDS ?? 3), warmUp: 0 };

/** A repository whose working tree holds the change. */
function repositoryOf({ before, after }) {
  const cwd = temporaryFolder();
  const write = (files) => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
    }
  };
  const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8" });
  write(before);
  git("init", "-qb", "main");
  git("add", "-A");
  git("-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qm", "Base");
  write(after);
  const run = (program, ...args) => spawnSync(program, args, { cwd, encoding: "utf8" });
  return { cwd, git, run, read: (path) => JSON.parse(readFileSync(join(cwd, path), "utf8")) };
}

/** The processor time of our finished children, which other work on the machine hardly alters. */
function childSeconds() {
  const [user, system] = readFileSync("/proc/self/stat", "utf8")
    .split(") ")[1]
    .split(" ")
    .slice(13);
  return (Number(user) + Number(system)) / 100;
}

async function compare(name, { run }, rival, rivalResults, { perMutant } = {}) {
  let cases;
  const ours = () => {
    const { stdout } = run(
      process.execPath,
      inRepository("dist/cli/bin.js"),
      "mutate",
      "--local",
      "--json",
    );
    ({ cases } = JSON.parse(stdout).result);
  };
  const used = [[], []];
  const metered = [ours, rival].map((side, at) => () => {
    const before = childSeconds();
    side();
    used[at].push(childSeconds() - before);
  });
  const times = await alternateTimes(...metered, ROUNDS);
  const title = `mutate a change, beside ${name}`;
  if (perMutant) {
    report(title, `${times.map(rounded).join(" against ")} ms`);
    const each = [times[0] / cases.length, times[1] / rivalResults().length];
    reportRatio("  for each mutant", each, { atMost: 1 });
  } else reportRatio(title, times, { atMost: 1 });
  report("  processor time", `${used.map(median).map(rounded).join(" against ")} s`);
  const list = (side, all) => {
    const survivors = all.filter(({ survived }) => survived);
    report(`  ${side}`, `${all.length} mutants, ${survivors.length} survived`, all.length > 0);
    for (const { place } of survivors) console.log(`    ${place}`);
  };
  list(
    "ours",
    cases.map(({ verdict, path, line, differences }) => ({
      survived: verdict === "survived",
      place: `${path}:${line} ${differences[0].after?.trim()}`,
    })),
  );
  list(name, rivalResults());
}

const shop = repositoryOf(javaScriptShop);
mkdirSync(join(shop.cwd, "node_modules"));
for (const name of [".bin", "vitest", "@stryker-mutator"])
  symlinkSync(inRepository(`node_modules/${name}`), join(shop.cwd, "node_modules", name));
const ranges = Object.keys(javaScriptShop.after)
  .filter((path) => path.startsWith("src/"))
  .flatMap((path) =>
    [...shop.git("diff", "-U0", path).matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)].map(
      ([, start, count = 1]) => `${path}:${start}-${Number(start) + Number(count) - 1}`,
    ),
  );
const stryker = ["run", "--testRunner=vitest", "--reporters=json", `--concurrency=${CORES}`];
await compare(
  "Stryker",
  shop,
  () => shop.run("node_modules/.bin/stryker", ...stryker, `--mutate=${ranges}`),
  () =>
    Object.entries(shop.read("reports/mutation/mutation.json").files).flatMap(
      ([path, { mutants }]) =>
        mutants.map(({ status, location, replacement }) => ({
          survived: status === "Survived" || status === "NoCoverage",
          place: `${path}:${location.start.line} ${replacement}`,
        })),
    ),
);

const crate = repositoryOf(rustShop);
if (crate.run("cargo", "mutants", "--version").status === 0) {
  const diff = join(temporaryFolder(), "change.diff");
  writeFileSync(diff, crate.git("diff"));
  await compare(
    "cargo mutants",
    crate,
    () => crate.run("cargo", "mutants", "--in-diff", diff, "--jobs", CORES),
    () =>
      crate
        .read("mutants.out/outcomes.json")
        .outcomes.filter(({ scenario }) => scenario.Mutant)
        .map(({ summary, scenario: { Mutant } }) => ({
          survived: summary === "MissedMutant",
          place: `${Mutant.file}:${Mutant.span.start.line} ${Mutant.replacement}`,
        })),
    // It makes far fewer mutants, and a build for each is most of the cost on both sides.
    { perMutant: true },
  );
} else report("mutate a change, beside cargo mutants", "not run: cargo install cargo-mutants");
