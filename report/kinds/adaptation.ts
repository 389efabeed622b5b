import { isRealized } from "../../core/kinds/adaptation/gates.ts";
import { idsOf } from "../../core/kinds/adaptation/intent.ts";
import { describeProvenance } from "../../core/kinds/adaptation/provenance.ts";
import type { Judgement } from "../../core/kinds/kind.ts";
import type {
  AdaptationResult,
  Claim,
  ClaimReport,
  JudgedClaim,
  Step,
} from "../../schemas/adaptation.ts";
import { lookUp } from "../../schemas/dictionary.ts";
import type { Block, Cell, Table } from "../document.ts";

const ABSENT = "none";

/** Pairs this run's items with the baseline's by id, keeping those that only one side has. */
function paired<Now extends { id: string }, Before extends { id: string }>(
  now: readonly Now[],
  before: readonly Before[] = [],
): [id: string, before: Before | undefined, now: Now | undefined][] {
  const old = new Map(before.map((item) => [item.id, item]));
  const current = new Map(now.map((item) => [item.id, item]));
  const ids = new Set([...idsOf(now), ...idsOf(before)]);
  return [...ids].map((id) => [id, old.get(id), current.get(id)]);
}

function surfaceBlock({ actor, surface, steps, baseline }: AdaptationResult): Block {
  const named = (step: Step): Step & { id: string } => ({ ...step, id: step.action });
  const account = (step?: Step): Cell =>
    step ? [...step.locators, ...(step.error ? [`gave up: ${step.error}`] : [])] : ABSENT;
  const short = (print: string): string =>
    print.length > 24 ? `${print.slice(0, 23).toWellFormed()}…` : print;
  return {
    type: "table",
    id: "surface",
    title: "What the actor met",
    note: `The account of the actor, ${actor}. Nothing here can excuse a change below.`,
    columns: ["Step", "Baseline", "This run"],
    rows: [
      ...paired(steps.map(named), baseline?.steps?.map(named)).map(([id, before, now]) => [
        id,
        account(before),
        account(now),
      ]),
      ["(fingerprint)", baseline ? short(baseline.surface) : ABSENT, surface && short(surface)],
    ],
  };
}

function realization(action: AdaptationResult["actions"][number]): Cell {
  const { report } = action;
  if (!report || report.postcondition === "unknown") return null;
  if (isRealized(action)) return { text: `realized through ${report.surfaceUsed}`, tone: "good" };
  const offer = report.afforded === null ? "" : `; ${report.afforded ? "still" : "not"} on offer`;
  const lapse =
    report.postcondition === "met"
      ? `went round through ${report.surfaceUsed ?? "an unnamed surface"}`
      : "did not take effect";
  return { text: lapse + offer, tone: "bad" };
}

const witness = (report?: { observer: string; note?: string } | null): Cell =>
  report ? report.observer + (report.note ? `: ${report.note}` : "") : ABSENT;

function realizationBlock({ actions, baseline }: AdaptationResult): Block {
  return {
    type: "table",
    id: "realization",
    title: "What took effect",
    columns: ["Action", "Permitted in baseline", "Permitted now", "This run", "Observer"],
    rows: paired(actions, baseline?.actions).map(([id, before, now]) => [
      id,
      before?.permittedSurfaces ?? ABSENT,
      now?.permittedSurfaces ?? ABSENT,
      now ? realization(now) : { text: "removed", tone: "unsure" },
      witness(now?.report),
    ]),
  };
}

const TONES = { PASS: "good", FAIL: "bad", INCONCLUSIVE: "unsure" } as const;

const verdictCell = (verdict?: ClaimReport["verdict"]): Cell =>
  verdict ? { text: verdict, tone: TONES[verdict] } : null;

function nowAndThen(text: (claim: Claim) => string, before?: Claim, now?: Claim): string {
  const [old, current] = [before, now].map((claim) => claim && text(claim));
  return old && current && old !== current ? `${current} (was: ${old})` : (current ?? old ?? "");
}

function judgmentBlock({ claims, baseline }: AdaptationResult): Block {
  return {
    type: "table",
    id: "judgment",
    title: "Which claims hold",
    columns: ["Claim", "Baseline", "This run", "Statement", "Source", "Oracle"],
    rows: paired(claims, baseline?.claims).map(([id, before, now]) => [
      id,
      before ? verdictCell(lookUp(baseline?.verdicts, id)) : ABSENT,
      now ? verdictCell(now.report?.verdict) : { text: "removed", tone: "unsure" },
      nowAndThen((claim) => claim.statement, before, now),
      nowAndThen((claim) => describeProvenance(claim.provenance), before, now),
      witness(now?.report),
    ]),
  };
}

const hypothesesBlock = (hypotheses: JudgedClaim[]): Block => ({
  type: "table",
  id: "hypotheses",
  title: "Hypotheses",
  note: "An agent derived these by watching the system. Their verdicts never count.",
  columns: ["Hypothesis", "This run", "Statement", "Oracle"],
  rows: hypotheses.map(({ id, statement, report }) => [
    id,
    report?.verdict ?? null,
    statement,
    witness(report),
  ]),
});

export function reportAdaptation({ result }: Judgement<AdaptationResult>): Block[] {
  const { classification, baseline, findings, hypotheses } = result;
  const codes = [...new Set(findings.map(({ code }) => code))];
  return [
    {
      type: "facts",
      title: "Against the baseline",
      facts: [
        ["Classification", classification],
        ["Findings", codes.length > 0 ? codes : ABSENT],
        ["Baseline", baseline ? (baseline.run ?? "as given in the plan") : ABSENT],
      ],
    },
    surfaceBlock(result),
    realizationBlock(result),
    judgmentBlock(result),
    ...(hypotheses.length > 0 ? [hypothesesBlock(hypotheses)] : []),
  ];
}

export function tabulateAdaptation(result: AdaptationResult): Table {
  const { actor, surface, actions, claims, hypotheses, baseline } = result;
  const judged = (part: string, { id, statement, report }: JudgedClaim): Cell[] => [
    part,
    id,
    lookUp(baseline?.verdicts, id) ?? null,
    report?.verdict ?? null,
    report?.observer ?? null,
    statement,
  ];
  return {
    columns: ["part", "id", "baseline", "this_run", "reported_by", "detail"],
    rows: [
      ["surface", "fingerprint", baseline?.surface ?? null, surface, actor, ""],
      ...actions.map((action): Cell[] => [
        "action",
        action.id,
        baseline?.actions.some(({ id }) => id === action.id) ? "realized" : null,
        isRealized(action) ? "realized" : realization(action),
        action.report?.observer ?? null,
        action.report?.surfaceUsed ?? "",
      ]),
      ...claims.map((claim) => judged("claim", claim)),
      ...hypotheses.map((claim) => judged("hypothesis", claim)),
    ],
  };
}
