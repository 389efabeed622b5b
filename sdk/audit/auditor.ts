import { fromUtf8 } from "../../core/crypto/bytes.ts";
import { refuse } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { disclosures, isDisclosure } from "../../core/kinds/disclosures.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { isPartial, isWithdrawal } from "../../core/runs/decisions.ts";
import { checkerName, type Judged } from "../../core/runs/judge.ts";
import { standingFrom } from "../../core/runs/standing.ts";
import type { ReadEntry, Signers } from "../../core/verify/keyring.ts";
import type { ReplayedRun } from "../../core/verify/replay.ts";
import { LoggedRun } from "../../core/verify/run.ts";
import { precedents } from "../../core/verify/run-checks.ts";
import type { KindName, Outcome, Standing } from "../../schemas/common.ts";
import { BODIES, type Body } from "../../schemas/receipts.ts";
import type { Bodies } from "./bodies.ts";

export interface AuditedRun {
  run: string;
  kind: KindName | null;
  checker: string | null;
  /** The time that its sealer stated. */
  sealedAt: string;
  /** `abandoned` was never closed, or never revealed. `erased` keeps its signed outcome. `unproven` has a fault. */
  state: "verified" | "abandoned" | "erased" | "unproven";
  outcome: Outcome | null;
  /** Count by this: `outcome` is what was signed, and never changes. */
  standing: Standing;
  withdrawn: boolean;
}

/** One of a kind's own decisions, which later plans may rest on. */
interface Decided {
  decision: ReadEntry;
  seal: Body<"seal">;
  /** The run that it is about, and its topic. Both are unknown once that run is erased. */
  about?: LoggedRun;
  topic?: string;
  /** Where that run was withdrawn or erased. */
  lostAt: number | undefined;
}

const subjectOf = ({ receipt }: ReadEntry): unknown =>
  JSON.parse(fromUtf8(receipt.payload) as string).subject[0].name;

/** A disclosure is logged as a decision, but settles nothing. */
const isDecision = (entry: ReadEntry): boolean =>
  entry.receipt.action === "decide" &&
  !(entry.body ? isDisclosure(entry.body) : subjectOf(entry) === "disclose");

const endsStanding = (entry: ReadEntry): boolean =>
  entry.receipt.action === "erase" || (isDecision(entry) && isWithdrawal(entry.body));

/** Checks the runs of a replayed log, which must come in the order of their seals. */
export class Auditor {
  readonly #bodies: Bodies;
  readonly #signers: Signers;
  readonly #moved: boolean;
  /** By the checker's name. */
  readonly #decided = new Map<string, Decided[]>();

  constructor(bodies: Bodies, signers: Signers, moved: boolean) {
    this.#moved = moved;
    this.#bodies = bodies;
    this.#signers = signers;
  }

  async audit(logged: ReplayedRun): Promise<AuditedRun> {
    const { run, stage, entries } = logged;
    const decisions = entries.filter(isDecision);
    const erased = stage === "erase";
    if (!erased && decisions.some(({ body }) => body === undefined))
      refuse("The service withholds a decision about it.");
    const proven = stage === "verdict" ? await this.#recompute(logged) : undefined;
    const seal = proven?.run.seal ?? validate(BODIES.seal, await this.#bodies.seal(logged), "seal");
    const kind = KINDS[seal.kind];

    // An erased decision has no body, but most kinds have no other decision than withdrawal.
    const withdrawals = decisions.filter(
      ({ body }) => isWithdrawal(body) || !(body || kind.decisions),
    );
    const lostAt = entries.find(endsStanding)?.index;
    const name = checkerName(seal.checker);
    for (const decision of decisions.filter((entry) => !withdrawals.includes(entry))) {
      const { topic } = (await proven?.run.precedentOf(decision)) ?? {};
      if (!this.#decided.has(name)) this.#decided.set(name, []);
      this.#decided.get(name)?.push({ decision, seal, about: proven?.run, topic, lostAt });
    }

    const outcome = entries.find(({ receipt }) => receipt.outcome)?.receipt.outcome ?? null;
    const withdrawn = withdrawals.length > 0;
    const cited = proven?.cited ?? [];
    const isWhole = proven && cited.every(({ about }) => about);
    return {
      run,
      kind: seal.kind,
      checker: seal.checker,
      sealedAt: entries[0].receipt.provenance?.createdAt as string,
      state: isWhole ? "verified" : outcome ? "erased" : "abandoned",
      outcome,
      standing: standingFrom({
        outcome,
        withdrawn,
        erased,
        lostBaseline: cited.some((decided) => decided.lostAt !== undefined) || !!proven?.isRevived,
        partial: isPartial(kind, proven?.judged.result ?? null),
        moved: this.#moved,
      }),
      withdrawn,
    };
  }

  async #recompute(logged: ReplayedRun) {
    const { entries, openings } = await this.#bodies.all(logged);
    const run = new LoggedRun(logged.run, entries);
    run.checkReceipts();
    run.checkOrder(this.#signers);
    await run.checkPlan(openings);
    const judged = await run.recompute();
    await disclosures(run, judged);
    const earlier = (this.#decided.get(checkerName(run.seal.checker)) ?? []).filter(
      ({ decision, seal }) => seal.kind === run.seal.kind && decision.index < run.sealEntry.index,
    );
    const cited = run.verdict.precedents.map(
      (digest) =>
        earlier.find(({ decision }) => decision.receipt.digest === digest) ??
        refuse(`It rests on ${digest}, which is no earlier decision about its checker.`),
    );
    if (cited.every(({ about }) => about)) await checkPrecedents(run, judged, cited, earlier);
    return { run, judged, cited, isRevived: mayBeRevived(run, cited, earlier) };
  }
}

/**
 * When a baseline was erased, the first release went back to the one before. An erased decision
 * no longer says what it was, so any that came after the cited baseline may have replaced it.
 */
function mayBeRevived(run: LoggedRun, cited: Decided[], earlier: Decided[]): boolean {
  const topic = run.kind.decisions?.baselineTopic(checkerName(run.seal.checker));
  const since = cited.find((decided) => decided.topic === topic)?.decision.index ?? Infinity;
  return (
    run.verdict.classifierVersion === 1 &&
    earlier.some(
      ({ about, decision, lostAt = Infinity }) =>
        !about && decision.index > since && lostAt < run.sealEntry.index,
    )
  );
}

/** A bundle shows that its decisions were made. Only the whole log shows that they were the last. */
async function checkPrecedents(
  run: LoggedRun,
  judged: Judged,
  cited: Decided[],
  earlier: Decided[],
): Promise<void> {
  const family = { run, all: [run], cited: cited as Required<Decided>[] };
  const [, citedAt] = await precedents(family, judged);
  const name = checkerName(run.seal.checker);
  const topics = judged.inputs && (await run.kind.decisions?.topicsOf(judged.inputs.plan, name));
  for (const topic of topics || []) {
    const lastOf = (test: (decided: Decided) => boolean): number =>
      earlier.filter(test).reduce((last, { decision }) => Math.max(last, decision.index), -1);
    const last = lastOf((decided) => decided.topic === topic);
    // When the last decision's run is withdrawn or erased, the topic is undecided again.
    const lost = lastOf(
      ({ lostAt = Infinity, topic: its = topic }) => its === topic && lostAt < run.sealEntry.index,
    );
    if (last > (citedAt?.get(topic) ?? lost))
      refuse(`Its plan passes over the decision at entry ${last}.`);
  }
}
