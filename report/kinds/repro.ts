import type { Judgement } from "../../core/kinds/kind.ts";
import { GATE_TEXT } from "../../core/kinds/repro/summary.ts";
import { percent, quote } from "../../core/text/format.ts";
import {
  GateName,
  type GridCell,
  type ReproResult,
  type RevisionRole,
  STRENGTH_COMPONENTS,
} from "../../schemas/repro.ts";
import type { Block, Cell, Table, Tone } from "../document.ts";

const twoPlaces = (score: number | null): string | null => score?.toFixed(2) ?? null;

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
