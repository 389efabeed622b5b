import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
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

export const ExportHeader = named(
  "ExportHeader",
  z.object({
    format: z.literal(EXPORT_FORMAT),
    project: ProjectName,
    origin: Origin,
    visibility: Visibility,
    defaultBranch: z.optional(z.nullable(z.string().check(z.maxLength(200)))),
    successor: described(
      z.string().check(z.maxLength(400)),
      "The public key of the one deployment that may import it.",
    ),
    checkpoint: described(
      z.string().check(z.maxLength(10_000)),
      "The frozen log's last checkpoint.",
    ),
  }),
);
export type ExportHeader = z.infer<typeof ExportHeader>;

export const EXPORT_PAGE_ROWS = 200;

export const ExportRows = named(
  "ExportRows",
  z.object({
    table: ExportTable,
    rows: z
      .array(z.record(z.string(), z.union([z.string(), z.number(), z.null()])))
      .check(z.maxLength(EXPORT_PAGE_ROWS)),
  }),
);
export type ExportRows = z.infer<typeof ExportRows>;

export const ExportPage = z.object({ ...ExportRows.shape, next: z.nullable(z.string()) });
export type ExportPage = z.infer<typeof ExportPage>;
