import type { Judgement } from "../../core/kinds/kind.ts";
import {
  describeExpected,
  describeMeasured,
  GATE_TEXT,
  passesWithoutFix,
} from "../../core/kinds/repro/summary.ts";
import { plural, quote } from "../../core/text/format.ts";
import {
  type GateName,
  type GridCell,
  type ReproResult,
  type RevisionRole,
  STRENGTH_COMPONENTS,
  type TestChange,
} from "../../schemas/repro.ts";
import type { Block, Cell, Table } from "../document.ts";

const twoPlaces = (score: number | null): string | null => score?.toFixed(2) ?? null;

/** Gates at which the buggy runs do fail, and the failure is what is wrong. */
const WRONG_FAILURE: Partial<Record<GateName, string>> = {
  "expected-failure": "not as expected",
  "reaches-changed-lines": "not through the fix's lines",
  "no-new-name": "only for a missing name",
};

function cellOf({ gate }: ReproResult, role: RevisionRole, { state, detail }: GridCell): Cell {
  const asWanted = state === (role === "buggy" ? "failed" : "passed");
  if (!asWanted) return { text: detail, tone: state === "unsound" ? "unsure" : "bad" };
  const fault = role === "buggy" && gate && WRONG_FAILURE[gate.name];
  if (fault) return { text: `${detail}, ${fault}`, tone: "bad" };
  // Green is for runs that prove something.
  return { text: detail, tone: gate === null ? "good" : "neutral" };
}

const shorten = (revision: string): string =>
  revision.replace(/^([0-9a-f]{10})[0-9a-f]{30,54}(-dirty-\w+)?$/, (_, sha, dirty) =>
    dirty ? `${sha} with uncommitted changes` : sha,
  );

/** Revisions are the columns, so that many reruns make a long table and not a wide one. */
function gridBlock(result: ReproResult): Block {
  const { grid, claim } = result;
  const length = grid.reduce((most, { runs }) => Math.max(most, runs.length), 0);
  const rows = Array.from({ length }, (_, index): Cell[] => [
    index + 1,
    ...grid.map(({ role, runs }) => {
      const cell = runs[index];
      return cell ? cellOf(result, role, cell) : "";
    }),
  ]);
  const columns = grid.map(({ role, revision }) => `${role} ${shorten(revision ?? "(unnamed)")}`);
  return {
    type: "table",
    id: "runs",
    title: "Runs by revision",
    ...(claim.scouted && {
      note: "The first buggy run chose the tests, so it came before the plan. It is judged with the rest.",
    }),
    columns: ["Run", ...columns],
    rows,
  };
}

function claimBlock({ claim, verdict, signature, gate }: ReproResult): Block {
  const { tests, testFiles, command } = claim;
  const facts: [string, Cell | undefined][] = [
    ["Tests", tests],
    ["Test files", testFiles?.length ? testFiles : undefined],
    [
      "Command",
      command?.map((word) => (/^[^\s"']+$/.test(word) ? word : quote(word, 200))).join(" "),
    ],
    ["Expected failure", describeExpected(claim) ?? "none stated, so any steady failure counts"],
    [
      "Observed failure",
      signature ? [signature.type, signature.detail].filter(Boolean).join(": ") : undefined,
    ],
    ["Verdict", verdict],
    [
      "Deciding gate",
      gate
        ? {
            text: `Gate ${gate.number} is not met. It requires: ${GATE_TEXT[gate.name].asks}`,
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

function strengthBlock(result: ReproResult): Block {
  const { composite, components } = result.strength;
  return {
    type: "table",
    id: "strength",
    title: `Evidence strength ${twoPlaces(composite)}, from ${describeMeasured(result)}`,
    note: "Strength orders reproductions that have the same measures. It is no probability, and takes no part in the verdict.",
    columns: ["Measure (weight)", "Score", "Basis"],
    rows: STRENGTH_COMPONENTS.map((name) => {
      const { score, weight, basis } = components[name];
      return [`${name} (${twoPlaces(weight)})`, twoPlaces(score) ?? "", basis];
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

function meaningOf(
  { id, change, before, after }: TestChange,
  { verdict, claim }: ReproResult,
): Cell {
  if (change === "still-failing") return "was not touched";
  if (after === "failed") return { text: "fails with the change", tone: "bad" };
  if (change === "skipped") return { text: "no longer runs", tone: "bad" };
  if (change === "removed") return { text: "no longer exists", tone: "unsure" };
  if (after === "skipped") return { text: "does not run", tone: "unsure" };
  if (before === "passed") return { text: "proves nothing", tone: "unsure" };
  if (before !== "failed") return { text: "cannot run before", tone: "unsure" };
  const proven = verdict === "VERIFIED" && claim.tests.includes(id);
  return proven
    ? { text: "shows the change", tone: "good" }
    : { text: "is no proof", tone: "unsure" };
}

/** The file and suites that all the ids begin with. */
function sharedScope([first = "", ...others]: readonly string[]): string {
  const scopes = [...first.matchAll(/ > /g)].map(({ index }) => first.slice(0, index + 3));
  return scopes.findLast((scope) => others.every((id) => id.startsWith(scope))) ?? "";
}

function testBlocks(result: ReproResult): Block[] {
  const { tests = [] } = result;
  if (tests.length === 0) return [];
  const idle = tests.filter(({ before, after }) => before === "passed" && after === "passed");
  const scope = sharedScope(tests.map(({ id }) => id));
  const note = `${plural(idle.length, "new or changed test")} already passed without the change, which proves nothing about it.`;
  return [
    {
      type: "table",
      id: "tests",
      title: `Tests before and after the change${scope && `, in ${scope.slice(0, -3)}`}`,
      ...(idle.length > 0 && { note }),
      columns: ["Test", "Change", "Before", "After", "Meaning"],
      rows: tests.map((test) => [
        test.id.slice(scope.length),
        test.change,
        test.before,
        test.after,
        meaningOf(test, result),
      ]),
    },
  ];
}

const MUTATE =
  "To see whether the tests would notice a mistake in the changed lines, run: catchproof mutate";

/** What to type next, where there is something. */
function adviceOn(result: ReproResult): string | undefined {
  const { gate, claim, grid } = result;
  const isIdle = ({ change, after }: TestChange): boolean =>
    (change === "added" || change === "changed") && after === "skipped";
  if (gate && result.tests?.some(isIdle))
    return "Some of the new tests were skipped. If they run in your working copy, give the ignored files that they need with --carry PATH.";
  if (passesWithoutFix(result)) {
    const untested = result.tests?.length === 0 ? "The change adds or edits no test. " : "";
    return `${untested}A bug fix needs a test that fails without it. ${MUTATE}`;
  }
  if (gate?.name === "no-new-name") {
    const ran = grid[0]?.runs.some(({ state }) => state === "failed");
    const stated = " If that failure is itself the bug, say so with --expect TYPE --message TEXT.";
    return `That is usual for a new feature or a refactoring.${ran ? stated : ""} ${MUTATE}`;
  }
  if (gate?.name === "expected-failure" && claim.exitCodeOnly)
    return "Run it again with --message TEXT, giving words that only the bug's failure prints.";
  if (gate?.name === "no-infrastructure-failure")
    return "Check that the command below works in your working copy. Give another with -- COMMAND, a longer limit with --timeout, or ignored files that the tests need with --carry PATH.";
  return undefined;
}

export function reportRepro({ result }: Judgement<ReproResult>): Block[] {
  const advice = adviceOn(result);
  const blocks: Block[] = [
    ...(advice ? [{ type: "note", text: advice } as const] : []),
    ...testBlocks(result),
    claimBlock(result),
    gridBlock(result),
  ];
  // A score beside an unproven claim would read as partial credit.
  if (result.verdict === "UNCERTAIN") return blocks;
  return [...blocks, strengthBlock(result), ...mutantBlocks(result)];
}

export const tabulateRepro = ({ grid }: ReproResult): Table => ({
  columns: ["role", "revision", "run", "state", "detail"],
  rows: grid.flatMap(({ role, revision, runs }) =>
    runs.map(({ state, detail }, index) => [role, revision, index + 1, state, detail]),
  ),
});
