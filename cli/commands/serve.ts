import { once } from "node:events";
import { join, resolve } from "node:path";
import { shellWord } from "../../report/shell.ts";
import { variable } from "../../runner/project/config.ts";
import { homePath } from "../../runner/project/home.ts";
import { defineCommand, UsageError } from "../parsing/command.ts";

export default defineCommand({
  usage: "[--port N] [--data DIR]",
  description:
    "Runs the service on embedded SQLite. The first start makes its database, its signing key and its admin token in the data folder. Back that folder up.",
  handlesInterrupt: true,
  options: {
    port: {
      type: "integer",
      min: 0,
      max: 65535,
      help: "Default: PORT, or 8787; 0 picks a free one",
    },
    data: {
      type: "string",
      value: "DIR",
      help: "Default: a folder beside your keys, outside the working copy",
    },
    host: {
      type: "string",
      value: "ADDRESS",
      help: "Default: 127.0.0.1, which only this machine can reach",
    },
  },
  examples: ["catchproof serve --port 8787 --data ~/catchproof-data"],
  async run({ options, signal }) {
    const { startServer } = await import("../../worker/entry/node.ts");
    const data = resolve(options.data ?? homePath("server"));
    const port = options.port ?? Number(variable("PORT") ?? 8787);
    if (!Number.isInteger(port) || port < 0 || port > 65535)
      throw new UsageError("The variable PORT must be a number from 0 to 65535.");
    const { url, close } = await startServer({
      data,
      port,
      host: options.host,
      variables: process.env,
    });
    const adminTokenFile = variable("CATCHPROOF_ADMIN_TOKEN") ? null : join(data, "admin-token");
    const token = adminTokenFile
      ? `CATCHPROOF_ADMIN_TOKEN=$(cat ${shellWord(adminTokenFile)}) `
      : "";
    return {
      json: { url, data, adminTokenFile },
      text: `Catchproof is serving at ${url}\nData: ${data}\n\nTo make a project, run this in its folder:\n  ${token}catchproof init --url ${url} --project NAME`,
      until: (signal.aborted ? Promise.resolve() : once(signal, "abort")).then(close),
    };
  },
});
