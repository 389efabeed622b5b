import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { generateKey } from "../../core/crypto/keys.ts";
import { CatchproofError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { readTextFile } from "../../runner/files/text.ts";
import { toPem, writePrivate } from "../../runner/project/home.ts";
import { KeyId, Scope } from "../../schemas/receipts.ts";
import { ApiError } from "../../sdk/errors.ts";
import { align } from "../output/terminal.ts";
import { defineCommand, UsageError } from "../parsing/command.ts";
import { connect } from "../project/connect.ts";

function parseScopes(given: readonly string[]): Scope[] {
  const names = given.flatMap((text) => text.split(",")).map((name) => name.trim());
  const unknown = names.find((name) => !Scope.safeParse(name).success);
  if (unknown === undefined) return [...new Set(names)] as Scope[];
  throw new UsageError(
    `There is no scope ${quote(unknown)}. Choose from ${Scope.options.join(", ")}.`,
  );
}

const add = defineCommand({
  usage: "--scope SCOPES [--label TEXT] [--out FILE | --public-key FILE]",
  description:
    "Adds a key to the project. It makes a new one, unless you give the public half of your own. A job uses the private key through CATCHPROOF_KEY.",
  options: {
    scope: {
      type: "strings",
      value: "SCOPES",
      required: true,
      help: `What it may do: ${Scope.options.join(", ")}; separate several with commas`,
    },
    label: { type: "string", help: "What the key is for; it is public" },
    out: {
      type: "string",
      value: "FILE",
      help: "Write the private key there, and do not print it",
    },
    "public-key": { type: "string", value: "FILE", help: "An Ed25519 or P-256 public key, in PEM" },
    algorithm: {
      type: "string",
      choices: ["ed25519", "p256"],
      help: "Of a new key (default: ed25519)",
    },
  },
  examples: ["catchproof keys add --scope submit --label grading-job"],
  async run({ options: { scope, label, out, algorithm, "public-key": publicKeyFile }, ui }) {
    const scopes = parseScopes(scope);
    if (out && publicKeyFile)
      throw new UsageError("With --public-key there is no private key for --out to hold.");
    if (out && existsSync(out))
      throw new CatchproofError(
        "file_exists",
        `${out} exists, and may be another key. Choose another name.`,
      );
    const client = await connect(ui);
    const pair = publicKeyFile ? null : await generateKey(algorithm);
    const publicKey = pair?.publicKey ?? (await readTextFile(publicKeyFile as string));
    if (pair && out) await writePrivate(out, toPem("PRIVATE KEY", pair.privateKey));
    const id = await client.keys.add({ publicKey, scopes, label }).catch(async (error) => {
      if (out && error instanceof ApiError && error.status < 500) await rm(out);
      throw error;
    });
    const privateKey = out ? undefined : pair?.privateKey;
    const lines = [`Added key ${id}, which may ${scopes.join(", ")}.`];
    if (out) lines.push(`Its private key is in ${out}. Keep it out of version control.`);
    if (privateKey)
      lines.push(
        "Keep this as a secret. It is not stored, and will not be shown again:",
        "",
        `CATCHPROOF_KEY=${privateKey}`,
      );
    return {
      json: { id, scopes, label: label ?? "", privateKey, keyFile: out },
      text: lines.join("\n"),
    };
  },
});

const list = defineCommand({
  usage: "",
  description: "Lists the project's keys. Revoked ones stay on the list.",
  options: {},
  async run({ ui }) {
    const keys = await (await connect(ui)).keys.list();
    const rows = keys.map(({ id, scopes, label, revokedAt }) => [
      id,
      revokedAt === null ? "active" : "revoked",
      scopes.join(","),
      label,
    ]);
    return {
      json: { keys },
      text: align([["Key", "State", "Scopes", "Label"], ...rows], "").join("\n"),
    };
  },
});

const revoke = defineCommand({
  usage: "KEY_ID",
  description: "Revokes a key for good. What it signed before stays valid.",
  args: ["KEY_ID"],
  options: {},
  async run({ args: [id], ui }) {
    if (!KeyId.safeParse(id).success)
      throw new UsageError(
        `KEY_ID is a key's 32 hex digits, as "catchproof keys list" shows them.`,
      );
    await (await connect(ui)).keys.revoke(id);
    return { json: { id, revoked: true }, text: `Revoked key ${id}.` };
  },
});

export default { add, list, revoke };
