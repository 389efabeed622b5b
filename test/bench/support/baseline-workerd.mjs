import { drizzle } from "drizzle-orm/d1";
import { baselineApp } from "./baseline-app.mjs";

export default baselineApp((c) => drizzle(c.env.DB));
