import { LIMITS } from "../../schemas/limits.ts";
import type { RunRow } from "../store/schema.ts";

/** About the most heap that judging a run, or parsing its verdict, takes. */
export const heapFor = ({ bytesLeft, total }: RunRow): number =>
  4 * (LIMITS.runBytes - bytesLeft) + 800 * total;

/** The largest run that is small. */
export const SMALL_RUN = { total: 400, bytesLeft: LIMITS.runBytes - 50_000 };

/** A small run is read whole. A larger one is streamed, paged, or worked on under a lease. */
export const isSmall = (row: RunRow): boolean =>
  row.total <= SMALL_RUN.total && row.bytesLeft >= SMALL_RUN.bytesLeft;
