export { createApp } from "./app.ts";
export type { Environment } from "./deployment.ts";
export type { Database } from "./store/database.ts";
