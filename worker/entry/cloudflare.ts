import type { D1Database } from "@cloudflare/workers-types";
import { routerFor } from "../router.ts";
import type { Database } from "../store/database.ts";

/** Fails to compile if the store ever asks for more than D1 offers. */
export type Binding<D1 extends Database = D1Database> = D1;

// The script of /verify holds every kind again, so here it is a static asset and not in the worker.
export default routerFor((c) => c.env);
