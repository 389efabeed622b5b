import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll } from "vitest";

/**
 * Variables that keep the evaluation tools on this machine. promptfoo sends a beacon even with its
 * telemetry off, so all requests go to a proxy on loopback, which forwards nothing.
 */
export async function offline() {
  const proxy = createServer((_, response) => response.writeHead(403).end());
  proxy.on("connect", (_, socket) =>
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"),
  );
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  afterAll(() => proxy.close());
  const url = `http://127.0.0.1:${proxy.address().port}`;
  return {
    ...Object.fromEntries(
      [
        "HTTP_PROXY",
        "HTTPS_PROXY",
        "ALL_PROXY",
        "NO_PROXY",
        "npm_config_proxy",
        "npm_config_https_proxy",
        "npm_config_no_proxy",
      ].flatMap((name) => {
        const value = /no_proxy/i.test(name) ? "" : url;
        return [
          [name, value],
          [name.toLowerCase(), value],
        ];
      }),
    ),
    DEEPEVAL_TELEMETRY_OPT_OUT: "1",
    PROMPTFOO_DISABLE_REMOTE_GENERATION: "1",
    PROMPTFOO_DISABLE_SHARING: "1",
    PROMPTFOO_DISABLE_TELEMETRY: "1",
    PROMPTFOO_DISABLE_UPDATE: "1",
  };
}
