import { nameSome, plural } from "../../core/text/format.ts";
import { adminToken, readSettings } from "../../runner/project/config.ts";
import { Transport } from "../../sdk/transport.ts";
import { defineCommand, EXIT, UsageError } from "../parsing/command.ts";

export default defineCommand({
  usage: "[--url URL]",
  description:
    "Finishes replacing a deployment's signing key. First deploy the new key as CATCHPROOF_SIGNING_KEY and the old one as CATCHPROOF_PREVIOUS_SIGNING_KEY. This then has the old key name the new one in every project's log. It needs CATCHPROOF_ADMIN_TOKEN.",
  options: {
    url: { type: "string", value: "URL", help: "The service (default: the configured one)" },
  },
  async run({ options, ui }) {
    const url = options.url ?? (await readSettings()).url;
    if (url === undefined) throw new UsageError("--url URL is required.");
    const transport = new Transport({ url });
    const moved: string[] = [];
    let step: { moved: string[]; remaining: number; stranded: string[] };
    do {
      step = await transport.json("/v1/admin/rotate", { body: "{}", token: adminToken() });
      moved.push(...step.moved);
      ui.progress(`${plural(step.remaining, "log")} to go`);
    } while (step.remaining > 0);
    const { stranded } = step;
    const ending =
      stranded.length === 0
        ? "Every log is under the current key, so CATCHPROOF_PREVIOUS_SIGNING_KEY can be removed."
        : `The deployment does not have the key of ${nameSome(stranded)}. Set CATCHPROOF_PREVIOUS_SIGNING_KEY to it, and run this again.`;
    return {
      json: { moved, stranded },
      text: `Handed over ${plural(moved.length, "log")}.\n${ending}`,
      exitCode: stranded.length === 0 ? EXIT.ok : EXIT.failed,
    };
  },
});
