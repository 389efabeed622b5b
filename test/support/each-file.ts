import { afterAll, vi } from "vitest";
import { removeUsers } from "./cli.ts";

// Test files share a process, so each leaves it as it found it.
afterAll(() => {
  removeUsers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  vi.useRealTimers();
});
