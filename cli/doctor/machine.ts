import { rm } from "node:fs/promises";
import { generateKey } from "../../core/crypto/keys.ts";
import { plural } from "../../core/text/format.ts";
import { git } from "../../runner/git/git.ts";
import { homePath, writePrivate } from "../../runner/project/home.ts";
import { keptNames, outboxPath } from "../../runner/project/outbox.ts";
import { type Checkup, passed, warning } from "./checkup.ts";

export async function checkMachine(checkup: Checkup): Promise<void> {
  await checkup.check("node", async () => {
    await generateKey();
    return passed(`Node ${process.versions.node}, with Ed25519.`);
  });

  await checkup.check("git", () =>
    git(".", ["--version"]).then(
      (version) => passed(`${version.trim()}.`),
      () => warning("git is not on PATH. repro needs it, and receipts will name no commit."),
    ),
  );

  await checkup.check("folder", async () => {
    const probe = homePath(`doctor-${process.pid}`);
    await writePrivate(probe, "");
    await rm(probe);
    return passed(`Keys and checkpoints can be kept in ${homePath()}`);
  });

  await checkup.check("outbox", async () => {
    const { length } = await keptNames();
    if (length === 0) return passed("No evidence is waiting to be sent.");
    return warning(
      `${plural(length, "file is", "files are")} waiting in ${outboxPath()}. Run "catchproof send".`,
    );
  });
}
