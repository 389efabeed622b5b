import * as z from "zod/mini";
import { ProjectName } from "./common.ts";

/** `catchproof.json`. It holds no secret, and belongs in version control. */
export const Config = z.object({ url: z.string(), project: ProjectName, logKey: z.string() });
export type Config = z.infer<typeof Config>;
