// A page with one button, and the store behind it. RELEASE chooses how it behaves.
import { once } from "node:events";
import { createServer } from "node:http";

const release = process.env.RELEASE;

export const store = { readers: new Set(["reader"]), revokedVia: null };

const server = createServer((request, response) => {
  if (request.method === "POST") {
    store.revokedVia = request.url === "/api" ? "api" : "ui";
    if (release !== "leaky") store.readers.delete("reader");
  }
  response.writeHead(200, { "content-type": "text/html" });
  response.end(
    release === "dead" ? "<p>Down" : '<form method="post"><button>Revoke</button></form>',
  );
});
await once(server.listen(0, "127.0.0.1").unref(), "listening");

export const url = `http://127.0.0.1:${server.address().port}`;
