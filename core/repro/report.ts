import type { Summary } from "../../schemas/common.ts";
import {
  GateName,
  type GridCell,
  type ReproResult,
  type RevisionRole,
  STRENGTH_COMPONENTS,
} from "../../schemas/repro.ts";
import type { Judgement } from "../kind.ts";
import type { Block, Cell, Table, Tone } from "../report/document.ts";
import { percent, quote } from "../text.ts";

const GATE_TEXT: Record<GateName, { asks: string; stopped: string }> = {
  "enough-runs": {
    asks: "Tests are declared, and each revision was run often enough",
    stopped: "the runs do not cover the claim",
  },
  "no-tampering": {
    asks: "No run changed the test or tracked sources",
    stopped: "a run changed the test or the sources",
  },
  "no-infrastructure-failure": {
    asks: "Each run started, loaded its tests and ended by itself",
    stopped: "a run broke down, which says nothing of the bug",
  },
  "tests-ran": {
    asks: "Each declared test ran exactly once in each run",
    stopped: "the test was skipped, missing or repeated in a run",
  },
  "fails-on-buggy": {
    asks: "Each buggy run fails, with one known failure type",
    stopped: "the test does not fail reliably on the buggy revision",
  },
  "expected-failure": {
    asks: "The failure is the expected one",
    stopped: "the test fails for another reason than the stated one",
  },
  "reaches-changed-lines": {
    asks: "The failure passes through a line that the fix changed",
    stopped: "the failure does not pass through the fix's lines",
  },
  "passes-on-control": {
    asks: "Each control run passes",
    stopped: "a revision that never had the bug does not pass either",
  },
  "has-fix": { asks: "There is a fixed revision", stopped: "no fix shows the test passing" },
  "passes-on-fixed": {
    asks: "Each fixed run passes",
    stopped: "the fixed revision does not pass",
  },
};

const twoPlaces = (score: number | null): string | null => score?.toFixed(2) ?? null;

function headline({ verdict, gate }: ReproResult): string {
  if (gate === null)
    return "Verified: this test fails on the buggy revision every time, and passes on the fixed one.";
  if (verdict === "PARTIAL")
    return "Partly shown: this test fails as expected every time, but no fix shows it passing.";
  return `Not proven: ${GATE_TEXT[gate.name].stopped}.`;
}

function describeRule({
  minRuns,
  expect,
  needsChangedLine,
  revisions,
}: ReproResult["claim"]): string {
  const how = expect ? `with ${quote(expect.type)}` : "in one way";
  const where = needsChangedLine ? " through a line that the fix changed" : "";
  const control = revisions.control ? " It must also pass on the control." : "";
  return `The test must fail ${how}${where} in every run on the buggy revision and pass in every run on the fixed one, at least ${minRuns} times each.${control}`;
}

export function summarizeRepro({ result }: Judgement<ReproResult>): Summary {
  const { composite, coverage } = result.strength;
  const ranked = result.verdict === "VERIFIED" && composite !== null;
  return {
    headline: headline(result),
    figure: {
      label: ranked ? "evidence strength" : "reproduction",
      // With its coverage, or a badge would favour the run that measured least.
      text: ranked
        ? `${composite.toFixed(2)} at ${percent(coverage)} coverage`
        : result.verdict.toLowerCase(),
      value: ranked ? composite : null,
      interval: null,
      group: ranked ? `coverage ${coverage.toFixed(2)}` : null,
    },
    rule: describeRule(result.claim),
    waitsFor: null,
  };
}

function toneOf(role: RevisionRole, { state }: GridCell): Tone {
  if (state === "unsound") return "unsure";
  return state === (role === "buggy" ? "failed" : "passed") ? "good" : "bad";
}

const shorten = (revision: string): string =>
  /^[0-9a-f]{40,64}$/.test(revision) ? revision.slice(0, 10) : revision;

/** Revisions are the columns, so that many reruns make a long table and not a wide one. */
function gridBlock({ grid }: ReproResult): Block {
  const length = grid.reduce((most, { runs }) => Math.max(most, runs.length), 0);
  const rows = Array.from({ length }, (_, index): Cell[] => [
    index + 1,
    ...grid.map(({ role, runs }) => {
      const cell = runs[index];
      return cell ? { text: cell.detail, tone: toneOf(role, cell) } : "";
    }),
  ]);
  const columns = grid.map(({ role, revision }) => `${role} ${shorten(revision ?? "(unnamed)")}`);
  return {
    type: "table",
    id: "runs",
    title: "Runs by revision",

    columns: ["Run", ...columns],
    rows,
  };
}

function claimBlock({ claim, verdict, signature, gate }: ReproResult): Block {
  const { tests, testFiles, command, expect } = claim;
  const containing = expect?.messageContains ? `, containing ${quote(expect.messageContains)}` : "";
  const facts: [string, Cell | undefined][] = [
    ["Tests", tests],
    ["Test files", testFiles],
    [
      "Command",
      command?.map((word) => (/^[^\s"']+$/.test(word) ? word : quote(word, 200))).join(" "),
    ],
    [
      "Expected failure",
      expect ? expect.type + containing : "none stated, so any steady failure counts",
    ],
    [
      "Observed failure",
      signature ? [signature.type, signature.detail].filter(Boolean).join(": ") : undefined,
    ],
    ["Verdict", verdict],
    [
      "Deciding gate",
      gate
        ? {
            text: `${gate.number} of ${GateName.options.length}, not met: ${GATE_TEXT[gate.name].asks}`,
            tone: "unsure",
          }
        : { text: "none objected", tone: "good" },
    ],
  ];
  return {
    type: "facts",
    title: "The claim",
    facts: facts.flatMap(([label, value]) =>
      value === undefined ? [] : [[label, value] as const],
    ),
  };
}

function strengthBlock({ strength: { composite, coverage, components } }: ReproResult): Block {
  return {
    type: "table",
    id: "strength",
    title: `Evidence strength ${twoPlaces(composite)}, at coverage ${percent(coverage)}`,

    columns: ["Component", "Score", "Weight", "Basis"],
    rows: STRENGTH_COMPONENTS.map((name) => {
      const { score, weight, basis } = components[name];
      return [name, twoPlaces(score), twoPlaces(weight), basis];
    }),
  };
}

const MUTANT_TONES = { survived: "bad", invalid: "unsure", killed: "good" } as const;

function mutantBlocks({ mutants }: ReproResult): Block[] {
  const rows = Object.entries(MUTANT_TONES).flatMap(([status, tone]) =>
    mutants
      .filter((mutant) => mutant.status === status)
      .map(({ description, reason }) => [
        description,
        { text: reason ? `${status}: ${reason}` : status, tone },
      ]),
  );
  if (rows.length === 0) return [];
  const title = "Mutants of the fixed revision";
  return [{ type: "table", id: "mutants", title, columns: ["Mutant", "Result"], rows }];
}

const SCOUTED: Block = {
  type: "note",
  text: "The first buggy run chose the tests, so it came before the plan. It is judged with the rest.",
};

const NO_PROBABILITY: Block = {
  type: "note",
  text: "Strength orders reproductions of like coverage. Its weights are uncalibrated, so it is no probability, and it takes no part in the verdict.",
};

export function reportRepro({ result }: Judgement<ReproResult>): Block[] {
  const blocks = [
    claimBlock(result),
    gridBlock(result),
    ...(result.claim.scouted ? [SCOUTED] : []),
  ];
  // A score beside an unproven claim would read as partial credit.
  if (result.verdict === "UNCERTAIN") return blocks;
  return [...blocks, strengthBlock(result), NO_PROBABILITY, ...mutantBlocks(result)];
}

export const tabulateRepro = ({ grid }: ReproResult): Table => ({
  columns: ["role", "revision", "run", "state", "detail"],
  rows: grid.flatMap(({ role, revision, runs }) =>
    runs.map(({ state, detail }, index) => [role, revision, index + 1, state, detail]),
  ),
});
