import { existsSync } from "node:fs";
import { CatchproofError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import { adminToken, CONFIG_FILE, variable } from "../../runner/project/config.ts";
import { createWithKeyFile } from "../../runner/project/first-key.ts";
import { ProjectName } from "../../schemas/common.ts";
import type { Config } from "../../schemas/config.ts";
import { defineCommand, UsageError } from "../parsing/command.ts";

export default defineCommand({
  usage: "--url URL --project NAME",
  description: `Makes a key and a project, and writes ${CONFIG_FILE} here. That file holds no secret; the private key is kept outside the working copy. It needs the deployment's CATCHPROOF_ADMIN_TOKEN.`,
  options: {
    url: { type: "string", value: "URL", help: "The service (default: CATCHPROOF_URL)" },
    project: { type: "string", value: "NAME", help: "Lower-case letters, digits, - and _" },
    algorithm: {
      type: "string",
      choices: ["ed25519", "p256"],
      help: "Of the key (default: ed25519)",
    },
    private: {
      type: "boolean",
      help: "Hide it from everyone who has no key, token or shared link",
    },
    force: { type: "boolean", help: `Replace an existing ${CONFIG_FILE}` },
  },
  examples: ["catchproof init --url http://127.0.0.1:8787 --project support-bot"],
  async run({ options }) {
    const url = options.url ?? variable("CATCHPROOF_URL");
    const project = options.project ?? variable("CATCHPROOF_PROJECT");
    if (!url)
      throw new UsageError(
        '--url URL is required. "catchproof serve" starts a service on this machine.',
      );
    if (!project) throw new UsageError("--project NAME is required.");
    if (!ProjectName.safeParse(project).success) {
      throw new UsageError(
        `--project takes up to 63 lower-case letters, digits, - and _, such as support-bot, not ${quote(project)}.`,
      );
    }
    if (existsSync(CONFIG_FILE) && !options.force) {
      throw new CatchproofError(
        "config_exists",
        `${CONFIG_FILE} is here already. To replace it, add --force.`,
      );
    }
    const token = adminToken();
    const visibility = options.private ? "private" : "public";

    const { access, keyId, keyFile } = await createWithKeyFile(
      { url, project, adminToken: token, visibility },
      options.algorithm,
    );
    const config: Config = { url: access.url, project, logKey: access.logKey };
    await writeTextFile(CONFIG_FILE, `${JSON.stringify(config, null, 2)}\n`);

    return {
      json: { ...config, visibility, keyId, keyFile },
      text: [
        `Created ${project}: ${access.url}/p/${project}`,
        options.private
          ? 'It is private. "catchproof token" gives a link that opens it in a browser.'
          : "It is public: anyone who can reach the service can read its verdicts and closed plans.",
        "",
        `Commit ${CONFIG_FILE}; it holds no secret.`,
        `Back up your private key, ${keyFile}`,
        "",
        "Next: catchproof check --plants plants.csv --items items.csv --checker NAME -- YOUR_GRADER",
      ].join("\n"),
    };
  },
});
