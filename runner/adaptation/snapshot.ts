import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { parseJson } from "../../core/json/parse.ts";
import { validate } from "../../core/json/validate.ts";
import { baselineOf, flawOf } from "../../core/kinds/adaptation/baseline.ts";
import { adaptationKind } from "../../core/kinds/adaptation/kind.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import {
  type AdaptationEvidence,
  type AdaptationResult,
  Baseline,
} from "../../schemas/adaptation.ts";
import type { Classification } from "../../schemas/api.ts";
import type { IntentInput } from "../../sdk/adaptation.ts";
import { redact } from "../../sdk/secrets.ts";

export interface Snapshot {
  path: string;
  /** Playwright's `updateSnapshots`. */
  update: string;
  /** An earlier try of this same run wrote the file, so no person has accepted it. */
  isUnseen: boolean;
}

/** Classifies a run against a baseline that is kept in a file, and accepts it there if asked to. */
export async function judgeBySnapshot(
  intent: IntentInput,
  evidence: AdaptationEvidence,
  { path, update, isUnseen }: Snapshot,
): Promise<{ verdict: Classification<AdaptationResult>; advice: string }> {
  const classify = (baseline: Baseline | null): Promise<Classification<AdaptationResult>> =>
    classifyUnsealed(adaptationKind, redact({ plan: { ...intent, baseline }, evidence }));
  const kept =
    existsSync(path) && !isUnseen
      ? validate(Baseline, parseJson(await readFile(path, "utf8"), path), path)
      : null;
  const verdict = await classify(kept);
  const result = verdict.result as AdaptationResult;
  if (flawOf(result) || result.claims.some(({ report }) => report?.verdict !== "PASS"))
    return { verdict, advice: "" };
  const replaces = update === "all" || update === "changed";
  if (result.classification === "UNCHANGED" && !replaces) return { verdict, advice: "" };
  if (update === "none" || (kept && !replaces))
    return { verdict, advice: "To accept this run as the baseline, pass --update-snapshots." };

  const { run: _, ...baseline } = baselineOf({ run: "This run", result });
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, `${JSON.stringify(baseline, null, 2)}\n`);
  return {
    verdict: replaces ? await classify(baseline) : verdict,
    advice: `It is now the baseline. Read ${path}, commit it, and run the test again.`,
  };
}
