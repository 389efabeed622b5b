import { plural } from "../../../core/text/format.ts";

export type AuditFormat = "stryker" | "pit" | "cargo-mutants";

/** What a status says about the tests. */
export type Meaning =
  | "killed"
  | "survived"
  | "timedOut"
  | "uncovered"
  | "notBuilt"
  | "errored"
  | "pending"
  | "ignored"
  | "unknown";

/** A tool's statuses: what each means, and whether the tool's own score gives it credit. */
export type StatusTable = ReadonlyMap<string, readonly [Meaning, ToolCredit]>;
export type ToolCredit = "caught" | "missed" | "left out";

export interface AuditedMutant {
  status: string;
  file: string;
  line: number | null;
  mutator: string;
  /** The change, or the tool's reason for the status. */
  detail: string;
}

export interface MutantGroup {
  /** The tool's own word. */
  status: string;
  meaning: Meaning;
  explanation: string;
  mutants: AuditedMutant[];
}

/** Another tool's mutation report, recounted. It declared nothing beforehand, so it never passes. */
export interface MutationAudit {
  format: AuditFormat;
  /** True exactly when `incomplete` is empty. */
  complete: boolean;
  /** Why `killRate` does not speak for every mutant. */
  incomplete: string[];
  mutants: Record<"total" | "killed" | "survived" | "timedOut" | "uncovered" | "other", number>;
  /** The score as the tool works it out, as a fraction. Null if it has none. */
  toolScore: number | null;
  /** killed / (killed + survived), or null when there are neither. */
  killRate: number | null;
  /** Every mutant that was not killed, by status. */
  groups: MutantGroup[];
  notes: string[];
}

export interface AuditFindings {
  format: AuditFormat;
  statuses: StatusTable;
  mutants: readonly AuditedMutant[];
  incomplete?: string[];
  notes?: string[];
}

/** In the order shown. `open` words the mutants about which the kill rate says nothing. */
const MEANINGS: Record<Exclude<Meaning, "killed">, { says: string; open?: string }> = {
  timedOut: { says: "No test failed: the run was stopped.", open: "timed out" },
  errored: { says: "The test run broke before it gave a result.", open: "broke the test run" },
  notBuilt: { says: "The change did not build, so no test ran.", open: "did not build" },
  uncovered: { says: "No test runs this code.", open: "had no test to run" },
  pending: { says: "The tool had not tested these yet.", open: "had not been tested yet" },
  unknown: { says: "This status shows no test result.", open: "had no known result" },
  ignored: { says: "These were set aside without a test run." },
  survived: { says: "The tests passed with the change in place." },
};

export function auditMutants(found: AuditFindings): MutationAudit {
  const { format, statuses } = found;
  const byStatus = new Map<string, AuditedMutant[]>();
  for (const mutant of found.mutants) {
    const group = byStatus.get(mutant.status);
    if (group) group.push(mutant);
    else byStatus.set(mutant.status, [mutant]);
  }
  const all = [...byStatus].map(([status, mutants]) => {
    const [meaning, credit] = statuses.get(status) ?? (["unknown", "left out"] as const);
    return { status, meaning, credit, mutants };
  });
  const count = (wanted: Meaning | ToolCredit): number =>
    all
      .filter(({ meaning, credit }) => meaning === wanted || credit === wanted)
      .reduce((sum, { mutants }) => sum + mutants.length, 0);
  const hasScore = [...statuses.values()].some(([, credit]) => credit !== "left out");

  const incomplete = [...(found.incomplete ?? [])];
  const groups: MutantGroup[] = [];
  for (const [meaning, { says, open }] of Object.entries(MEANINGS)) {
    const members = all.filter((group) => group.meaning === meaning);
    const size = count(meaning as Meaning);
    if (open && size > 0) incomplete.push(`${plural(size, "mutant")} ${open}.`);
    for (const { credit, ...group } of members) {
      const differs = hasScore && meaning !== "survived" && credit !== "left out";
      const explanation = differs ? `${says} The tool's score counts them as ${credit}.` : says;
      groups.push({
        status: group.status,
        meaning: group.meaning,
        explanation,
        mutants: group.mutants,
      });
    }
  }

  const total = found.mutants.length;
  const [killed, survived] = [count("killed"), count("survived")];
  const [timedOut, uncovered] = [count("timedOut"), count("uncovered")];
  const other = total - killed - survived - timedOut - uncovered;
  if (killed + survived === 0) incomplete.push("No mutant was killed or survived.");
  return {
    format,
    complete: incomplete.length === 0,
    incomplete,
    mutants: { total, killed, survived, timedOut, uncovered, other },
    toolScore: share(count("caught"), count("missed")),
    killRate: share(killed, survived),
    groups,
    notes: found.notes ?? [],
  };
}

const share = (part: number, rest: number): number | null =>
  part + rest === 0 ? null : part / (part + rest);
