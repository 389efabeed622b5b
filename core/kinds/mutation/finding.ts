import type { CaseVerdict, Detection } from "../../../schemas/mutation-result.ts";
import { quote } from "../wording.ts";

export interface Finding {
  verdict: CaseVerdict;
  detection: Detection | null;
  reason: string;
}

export const found = (verdict: Exclude<CaseVerdict, "caught">, reason: string): Finding => ({
  verdict,
  detection: null,
  reason,
});

export const caught = (detection: Detection, reason: string): Finding => ({
  verdict: "caught",
  detection,
  reason,
});

export const nameFirst = ([first = "", ...more]: readonly string[]): string =>
  quote(first, 160) + (more.length > 0 ? " and others" : "");
