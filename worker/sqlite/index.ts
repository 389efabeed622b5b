export { type Embedded, openEmbedded } from "../entry/embedded.ts";
export { asD1, type Sqlite } from "./adapter.ts";
