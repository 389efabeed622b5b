import { serve } from "@hono/node-server";
import { createApp } from "../../../dist/worker/app.js";
import { openEmbedded } from "../../../dist/worker/entry/embedded.js";

const [data, weigh] = process.argv.slice(2);
const { environment } = await openEmbedded(data, process.env);
const LARGE = 500_000;

/** Bytes in use once the garbage is gone, on the heap and outside it. */
function liveBytes() {
  // Buffers are given back a collection late.
  gc();
  gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

let peak = 0;
function notePeak() {
  peak = Math.max(peak, liveBytes());
}

const lengthOf = (values) =>
  values.reduce((sum, value) => sum + (typeof value === "string" ? value.length : 0), 0);

/** Weighs the process wherever much text is parsed, written or hashed, while both forms are live. */
function weighAfter(owner, name, sizeOf) {
  const original = owner[name].bind(owner);
  owner[name] = (...given) => {
    const result = original(...given);
    if (sizeOf(given, result) > LARGE) notePeak();
    return result;
  };
}

if (weigh) {
  weighAfter(JSON, "parse", lengthOf);
  weighAfter(JSON, "stringify", (_, text) => text?.length);
  weighAfter(crypto.subtle, "digest", ([, bytes]) => bytes.length);
}

let databaseMicroseconds = 0;
let bytesRead = 0;
let bodyBytesRead = 0;
const cpuMicroseconds = () => Object.values(process.cpuUsage()).reduce((a, b) => a + b);

const DB = {
  prepare: environment.DB.prepare,
  async batch(statements) {
    const start = cpuMicroseconds();
    const results = await environment.DB.batch(statements);
    databaseMicroseconds += cpuMicroseconds() - start;
    const rows = results.flatMap((result) => result.results);
    const bytes = lengthOf(rows.flatMap(Object.values));
    bytesRead += bytes;
    // Bodies and stored reports are the only tables with such a column.
    bodyBytesRead += lengthOf(rows.map(({ text }) => text));
    if (weigh && bytes > LARGE) notePeak();
    return results;
  },
};
const app = createApp({ ...environment, DB });

async function weighedFetch(request) {
  const response = await app.fetch(request);
  if (request.method === "GET") notePeak();
  return response;
}

const ANSWERS = {
  liveBytes,
  bytesRead() {
    const bytes = bytesRead;
    bytesRead = 0;
    return bytes;
  },
  bodyBytesRead() {
    const bytes = bodyBytesRead;
    bodyBytesRead = 0;
    return bytes;
  },
  peakBytes() {
    const bytes = Math.max(peak, liveBytes());
    peak = 0;
    return bytes;
  },
  cpuMilliseconds: () => (cpuMicroseconds() - databaseMicroseconds) / 1000,
};
process.on("message", (question) => process.send(ANSWERS[question]()));
process.on("SIGTERM", () => process.exit());

serve({ fetch: weigh ? weighedFetch : app.fetch, hostname: "127.0.0.1", port: 0 }, ({ port }) =>
  console.log(`http://127.0.0.1:${port}`),
);
