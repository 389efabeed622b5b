import { formatCount } from "../core/text/format.ts";
import type { Summary } from "../schemas/common.ts";
import { type Outcome, Standing } from "../schemas/common.ts";
import type { TrackRecord } from "../schemas/lists.ts";
import type { Tone } from "./document.ts";

export const TONES: Record<Standing, Tone> = {
  passed: "good",
  failed: "bad",
  inconclusive: "unsure",
  measured: "neutral",
  unfinished: "unsure",
  withdrawn: "unsure",
  erased: "unsure",
  unsupported: "unsure",
  partial: "unsure",
  moved: "unsure",
};

export const standingLabel = (standing: Standing, outcome: Outcome | null): string =>
  outcome && standing !== outcome ? `${standing} (was ${outcome})` : standing;

const LEADS: Partial<Record<Standing, string>> = {
  withdrawn: "Withdrawn.",
  unsupported: "Its baseline was withdrawn or erased.",
  partial: "Only part of the plan was run.",
  moved: "The project has moved, so ask at its new address.",
};

export const headlineFor = (standing: Standing, { headline }: Summary): string =>
  LEADS[standing] ? `${LEADS[standing]} Its verdict read: “${headline}”` : headline;

/** Failed and abandoned runs are counted even when there are none, because that is news too. */
export function recordTerms({ runs, withdrawnFailures }: TrackRecord): [Standing, string][] {
  const words: Partial<Record<Standing, string>> = {
    unfinished: "open or abandoned",
    ...(withdrawnFailures > 0 && {
      withdrawn: `withdrawn (${formatCount(withdrawnFailures)} had failed)`,
    }),
  };
  return Standing.options
    .filter((standing) => runs[standing] > 0 || standing === "failed" || standing === "unfinished")
    .sort((a, b) => Number(runs[a] === 0) - Number(runs[b] === 0))
    .map((standing) => [standing, `${formatCount(runs[standing])} ${words[standing] ?? standing}`]);
}

export const describeRecord = (record: TrackRecord): string =>
  recordTerms(record)
    .map(([, text]) => text)
    .join(", ");
