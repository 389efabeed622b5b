import * as z from "zod/mini";
import { named } from "./annotate.ts";

/** A program and its arguments. No shell reads it. */
export const Argv = z.array(z.string(), 'expected a list of arguments, such as ["npm", "test"]');
export type Argv = z.infer<typeof Argv>;

export const ProcessOutcome = named(
  "ProcessOutcome",
  z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("exit"), code: z.int() }),
    z.strictObject({ kind: z.literal("signal"), signal: z.int() }),
    z.strictObject({ kind: z.literal("timeout") }),
    z.strictObject({ kind: z.literal("cancelled") }),
    z.strictObject({ kind: z.literal("launch-failed"), message: z.string() }),
  ]),
  "How a process ended.",
);
export type ProcessOutcome = z.infer<typeof ProcessOutcome>;
