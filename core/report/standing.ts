import type { Classification, Run } from "../../schemas/api.ts";
import { Standing, type TrackRecord } from "../../schemas/lists.ts";
import { isWithdrawal } from "../decisions.ts";
import { formatCount } from "../text.ts";
import type { Tone } from "./document.ts";

export const TONES: Record<Standing, Tone> = {
  passed: "good",
  failed: "bad",
  inconclusive: "unsure",
  measured: "neutral",
  unfinished: "unsure",
  withdrawn: "unsure",
};

export function standingOf(run: Run | Classification): Standing {
  if ("decisions" in run && run.decisions.some(({ decision }) => isWithdrawal(decision)))
    return "withdrawn";
  return run.outcome ?? "unfinished";
}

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
    .map((standing) => [standing, `${formatCount(runs[standing])} ${words[standing] ?? standing}`]);
}

export const describeRecord = (record: TrackRecord): string =>
  recordTerms(record)
    .map(([, text]) => text)
    .join(", ");
