import { BODIES, type Body } from "../../schemas/receipts.ts";
import { digestOf } from "../crypto/hash.ts";
import { refuse } from "../errors.ts";
import { validate } from "../json/validate.ts";
import { KINDS } from "../kinds/index.ts";
import type { Kind, Precedent } from "../kinds/kind.ts";
import { checkSealer, type KeyHolder } from "../receipts/receipts.ts";
import { OpenBrief } from "../runs/brief.ts";
import { admitDecision, isWithdrawal } from "../runs/decisions.ts";
import { checkerName, type Judged, judge } from "../runs/judge.ts";
import type { ReadEntry, Signers } from "./keyring.ts";

export type Openings = readonly { run: string; opening: unknown }[];

type AnyPrecedent = Precedent<unknown, unknown, unknown, { type: string }>;

/** A run's actions must come in this order. Decisions may stand anywhere after the seal. */
const STAGES = ["seal", "evidence", "close", "reveal", "verdict", "erase"];

/** Throws unless `next` may follow `last` in one run. */
export function checkSequence(run: string, last: string | undefined, next: string): void {
  if (last === undefined && next !== "seal")
    refuse(`In ${run}, "${next}" is logged before the seal.`);
  if (last === undefined || next === "decide" || (last === "evidence" && next === "evidence"))
    return;
  if (STAGES.indexOf(next) <= STAGES.indexOf(last) || (next === "erase" && last !== "verdict"))
    refuse(`In ${run}, "${next}" is logged after "${last}".`);
}

/** One run's entries in a bundle, whose signatures, bodies and places have been checked. */
export class LoggedRun {
  readonly id: string;
  readonly entries: ReadEntry[];
  readonly sealEntry: ReadEntry;
  readonly seal: Body<"seal">;
  readonly verdictEntry: ReadEntry;
  readonly verdict: Body<"verdict">;
  readonly kind: Kind;
  #opening: unknown;
  #judged: Judged | undefined;

  constructor(id: string, all: readonly ReadEntry[]) {
    this.id = id;
    this.entries = all.filter(({ receipt }) => receipt.run === id);
    const only = (action: string): ReadEntry => {
      const [entry, ...more] = this.#withAction(action);
      if (entry && more.length === 0) return entry;
      refuse(`The bundle holds ${entry ? "more than one" : "no"} ${action} of ${id}.`);
    };
    this.sealEntry = only("seal");
    this.verdictEntry = only("verdict");
    this.seal = validate(BODIES.seal, this.sealEntry.body, "seal");
    this.verdict = validate(BODIES.verdict, this.verdictEntry.body, "verdict");
    this.kind = KINDS[this.seal.kind];
  }

  #withAction(action: string): ReadEntry[] {
    return this.entries.filter(({ receipt }) => receipt.action === action);
  }

  get submitters(): string[] {
    return [...new Set(this.#withAction("evidence").map(({ receipt }) => receipt.keyId))];
  }

  get withdrawn(): boolean {
    return this.#withAction("decide").some(({ body }) => isWithdrawal(body));
  }

  checkReceipts(): void {
    const present = new Set(
      this.entries
        .filter(({ receipt }) => !["verdict", "decide"].includes(receipt.action))
        .map(({ receipt }) => receipt.digest),
    );
    for (const digest of this.verdict.receipts) {
      if (!present.delete(digest))
        refuse(`The verdict of ${this.id} lists the receipt ${digest}, which is not here.`);
    }
    const [extra] = present;
    if (extra) refuse(`The verdict of ${this.id} leaves out the receipt ${extra}.`);
  }

  checkOrder(signers: Signers): void {
    const sealer = this.sealEntry.receipt.keyId;
    let last: string | undefined;
    for (const entry of this.entries) {
      const { action } = entry.receipt;
      checkSequence(this.id, last, action);
      if (action !== "decide") last = action;
      const signer = signers.get(entry.receipt.keyId) as KeyHolder;
      if (action === "close" || action === "reveal") checkSealer(signer, sealer, this.id);
    }
    if (this.#withAction("close").length > 0) return;
    // Otherwise an operator could judge a run before the evidence that it dislikes arrives.
    const brief = new OpenBrief(this.kind, this.seal.brief);
    const answered = new Set(
      this.#withAction("evidence").flatMap(({ body }) => brief.admit(body).positions),
    );
    if (answered.size < brief.brief.ids.length)
      refuse(`${this.id} was judged with ids unanswered, and its sealer never closed it.`);
  }

  async checkPlan(openings: Openings): Promise<void> {
    const given = [
      ...this.#withAction("reveal").map(({ body }) => body),
      ...openings.filter(({ run }) => run === this.id).map(({ opening }) => opening),
    ];
    if (given.length !== 1) refuse(`The bundle must hold the plan of ${this.id} once.`);
    this.#opening = given[0];
    if ((await digestOf(this.#opening)) !== this.seal.commitment)
      refuse(`The plan of ${this.id} is not the one that was sealed.`);
  }

  /** Runs the classifier, and holds its answer against the signed verdict. */
  async recompute(): Promise<Judged> {
    if (this.#judged) return this.#judged;
    const { seal, verdict, kind, id } = this;
    const parts = this.#withAction("evidence").map(({ body }) => body);
    const inputs = { seal, opening: () => this.#opening, parts };
    const judged = await judge(kind, inputs, verdict.classifierVersion);
    const { outcome, reasons, result } = judged;
    const names = { run: id, kind: seal.kind, checker: seal.checker };
    const due = { ...verdict, ...names, outcome, reasons, result };
    const signed = this.verdictEntry.receipt;
    if ((await digestOf(due)) !== signed.bodyDigest || signed.outcome !== outcome) {
      const how =
        outcome === signed.outcome
          ? "its figures or reasons differ"
          : `it says ${signed.outcome}, and the evidence gives ${outcome}`;
      refuse(`The signed verdict of ${id} does not follow from its evidence: ${how}.`);
    }
    this.#judged = judged;
    return judged;
  }

  /** Checks one of the kind's own decisions about this run. */
  async precedentOf({ index, receipt, body }: ReadEntry): Promise<AnyPrecedent> {
    const { inputs, ...judgement } = await this.recompute();
    if (!inputs || index < this.verdictEntry.index)
      refuse(`Entry ${index} decides on ${this.id} without a usable verdict.`);
    const earlier = this.#withAction("decide").filter((entry) => entry.index < index);
    if (earlier.some((entry) => isWithdrawal(entry.body)))
      refuse(`Entry ${index} decides on ${this.id} after its withdrawal.`);
    const checker = checkerName(this.seal.checker);
    const about = { run: this.id, checker, ...inputs, ...judgement };
    const admitted = await admitDecision(this.kind, body, receipt.keyId, about, this.submitters);
    return { ...admitted, key: receipt.keyId, at: receipt.provenance?.createdAt as string, about };
  }
}
