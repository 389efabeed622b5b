import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { verifyBundle } from "../../core/verify/bundle.ts";
import type { Bundle, Verification } from "../../schemas/bundle.ts";
import { createClient } from "../../sdk/client.ts";
import { createProject, type ProjectAccess } from "../../sdk/project.ts";
import { defineCommand, EXIT } from "../parsing/command.ts";
import { runExample } from "../plants/example.ts";

/** What a cheat would try: the same bundle, with its verdict turned into a pass. */
const forge = (bundle: Bundle): Bundle =>
  JSON.parse(JSON.stringify(bundle).replace('"outcome":"failed"', '"outcome":"passed"'));

function describe({ valid, checks }: Verification): string {
  const failed = checks.find(({ status }) => status === "failed");
  return valid
    ? `VERIFIED  All ${checks.length} checks hold, and the verdict follows from the evidence.`
    : `REFUSED  The check "${failed?.name}" fails.`;
}

async function tellTheStory(access: ProjectAccess) {
  const { verdicts, text } = await runExample(access);
  const bundle = await createClient(access).bundle(verdicts[0]?.run as string);
  const genuine = await verifyBundle(bundle, access);
  const forged = await verifyBundle(forge(bundle), access);
  const proof = `A stranger checks the first run offline, with its bundle and the log's public key.\n${describe(genuine)}\n\nThen someone edits that bundle to say "passed".\n${describe(forged)}`;
  return {
    json: { verdicts, genuine, forged },
    text: `${text}\n\n${proof}`,
    sound: genuine.valid && !forged.valid,
  };
}

export default defineCommand({
  usage: "[--keep]",
  description:
    "Tells the whole story on a throwaway server, with no set-up: a lazy grader is exposed with what fooled it, a careful one passes, a stranger verifies the verdict, and a forgery is refused.",
  handlesInterrupt: true,
  options: { keep: { type: "boolean", help: "Keep serving the reports until Ctrl-C" } },
  async run({ options: { keep }, signal }) {
    const { startServer } = await import("../../worker/entry/node.ts");
    const data = await mkdtemp(join(tmpdir(), "catchproof-demo-"));
    const { url, adminToken, close } = await startServer({ data, port: 0 });
    const cleanUp = (): Promise<void> => close().then(() => rm(data, { recursive: true }));
    try {
      const { json, text, sound } = await tellTheStory(
        await createProject({ url, adminToken, project: "demo" }),
      );
      if (keep && !signal.aborted) {
        return {
          json,
          text: `${text}\n\nThe reports are being served. Ctrl-C ends that and removes them.`,
          until: once(signal, "abort").then(cleanUp),
        };
      }
      await cleanUp();
      const next =
        'That server is gone now; "catchproof demo --keep" leaves it up, so that you can open the reports.\nTo test your own judge, with no server: catchproof check --good answers.jsonl -- python judge.py';
      return { json, text: `${text}\n\n${next}`, exitCode: sound ? EXIT.ok : EXIT.failed };
    } catch (error) {
      await cleanUp();
      throw error;
    }
  },
});
