import { CatchproofError } from "../../core/errors.ts";
import { KINDS } from "../../core/kinds/index.ts";
import type { JudgedRun } from "../../core/kinds/kind.ts";
import { checkerName, type Judged, judge } from "../../core/runs/judge.ts";
import { quote } from "../../core/text/format.ts";
import type { Project } from "../deployment.ts";
import { gatherBodies, selectRunBodies } from "../store/bodies.ts";
import { batch, query } from "../store/database.ts";
import { selectRunEntries } from "../store/entries.ts";
import { selectRun } from "../store/runs.ts";
import type { EntryRow, RunRow } from "../store/schema.ts";

export const noSuchRun = (project: Project, run: string): CatchproofError =>
  new CatchproofError("not_found", `The project ${project.name} has no run ${quote(run)}.`);

export async function findRun(project: Project, run: string): Promise<RunRow> {
  const [row] = await query(project.database, selectRun({ project: project.name, run }));
  if (row) return row;
  throw noSuchRun(project, run);
}

export const wasErased = ({ id, outcome, standing }: RunRow): CatchproofError =>
  new CatchproofError(
    "erased",
    `An admin erased the contents of ${id}. Its outcome was ${outcome}, and ${standing === outcome ? "still counts" : "no longer counts"}.`,
  );

/** All that is stored of a run, its secret plan included. */
export class RunRecords {
  readonly row: RunRow;
  readonly entries: EntryRow[];
  readonly #bodies: Map<string, string[]>;

  private constructor(row: RunRow, entries: EntryRow[], bodies: Map<string, string[]>) {
    this.row = row;
    this.entries = entries;
    this.#bodies = bodies;
  }

  static async load(project: Project, run: string): Promise<RunRecords> {
    const place = { project: project.name, run };
    const [[row], entries, chunks] = await batch(project.database, [
      selectRun(place),
      selectRunEntries(place),
      selectRunBodies(place),
    ]);
    if (!row) throw noSuchRun(project, run);
    return new RunRecords(row, entries, gatherBodies(chunks));
  }

  has(digest: string): boolean {
    return this.#bodies.has(digest);
  }

  chunks(digest: string): string[] {
    const chunks = this.#bodies.get(digest);
    if (chunks) return chunks;
    throw this.row.erased
      ? wasErased(this.row)
      : new Error(`${this.row.id} lacks the body ${digest}.`);
  }

  text(digest: string): string {
    return this.chunks(digest).join("");
  }

  /** Lets go of each text as it is parsed, which leaves these records of no more use. */
  judgeOnce(): Promise<Judged> {
    return this.#judge((digest) => {
      const text = this.text(digest);
      this.#bodies.delete(digest);
      return text;
    });
  }

  #judge(textOf: (digest: string) => string, version?: number): Promise<Judged> {
    const { kind, sealDigest, commitment } = this.row;
    const parse = (digest: string) => JSON.parse(textOf(digest));
    const evidence = this.entries.filter((entry) => entry.action === "evidence");
    function* parts(): Generator<unknown> {
      for (const { bodyDigest } of evidence) yield parse(bodyDigest);
    }
    return judge(
      KINDS[kind],
      { seal: parse(sealDigest), opening: () => parse(commitment), parts: parts() },
      version,
    );
  }

  /** The run as a decision sees it. */
  async asJudged(): Promise<JudgedRun<unknown, unknown, unknown>> {
    const { id, checker, verdictDigest } = this.row;
    if (verdictDigest === null)
      throw new CatchproofError("run_open", `${id} has no verdict to decide on.`);
    const { inputs, ...judgement } = await this.#judge(
      (digest) => this.text(digest),
      JSON.parse(this.text(verdictDigest)).classifierVersion,
    );
    if (!inputs)
      throw new CatchproofError("invalid_input", `The evidence of ${id} did not fit its plan.`);
    return { run: id, checker: checkerName(checker), ...inputs, ...judgement };
  }
}
