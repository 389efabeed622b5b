import { once } from "node:events";
import { connect } from "node:net";

// Plain sockets and requests made beforehand, since fetch would cost more than the server does.

export const CONNECTIONS = 16;

export function httpRequest(url, body) {
  const { host, pathname, search } = new URL(url);
  const head = `${pathname}${search} HTTP/1.1\r\nhost: ${host}\r\n`;
  if (body === undefined) return Buffer.from(`GET ${head}\r\n`);
  const about = `content-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}`;
  return Buffer.from(`POST ${head}${about}\r\n\r\n${body}`);
}

function isWhole(response) {
  const headEnd = response.indexOf("\r\n\r\n");
  if (headEnd < 0) return false;
  const length = /content-length: (\d+)/i.exec(response.slice(0, headEnd))?.[1];
  return length ? response.length >= headEnd + 4 + Number(length) : response.endsWith("0\r\n\r\n");
}

async function drive(socket, queue, latencies) {
  const chunks = socket.setEncoding("latin1")[Symbol.asyncIterator]();
  for (const request of queue) {
    const start = performance.now();
    socket.write(request);
    let response = "";
    while (!isWhole(response)) {
      const { value, done } = await chunks.next();
      if (done) throw new Error("The server closed a connection.");
      response += value;
    }
    if (!response.startsWith("HTTP/1.1 200")) throw new Error(`A request failed:\n${response}`);
    latencies.push(performance.now() - start);
  }
}

/** Sends each request once. Any answer but 200 is an error. */
export async function sendAll(url, requests, connections = CONNECTIONS) {
  const { hostname, port } = new URL(url);
  const sockets = Array.from({ length: connections }, () =>
    connect({ host: hostname, port, noDelay: true }),
  );
  try {
    await Promise.all(sockets.map((socket) => once(socket, "connect")));
    const queue = requests.values();
    const latencies = [];
    const start = performance.now();
    await Promise.all(sockets.map((socket) => drive(socket, queue, latencies)));
    return { perSecond: (1000 * requests.length) / (performance.now() - start), latencies };
  } finally {
    for (const socket of sockets) socket.destroy();
  }
}
