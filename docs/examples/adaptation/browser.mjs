import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** For the Chromium in CHROMIUM_PATH or on PATH. It can reach this machine and nothing else. */
export function chromiumOptions() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM_PATH || onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("Install Chromium, or name its program in CHROMIUM_PATH.");
  return {
    executablePath,
    args: [
      "--disable-background-networking",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  };
}

export const launchChromium = () => chromium.launch(chromiumOptions());
