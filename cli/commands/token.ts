import { CatchproofError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { accessApi } from "../../sdk/access.ts";
import { keysApi } from "../../sdk/keys.ts";
import { defineCommand, UsageError } from "../parsing/command.ts";
import { openSession } from "../project/connect.ts";

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

export default defineCommand({
  usage: "[--expires DURATION]",
  description:
    "Signs a token that opens a private project for reading, and prints a link that carries it. Send the token as a bearer token, or set CATCHPROOF_TOKEN. Revoking the key that signed it ends it early.",
  options: {
    expires: {
      type: "string",
      value: "DURATION",
      help: "Such as 15m, 8h or 30d (default: 1h; at most 30d)",
    },
  },
  async run({ options: { expires = "1h" }, ui }) {
    const [, count, unit = ""] = /^(\d+)([smhd])$/.exec(expires) ?? [];
    if (!count)
      throw new UsageError(`--expires must be like 15m, 8h or 30d, not ${quote(expires)}.`);
    const seconds = Number(count) * (SECONDS[unit] as number);
    const session = await openSession(ui);
    const token = await accessApi(session).token(seconds);
    const { id } = (await session.signer()).publicKey;
    const key = (await keysApi(session).list()).find((each) => each.id === id);
    if (!key?.scopes.includes("read"))
      throw new CatchproofError(
        "wrong_scope",
        `Key ${id} lacks the scope read, so its token would open nothing.`,
      );
    const url = `${session.transport.url}/p/${session.project}?token=${token}`;
    const expiresAt = new Date(Date.now() + seconds * 1000).toISOString();
    return {
      json: { token, url, expiresAt },
      text: `Until ${expiresAt}, this opens the project:\n${url}\n\nCATCHPROOF_TOKEN=${token}`,
    };
  },
});
