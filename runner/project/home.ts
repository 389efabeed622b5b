import { mkdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { CatchproofError } from "../../core/errors.ts";
import { parseCheckpoint } from "../../core/log/checkpoint.ts";
import type { Opening } from "../../schemas/receipts.ts";
import type { LogConflictError } from "../../sdk/errors.ts";
import type { CheckpointStore } from "../../sdk/log-watch.ts";
import { checkedRun } from "../../sdk/session.ts";
import { writeTextFile } from "../files/text.ts";

// The user's own folder, outside any working copy: keys, sealers' secrets and checkpoints.

function configFolder(): string {
  if (process.env.XDG_CONFIG_HOME) return process.env.XDG_CONFIG_HOME;
  if (process.platform === "win32")
    return process.env.APPDATA ?? join(homedir(), "AppData", "Roaming");
  return process.platform === "darwin"
    ? join(homedir(), "Library", "Application Support")
    : join(homedir(), ".config");
}

export const homePath = (...parts: string[]): string =>
  join(configFolder(), "catchproof", ...parts);

/** Written whole or not at all, and readable by its owner alone. */
export async function writePrivate(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeTextFile(path, text, { mode: 0o600 });
}

export function readIfPresent(path: string): Promise<string | undefined> {
  return readFile(path, "utf8").catch((error) => {
    if (error.code === "ENOENT") return undefined;
    throw error;
  });
}

const fileNameOf = (origin: string): string =>
  origin.replace(/^catchproof\//, "").replace(/[^\w-]/g, ".");

export const keyPath = (origin: string): string => homePath("keys", `${fileNameOf(origin)}.pem`);

export const toPem = (label: "PRIVATE KEY" | "PUBLIC KEY", base64: string): string =>
  `-----BEGIN ${label}-----\n${base64.match(/.{1,64}/g)?.join("\n")}\n-----END ${label}-----\n`;

const checkpointPath = (origin: string): string => homePath("checkpoints", fileNameOf(origin));

export const checkpointFiles: CheckpointStore = {
  async get(origin) {
    const note = await readIfPresent(checkpointPath(origin));
    try {
      return note === undefined ? note : parseCheckpoint(note).note;
    } catch {
      throw new CatchproofError(
        "bad_file",
        `${checkpointPath(origin)} is not a checkpoint. Delete it to start remembering afresh.`,
      );
    }
  },
  set: (origin, note) => writePrivate(checkpointPath(origin), note),
};

/** Saves the two checkpoints that convict a log, and gives their folder. */
export async function keepConflict({
  remembered,
  offered,
}: Pick<LogConflictError, "remembered" | "offered">): Promise<string> {
  const [before, now] = [parseCheckpoint(remembered), parseCheckpoint(offered)];
  const folder = homePath("conflicts", `${fileNameOf(now.origin)}.${before.size}-${now.size}`);
  await writePrivate(join(folder, "remembered.checkpoint"), remembered);
  await writePrivate(join(folder, "offered.checkpoint"), offered);
  return folder;
}

/** What only the sealer may know of a run. */
export interface RunSecrets {
  /** Kept when the plan was withheld. */
  opening?: Opening;
  /** Pairs of a handout id and the real item's own id, in the items' order. */
  ownIds?: [string, string][];
}

export const secretsPath = (run: string): string => homePath("runs", `${checkedRun(run)}.json`);

export const saveRunSecrets = (run: string, secrets: RunSecrets): Promise<void> =>
  writePrivate(secretsPath(run), JSON.stringify({ format: "catchproof.secrets/v1", ...secrets }));

export async function loadRunSecrets(run: string): Promise<RunSecrets | undefined> {
  const text = await readIfPresent(secretsPath(run));
  return text === undefined ? undefined : JSON.parse(text);
}
