import { eq } from "drizzle-orm";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { Hono } from "hono";

// The least that a service of this kind could do.

const receipts = sqliteTable("receipts", { id: integer().primaryKey(), request: text() });
const TABLE = "CREATE TABLE receipts (id INTEGER PRIMARY KEY, request TEXT)";

function bytesOf(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

export function baselineApp(databaseOf) {
  let key;
  let database;
  return new Hono()
    .post("/setup", async (c) => {
      const { publicKey, verdict } = await c.req.json();
      key = await crypto.subtle.importKey("spki", bytesOf(publicKey), "Ed25519", false, ["verify"]);
      database = databaseOf(c);
      await database.run(TABLE);
      await database.insert(receipts).values({ id: 1, request: verdict });
      return c.json({});
    })
    .post("/receipts", async (c) => {
      const request = await c.req.text();
      const { payloadType, payload, signatures } = JSON.parse(request).envelope;
      const statement = atob(payload);
      const signed = `DSSEv1 ${payloadType.length} ${payloadType} ${statement.length} ${statement}`;
      const signature = bytesOf(signatures[0].sig);
      if (
        !(await crypto.subtle.verify("Ed25519", key, signature, new TextEncoder().encode(signed)))
      )
        return c.json({}, 401);
      await database.insert(receipts).values({ request });
      return c.json({});
    })
    .get("/receipts/:id", async (c) => {
      const id = Number(c.req.param("id"));
      const [{ request }] = await database.select().from(receipts).where(eq(receipts.id, id));
      return c.body(request, 200, { "content-type": "application/json" });
    });
}
