import { spawnSync } from "node:child_process";

const live = new Set<number>();

/** Signals a process and all that it started. */
export function signalGroup(leader: number, signal: "SIGTERM" | "SIGKILL"): void {
  if (!live.has(leader)) return;
  if (signal === "SIGKILL") live.delete(leader);
  try {
    if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(leader), "/t", "/f"]);
    else process.kill(-leader, signal);
  } catch {
    // The group has already gone.
  }
}

function killAll(): void {
  for (const leader of live) signalGroup(leader, "SIGKILL");
}

/** A group of its own no longer dies with us, so it is ended when we exit. */
export function adoptGroup(leader: number): void {
  if (!process.listeners("exit").includes(killAll)) process.on("exit", killAll);
  live.add(leader);
}
