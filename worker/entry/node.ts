import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { CatchproofError, messageOf } from "../../core/errors.ts";
import { createApp } from "../app.ts";
import { Deployment } from "../deployment.ts";
import { openEmbedded } from "./embedded.ts";

export interface ServerOptions {
  data: string;
  /** 0 picks a free one. */
  port: number;
  host?: string;
  /** Where to look for secrets before the data folder. */
  variables?: Record<string, string | undefined>;
}

export interface RunningServer {
  url: string;
  adminToken: string;
  close(): Promise<void>;
}

export async function startServer({
  data,
  port,
  host = "127.0.0.1",
  variables,
}: ServerOptions): Promise<RunningServer> {
  const embedded = await openEmbedded(data, variables);
  // A bad secret stops the start, and not the first request.
  await Deployment.from(embedded.environment);
  const app = createApp(embedded.environment);
  const working = new Set<unknown>();
  const server = createServer(
    getRequestListener((request, connection) => {
      const answer = Promise.resolve(app.fetch(request, connection));
      working.add(answer);
      return answer.finally(() => working.delete(answer));
    }),
  );
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    embedded.close();
    const cause =
      (error as { code?: string }).code === "EADDRINUSE"
        ? "the port is in use. Choose another with --port"
        : messageOf(error);
    throw new CatchproofError("cannot_listen", `Cannot listen on ${host}:${port}: ${cause}.`);
  }
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    adminToken: embedded.environment.CATCHPROOF_ADMIN_TOKEN as string,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
      // A request whose caller has gone may still be writing.
      await Promise.allSettled(working);
      embedded.close();
    },
  };
}
