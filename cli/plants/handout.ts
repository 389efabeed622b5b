import { formatCount, plural } from "../../core/text/format.ts";
import { describeShortfalls, type Handout, prepareHandout } from "../../runner/plants/handout.ts";
import type { Ui, Values } from "../parsing/command.ts";
import { type SEAL_OPTIONS, scoringOf, sourcesOf } from "./options.ts";

/** Such as "12 plants (8 known-bad, 4 known-good) among 20 real items". */
export function describeMix({ plan: { manifest, pair, copies }, ownIds }: Handout): string {
  const { plants } = manifest;
  const bad = plants.filter(({ expectedVerdict }) => expectedVerdict === "reject").length;
  const sides = `${formatCount(bad)} known-bad, ${formatCount(plants.length - bad)} known-good`;
  const what = pair
    ? plural(plants.length, "pair")
    : `${plural(plants.length, "plant")} (${sides})`;
  const times = copies?.[0] ? `, each ${copies[0].length + 1} times,` : "";
  return `${what}${times} ${ownIds.size > 0 ? `among ${plural(ownIds.size, "real item")}` : "and no real items"}`;
}

export async function handoutFor(
  options: Values<Omit<typeof SEAL_OPTIONS, "checker">>,
  ui: Ui,
): Promise<Handout> {
  const { format, repeat } = options;
  const settings = { ...scoringOf(options), format, repeat };
  ui.progress("Reading the plants and the items");
  const handout = await prepareHandout(sourcesOf(options), settings);
  for (const note of [...handout.notes, ...describeShortfalls(handout.shortfalls)]) ui.note(note);
  for (const warning of handout.warnings) ui.warn(warning);
  return handout;
}
