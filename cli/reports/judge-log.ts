/** What promptfoo results and Inspect logs have in common, before anything is chosen from them. */
export interface JudgeLog {
  format: "promptfoo" | "inspect";
  rows: JudgeRow[];
  /** Why the log cannot be taken as the whole of a finished run. */
  incomplete: string[];
}

export interface JudgeRow {
  /** The tool's own id for the item, where it has a stable one. */
  id: string | null;
  /** Variables and metadata, one of which may hold the id. */
  fields: Record<string, unknown>;
  provider?: string;
  prompt?: string;
  /** Absent when the log does not number repeats. */
  epoch?: number;
  /** The row as a whole could not be graded. */
  errored: boolean;
  /** The tool's verdict over all of the row's assertions. */
  passed?: boolean;
  grades: Grade[];
}

/** One assertion's or scorer's answer on one row. */
export interface Grade {
  /** The name by which it is listed among the choices. */
  grader: string;
  /** Another name that selects it. */
  alias?: string;
  answer: Answer;
}

export type Answer = "accept" | "reject" | "partial" | number | { indecisive: string };

export const indecisive = (why: string): Answer => ({ indecisive: why });
