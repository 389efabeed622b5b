import type { Block } from "./document.ts";

export const ROWS_PER_PAGE = 50;
export const FINDINGS_PER_PAGE = 20;

/** The list in a block that grows with the run, and is shown a page at a time. */
export interface PagedList {
  /** Names the section in an address. */
  id: string;
  field: "rows" | "findings" | "rates";
  items: readonly unknown[];
  perPage: number;
}

export function listIn(block: Block, index: number): PagedList | undefined {
  if (block.type === "table")
    return { id: block.id, field: "rows", items: block.rows, perPage: ROWS_PER_PAGE };
  if (block.type === "findings")
    return { id: block.id, field: "findings", items: block.findings, perPage: FINDINGS_PER_PAGE };
  if (block.type !== "rates") return undefined;
  const id = block.excerpt?.id ?? `rates-${index}`;
  return { id, field: "rates", items: block.rates, perPage: ROWS_PER_PAGE };
}

/** Where a page starts. Past the end, it is the last page. */
export const startOf = (page: number, perPage: number, total: number): number =>
  (Math.min(page, Math.ceil(total / perPage)) - 1) * perPage;
