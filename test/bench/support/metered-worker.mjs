import app from "../../../worker/entry/cloudflare.ts";

// The real worker, which tells in a header what each request cost D1. One request at a time.

let bindings;
let meter;

const metered = (DB) => ({
  prepare: (sql) => DB.prepare(sql),
  async batch(statements) {
    meter.trips++;
    const results = await DB.batch(statements);
    for (const { meta } of results) {
      meter.written += meta.rows_written;
      meter.read += meta.rows_read;
      meter.bytes = meta.size_after;
    }
    return results;
  },
});

export default {
  async fetch(request, env) {
    bindings ??= { ...env, DB: metered(env.DB) };
    meter = { trips: 0, written: 0, read: 0 };
    const response = await app.fetch(request, bindings);
    response.headers.set("meter", JSON.stringify(meter));
    return response;
  },
};
