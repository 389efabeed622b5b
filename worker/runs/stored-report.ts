import { utf8 } from "../../core/crypto/bytes.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { csvPieces, verdictCsv, verdictTable } from "../../report/csv.ts";
import type { Block } from "../../report/document.ts";
import { listIn, startOf } from "../../report/paging.ts";
import { ownBlocks, STORED_BLOCKS } from "../../report/run.ts";
import type { Run, Verdict } from "../../schemas/api.ts";
import type { Project } from "../deployment.ts";
import { REPORT_EDITION } from "../generated/edition.ts";
import type { Pieces } from "../http/stream.ts";
import { WORK } from "../memory.ts";
import { CHUNK_BYTES, chunksOf } from "../store/bodies.ts";
import { batch, query, type Statement } from "../store/database.ts";
import { deleteOtherEditions, insertReport, selectReport } from "../store/reports.ts";
import { heapFor, isSmall } from "./cost.ts";
import type { SettledRun } from "./settle.ts";
import { readView, viewWithout } from "./view.ts";

// A large run's report is made once, on its first reading, and stored in sheets of a few pages.
// Runs of any release get one, and a release that tells them differently makes it again.

const PAGES_PER_SHEET = 10;

/** All of a report but the later pages of its long lists. */
interface Head {
  verdict: Pick<Verdict, "outcome" | "reasons" | "classifierVersion" | "result">;
  blocks: Block[];
}

type Parts = Iterable<[name: string, text: string]>;

class Store {
  readonly #project: Project;
  readonly #run: SettledRun;
  readonly #place: { project: string; run: string; edition: string };

  constructor(project: Project, run: SettledRun) {
    this.#project = project;
    this.#run = run;
    this.#place = { project: project.name, run: run.row.id, edition: REPORT_EDITION };
  }

  async read(name: string): Promise<string | undefined> {
    const rows = await query(this.#project.database, selectReport({ ...this.#place, name }));
    return rows.length > 0 ? rows.map(({ text }) => text).join("") : undefined;
  }

  /** Readers who come together wait for the lease, and then find that the first has made it. */
  async readOrMake(name: string, make: (verdict: Verdict) => Parts): Promise<string> {
    const made = async (): Promise<string> =>
      (await this.read(name)) ??
      this.#write(make((await readView(this.#project, this.#run, "")) as Verdict), name);
    return (await this.read(name)) ?? WORK.spend(heapFor(this.#run.row), made);
  }

  /** Each part is written whole, in order. Gives the text of the one that was wanted. */
  async #write(parts: Parts, wanted: string): Promise<string> {
    const { database } = this.#project;
    const pending: Statement[] = [deleteOtherEditions(this.#place)];
    let [size, found] = [0, ""];
    for (const [name, text] of parts) {
      if (name === wanted) found = text;
      for (const [chunk, piece] of chunksOf(utf8(text)).entries())
        pending.push(insertReport({ ...this.#place, name, chunk, text: piece }));
      size += text.length;
      if (size < 2 * CHUNK_BYTES) continue;
      await batch(database, pending.splice(0));
      size = 0;
    }
    if (pending.length > 0) await batch(database, pending);
    return found;
  }
}

function* pageParts(verdict: Verdict): Parts {
  const { outcome, reasons, classifierVersion } = verdict;
  // What a person must decide next is told from the result.
  const result = KINDS[verdict.kind].decisions ? verdict.result : null;
  const blocks: Block[] = [];
  // Decisions may come later, so they are never part of what is stored.
  for (const [index, block] of ownBlocks({ ...verdict, decisions: [] }).entries()) {
    const list = listIn(block, index);
    if (!list || list.items.length <= list.perPage) {
      blocks.push(block);
      continue;
    }
    const { id, field, items, perPage } = list;
    const size = perPage * PAGES_PER_SHEET;
    for (let start = 0; start < items.length; start += size)
      yield [`${index}/${start}`, JSON.stringify(items.slice(start, start + size))];
    const excerpt = { id, start: 0, total: items.length };
    blocks.push({ ...block, [field]: items.slice(0, perPage), excerpt });
  }
  yield [
    "head",
    JSON.stringify({ verdict: { outcome, reasons, classifierVersion, result }, blocks }),
  ];
}

/**
 * A run, ready to be told. A large one has stored blocks in place of its result, with only the first
 * page of each list, or the page that is asked for.
 */
export async function readReport(
  project: Project,
  run: SettledRun,
  base: string,
  { section, page }: { section?: string | undefined; page: number },
): Promise<Run> {
  if (run.row.state !== "judged" || isSmall(run.row)) return readView(project, run, base);
  const store = new Store(project, run);
  const head: Head = JSON.parse(await store.readOrMake("head", pageParts));
  const blocks = head.blocks.map(async (block, index) => {
    const list = listIn(block, index);
    if (!list || !block.excerpt || block.excerpt.id !== section || page === 1) return block;
    const start = startOf(page, list.perPage, block.excerpt.total);
    const offset = start % (list.perPage * PAGES_PER_SHEET);
    const sheet = JSON.parse(await store.readOrMake(`${index}/${start - offset}`, pageParts));
    const items = sheet.slice(offset, offset + list.perPage);
    return { ...block, [list.field]: items, excerpt: { ...block.excerpt, start } };
  });
  const stored = { [STORED_BLOCKS]: await Promise.all(blocks) };
  return { ...viewWithout(run.row, base), ...head.verdict, ...stored } as Run;
}

function* csvParts(verdict: Verdict, name: string): Parts {
  const sizes: number[] = [];
  let text = "";
  const part = (): [string, string] => [`${name}/${sizes.push(text.length) - 1}`, text];
  for (const piece of csvPieces(verdictTable(verdict))) {
    text += piece;
    if (text.length < CHUNK_BYTES / 2) continue;
    yield part();
    text = "";
  }
  if (text) yield part();
  yield [name, JSON.stringify(sizes)];
}

export async function readCsv(project: Project, run: SettledRun): Promise<string | Pieces> {
  if (run.row.state !== "judged" || isSmall(run.row))
    return verdictCsv(await readView(project, run, ""));
  const store = new Store(project, run);
  // The rows tell of a withdrawal, which may come after they were stored.
  const name = `csv/${run.row.standing}`;
  const make = (verdict: Verdict): Parts => csvParts(verdict, name);
  const sizes: number[] = JSON.parse(await store.readOrMake(name, make));
  return sizes.map((bytes, at) => ({ bytes, read: () => store.readOrMake(`${name}/${at}`, make) }));
}
