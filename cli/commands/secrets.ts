import { existsSync } from "node:fs";
import { generateKey } from "../../core/crypto/keys.ts";
import { randomName } from "../../core/crypto/random.ts";
import { CatchproofError } from "../../core/errors.ts";
import { shellWord } from "../../report/shell.ts";
import { writePrivate } from "../../runner/project/home.ts";
import { defineCommand } from "../parsing/command.ts";

export default defineCommand({
  usage: "[--out FILE]",
  description:
    "Makes a deployment's two secrets: the key that signs its logs, and the token that creates projects. Keep a copy of the key: Cloudflare never shows a secret again, and replacing the key takes the old one.",
  options: {
    out: {
      type: "string",
      value: "FILE",
      help: 'Write them there as JSON, which "wrangler secret bulk" takes',
    },
  },
  examples: ["catchproof secrets --out ~/catchproof-secrets.json"],
  async run({ options: { out } }) {
    const secrets = {
      CATCHPROOF_SIGNING_KEY: (await generateKey()).privateKey,
      CATCHPROOF_ADMIN_TOKEN: randomName(40),
    };
    if (out === undefined)
      return {
        json: secrets,
        text: Object.entries(secrets)
          .map(([name, value]) => `${name}=${value}`)
          .join("\n"),
      };
    if (existsSync(out))
      throw new CatchproofError(
        "file_exists",
        `${out} exists, and may hold a log's only key. Choose another name.`,
      );
    await writePrivate(out, `${JSON.stringify(secrets, null, 2)}\n`);
    return {
      json: { file: out },
      text: `Wrote ${out}. Keep it safe, and out of version control.\nNext: npm run deploy -- --secrets ${shellWord(out)}`,
    };
  },
});
