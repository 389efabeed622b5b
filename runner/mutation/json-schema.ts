import * as z from "zod/mini";
import { MutationPlanFile } from "../../schemas/mutation-plan-file.ts";

/** The JSON Schema of plan files, in the draft that editors understand best. */
export const planJsonSchema = (): unknown =>
  z.toJSONSchema(MutationPlanFile, { io: "input", target: "draft-7" });
