import { sha256Hex } from "../../core/crypto/hash.ts";
import { checkerName } from "../../core/runs/judge.ts";
import { formatTime } from "../../report/cells.ts";
import { align } from "../output/terminal.ts";
import { defineCommand, type Output, UsageError } from "../parsing/command.ts";
import { connect, parseAddress, runIdOf } from "../project/connect.ts";
import { verifiableLink } from "../project/pinned-keys.ts";

const shared = (link: { id: string; url: string }): Output => ({
  json: link,
  text: `${verifiableLink(link.url)}\n\nAnyone with this link can open it, and it is not shown again. To end it:\n  catchproof share revoke ${link.id}`,
});

const LABEL = {
  label: { type: "string", value: "TEXT", help: "Whom or what it is for; it is logged" },
} as const;

const run = defineCommand({
  usage: "RUN",
  description:
    "Makes a link to one run of a private project. It opens the run's page, its other forms and its bundle.",
  args: ["RUN"],
  options: LABEL,
  run: async ({ args, options, ui }) =>
    shared(await (await connect(ui)).access.share({ run: runIdOf(args[0]) }, options)),
});

const badge = defineCommand({
  usage: "CHECKER",
  description: "Makes a link to one checker's badge in a private project. It opens nothing else.",
  args: ["CHECKER"],
  options: LABEL,
  run: async ({ args, options, ui }) =>
    shared(await (await connect(ui)).access.share({ badge: checkerName(args[0]) }, options)),
});

const list = defineCommand({
  usage: "",
  description: "Lists what has been shared.",
  options: {},
  async run({ ui }) {
    const shares = await (await connect(ui)).access.shares();
    const rows = shares.map(({ id, target, revoked, label = "", key, keyLabel, createdAt }) => [
      id,
      revoked ? "revoked" : "active",
      target,
      label,
      keyLabel || key,
      formatTime(createdAt),
    ]);
    return {
      json: { shares },
      text:
        rows.length > 0
          ? align([["Link", "State", "Opens", "Label", "Made by", "Made"], ...rows], "").join("\n")
          : "Nothing has been shared.",
    };
  },
});

const revoke = defineCommand({
  usage: "ID_OR_LINK",
  description: "Ends a shared link for good.",
  args: ["ID_OR_LINK"],
  options: {},
  async run({ args: [given], ui }) {
    const secret = parseAddress(given)?.token;
    const id = secret === undefined ? given : await sha256Hex(secret);
    if (!/^[0-9a-f]{64}$/.test(id))
      throw new UsageError('Give the whole link, or its id as "catchproof share list" shows it.');
    await (await connect(ui)).access.unshare(id);
    return { json: { id, revoked: true }, text: "That link opens nothing now." };
  },
});

export default { run, badge, list, revoke };
