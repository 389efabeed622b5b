import * as z from "zod";
import { ProjectName } from "./common.ts";
import { Origin, Visibility } from "./receipts.ts";

export const EXPORT_FORMAT = "catchproof.export/v1";

/** In the order in which they are imported. */
export const ExportTable = z.enum([
  "keys",
  "entries",
  "bodies",
  "runs",
  "answers",
  "marks",
  "shares",
]);
export type ExportTable = z.infer<typeof ExportTable>;

export const ExportHeader = z
  .object({
    format: z.literal(EXPORT_FORMAT),
    project: ProjectName,
    origin: Origin,
    visibility: Visibility,
    successor: z
      .string()
      .max(400)
      .describe("The public key of the one deployment that may import it."),
    checkpoint: z.string().max(10_000).describe("The frozen log's last checkpoint."),
  })
  .meta({ id: "ExportHeader" });
export type ExportHeader = z.infer<typeof ExportHeader>;

export const EXPORT_PAGE_ROWS = 200;

export const ExportRows = z
  .object({
    table: ExportTable,
    rows: z
      .array(z.record(z.string(), z.union([z.string(), z.number(), z.null()])))
      .max(EXPORT_PAGE_ROWS),
  })
  .meta({ id: "ExportRows" });
export type ExportRows = z.infer<typeof ExportRows>;

export const ExportPage = z.object({ ...ExportRows.shape, next: z.string().nullable() });
export type ExportPage = z.infer<typeof ExportPage>;
