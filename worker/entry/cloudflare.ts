import type { D1Database } from "@cloudflare/workers-types";
import { createApp } from "../app.ts";
import type { Database } from "../store/database.ts";

/** Fails to compile if the store ever asks for more than D1 offers. */
export type Binding<D1 extends Database = D1Database> = D1;

export default createApp();
