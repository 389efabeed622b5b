import { LIMITS } from "../../schemas/limits.ts";
import { limitExceeded } from "../errors.ts";
import { formatCount } from "../text/format.ts";

/** Well under the request limit, so that a retry is cheap and a slow link does not time out. */
const PART_CHARACTERS = 1_000_000;

/** Cuts a list into consecutive batches of bounded JSON size. An empty list gives no batch. */
export function batchBySize<Item>(
  items: readonly Item[],
  sizeOf: (item: Item) => number = (item) => JSON.stringify(item).length,
): Item[][] {
  const batches: Item[][] = [];
  let room = 0;
  for (const item of items) {
    const size = sizeOf(item);
    if (size > room || batches.length === 0) {
      batches.push([]);
      room = PART_CHARACTERS;
    }
    batches.at(-1)?.push(item);
    room -= size;
  }
  return batches;
}

/** Refuses what cannot fit a run while nothing has been sealed or sent, so that no run is left open. */
export function checkRunBytes(bytes: number, subject: string): void {
  if (bytes > LIMITS.runBytes)
    throw limitExceeded("runBytes", `${subject}, at ${formatCount(bytes)} bytes,`);
}
