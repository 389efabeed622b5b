import { env } from "node:process";
import { parseArgs } from "node:util";
import { messageOf } from "../../core/errors.ts";
import { createApp } from "../app.ts";
import { Deployment } from "../deployment.ts";
import { openEmbedded, SECRET_FILES } from "./embedded.ts";

/** The little of Deno that is used here, so that Node's compiler can check this file too. */
declare const Deno: {
  args: string[];
  exit(code: number): never;
  serve(
    options: { port: number; hostname: string; onListen(address: { port: number }): void },
    handler: (request: Request, connection: object) => Response | Promise<Response>,
  ): unknown;
};

async function serve(): Promise<void> {
  const { data, host, port } = parseArgs({
    args: Deno.args,
    options: {
      data: { type: "string", default: ".catchproof/server" },
      host: { type: "string", default: "127.0.0.1" },
      port: { type: "string", default: env.PORT || "8787" },
    },
  }).values;
  if (!/^\d+$/.test(port) || Number(port) > 65_535)
    throw new Error(`the port must be a number from 0 to 65535, and "${port}" is not.`);

  const { environment } = await openEmbedded(data, env);
  // A bad secret stops the start, and not the first request.
  await Deployment.from(environment);
  const app = createApp(environment);
  function onListen(address: { port: number }): void {
    const url = `http://${host.includes(":") ? `[${host}]` : host}:${address.port}`;
    console.log(`Catchproof is serving at ${url}\nData: ${data}`);
    if (!env.CATCHPROOF_ADMIN_TOKEN)
      console.log(`The admin token is in ${data}/${SECRET_FILES.CATCHPROOF_ADMIN_TOKEN}`);
  }
  // A write is on disk before it is acknowledged, so the process may simply be stopped.
  Deno.serve({ port: Number(port), hostname: host, onListen }, app.fetch);
}

await serve().catch((error) => {
  console.error(`Catchproof cannot start: ${messageOf(error)}`);
  Deno.exit(3);
});
