// Builds dist/ afresh, unless it was built from exactly these sources. Every script can call it.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

const STAMP = "worker/generated/built-from";

const { include } = JSON.parse(readFileSync("tsconfig.json", "utf8"));
const sources = [...include, "scripts"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((path) => /\.(ts|[cm]js|py)$/.test(path) && !path.includes("generated"));
const hash = createHash("sha256");
for (const path of [...sources.sort(), "tsconfig.json", "package.json"])
  hash.update(path).update(readFileSync(path));
const digest = hash.digest("hex");

if (!existsSync("dist") || !existsSync(STAMP) || readFileSync(STAMP, "utf8") !== digest) {
  for (const path of [STAMP, "dist"]) rmSync(path, { recursive: true, force: true });
  try {
    execSync("node scripts/build-verifier.mjs && tsc && node scripts/bundle-cli.mjs", {
      stdio: "inherit",
    });
  } catch {
    process.exit(1);
  }
  for (const path of sources.filter(
    (source) => source.startsWith("runner") && source.endsWith(".py"),
  ))
    copyFileSync(path, join("dist", path));
  chmodSync("dist/cli/bin.js", 0o755);
  writeFileSync(STAMP, digest);
}
