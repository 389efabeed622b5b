import { CatchproofError, ValidationError } from "../core/errors.ts";
import { PROTOCOLS } from "../core/kinds/protocols.ts";
import { formatNoteKey } from "../core/log/note.ts";
import { OpenBrief } from "../core/runs/brief.ts";
import { checkRunBytes } from "../core/runs/parts.ts";
import { utf8Length } from "../core/text/utf8-length.ts";
import type { Run } from "../schemas/api.ts";
import type { Body, Opening } from "../schemas/receipts.ts";
import type { Unsent } from "../schemas/unsent.ts";
import { ApiError } from "./errors.ts";
import {
  advised,
  forget,
  isFinal,
  isOutage,
  keep,
  nameOf,
  type Outbox,
  parseUnsent,
} from "./outbox.ts";
import { publishable } from "./secrets.ts";
import { checkedRun, type ProvenanceInput, type Session } from "./session.ts";

export interface SubmitOptions {
  provenance?: ProvenanceInput;
  onProgress?: (sentParts: number, parts: number) => void;
  /** Ends the run as it stands if this evidence leaves it open. */
  close?: boolean;
  /** Logged with that close. */
  reason?: string;
  /** A withheld plan, to reveal if the run is closed by the end. */
  opening?: Opening;
}

export type Delivery = { name: string; run: Run } | { name: string; error: Error };

export interface SubmitApi {
  /** Sends evidence, in parts if it is large. The last answer closes the run and gives its verdict. */
  submit<Result = unknown>(
    run: string,
    evidence: unknown,
    options?: SubmitOptions,
  ): Promise<Run<Result>>;
  /** Sends what the outbox holds for this project. Whatever fails stays there. */
  sendKept(): Promise<Delivery[]>;
  /** Sends one thing that an outbox held, wherever it has been since. */
  resume(unsent: Unsent): Promise<Run>;
}

/** What sending needs of the rest of the client. */
export interface RunSteps {
  sealOf(run: string): Promise<Body<"seal">>;
  proven(run: string, view: Run | undefined): Promise<Run>;
  close(run: string, options: { opening?: Opening; reason?: string }): Promise<Run>;
}

/** With no seal to name the kind, the evidence's shape does. */
export function partsOf(given: unknown, seal?: Body<"seal">): unknown[] {
  const evidence = publishable(given, "the evidence");
  if (seal) {
    // The whole is checked first, so that a fault in a late part stores no early one.
    const open = new OpenBrief(PROTOCOLS[seal.kind], seal.brief);
    return PROTOCOLS[seal.kind].split(open.admit(evidence).evidence);
  }
  for (const protocol of Object.values(PROTOCOLS)) {
    const parsed = protocol.evidence.safeParse(evidence);
    if (parsed.success) return protocol.split(parsed.data);
  }
  return [evidence];
}

/** Signs the parts, unless even the log's name is out of reach. */
export async function prepare(
  session: Session,
  run: string,
  bodies: unknown[],
  { provenance, close, reason, opening }: SubmitOptions,
): Promise<Unsent> {
  const logKey = await session.logKey().then(formatNoteKey, (error) => {
    if (!isOutage(error)) throw error;
    return undefined;
  });
  const parts: Unsent["parts"] = [];
  for (const body of bodies)
    parts.push(logKey ? await session.sign("evidence", body, { run, provenance }) : { body });
  return {
    format: "catchproof.unsent/v1",
    url: session.transport.url,
    project: session.project,
    logKey,
    run: checkedRun(run),
    provenance: { createdAt: new Date().toISOString(), ...provenance },
    parts,
    close,
    reason,
    opening,
  };
}

class Sender {
  readonly #session: Session;
  readonly #steps: RunSteps;

  constructor(session: Session, steps: RunSteps) {
    this.#session = session;
    this.#steps = steps;
  }

  async submit(run: string, evidence: unknown, options: SubmitOptions = {}): Promise<Run> {
    const { outbox } = this.#session;
    let outage: unknown;
    const seal = await this.#steps.sealOf(run).catch((error) => {
      if (!outbox || !isOutage(error)) throw error;
      outage = error;
      return undefined;
    });
    const bodies = partsOf(evidence, seal);
    if (bodies.length === 0) throw new ValidationError("The evidence is empty.");
    const sizes = bodies.map((body) => utf8Length(JSON.stringify(body) ?? ""));
    checkRunBytes(
      sizes.reduce((sum, size) => sum + size),
      "The evidence",
    );
    const unsent = await prepare(this.#session, run, bodies, options);
    if (!outbox) return this.#deliver(unsent, options.onProgress);

    // Kept first, so that a kill during the retries loses nothing.
    const name = await nameOf(unsent);
    const advice = await keep(outbox, name, unsent);
    if (outage) throw advised(outage, advice);
    try {
      const view = await this.#deliver(unsent, options.onProgress);
      await forget(outbox, name);
      return view;
    } catch (error) {
      if (!isFinal(error)) throw advised(error, advice);
      await forget(outbox, name);
      throw error;
    }
  }

  async resume(unsent: Unsent): Promise<Run> {
    // It may have been kept before it could be checked against its run.
    const { kind, brief } = await this.#steps.sealOf(unsent.run);
    const open = new OpenBrief(PROTOCOLS[kind], brief);
    for (const { body } of unsent.parts) open.admit(body);
    return this.#deliver(unsent);
  }

  async sendKept(): Promise<Delivery[]> {
    const { outbox, project } = this.#session;
    const deliveries: Delivery[] = [];
    for await (const [name, text] of outbox?.entries() ?? []) {
      try {
        const unsent = parseUnsent(text, name);
        if (unsent.project !== project) continue;
        deliveries.push({ name, run: await this.resume(unsent) });
        await forget(outbox as Outbox, name);
      } catch (error) {
        if (!(error instanceof CatchproofError)) throw error;
        deliveries.push({ name, error });
      }
    }
    return deliveries;
  }

  async #deliver(unsent: Unsent, onProgress?: SubmitOptions["onProgress"]): Promise<Run> {
    const { run, parts, provenance, close, reason, opening } = unsent;
    const session = this.#session;
    let answer: Run | undefined;
    try {
      for (const [index, { body, envelope }] of parts.entries()) {
        onProgress?.(index, parts.length);
        const receipt = envelope
          ? { envelope, body }
          : await session.sign("evidence", body, { run, provenance });
        answer = (await session.send(receipt)).run;
      }
    } catch (error) {
      // Too late for the evidence, but this may be the only copy of the plan.
      if (opening && error instanceof ApiError && error.code === "run_closed")
        await this.#steps.close(run, { opening });
      throw error;
    }
    const view = await this.#steps.proven(run, answer);
    const unfinished = view.state === "open" ? close : view.state === "closed" && opening;
    return unfinished ? this.#steps.close(run, { opening, reason }) : view;
  }
}

export function submitApi(session: Session, steps: RunSteps): SubmitApi {
  const sender = new Sender(session, steps);
  return {
    submit: (run, evidence, options) =>
      sender.submit(run, evidence, options) as Promise<Run<never>>,
    sendKept: () => sender.sendKept(),
    resume: (unsent) => sender.resume(unsent),
  };
}
