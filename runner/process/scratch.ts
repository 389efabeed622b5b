import * as fs from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { removeTree } from "./copy.ts";

const PREFIX = "catchproof-";
const OWNER = "owner.json";

/** Every command in a copy inherits this, so that it can be found even if it leaves its group. */
export const SCRATCH_VARIABLE = "DISPOSABLE_COPY";

function unlessGone<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** A process id means something only here, and containers may share one temporary folder. */
const machine = (): string =>
  `${hostname()} ${unlessGone(() => fs.readlinkSync("/proc/self/ns/pid"))}`;

function isRunning(pid: number): boolean {
  const isZombie = /\) Z /.test(
    unlessGone(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "",
  );
  return !isZombie && unlessGone(() => process.kill(pid, 0)) === true;
}

function isAbandoned(directory: string): boolean {
  const stats = fs.lstatSync(directory);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.()) return false;
  const owner = JSON.parse(fs.readFileSync(join(directory, OWNER), "utf8"));
  return owner.machine === machine() && !isRunning(owner.pid);
}

function killCommandsOf(directory: string): void {
  const mark = `\0${SCRATCH_VARIABLE}=${directory}\0`;
  for (const pid of unlessGone(() => fs.readdirSync("/proc").map(Number).filter(Boolean)) ?? []) {
    const environment = unlessGone(() => fs.readFileSync(`/proc/${pid}/environ`, "utf8"));
    if (pid !== process.pid && `\0${environment}`.includes(mark))
      unlessGone(() => process.kill(pid, "SIGKILL"));
  }
}

/** Makes a folder for copies, after clearing away the folders and commands of runs that were killed. */
export function makeScratch(): string {
  const parent = fs.realpathSync(tmpdir());
  for (const name of fs.readdirSync(parent).filter((one) => one.startsWith(PREFIX))) {
    const directory = join(parent, name);
    if (!unlessGone(() => isAbandoned(directory))) continue;
    killCommandsOf(directory);
    // Another run may be clearing it too.
    unlessGone(() => removeTree(directory));
  }
  const scratch = fs.mkdtempSync(join(parent, PREFIX));
  fs.writeFileSync(join(scratch, OWNER), JSON.stringify({ pid: process.pid, machine: machine() }));
  return scratch;
}
