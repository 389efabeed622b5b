import { digestOf } from "../core/crypto/hash.ts";
import { importSigner, type Signer } from "../core/crypto/keys.ts";
import { ValidationError } from "../core/errors.ts";
import { type NoteKey, parseNoteKey } from "../core/log/note.ts";
import { isOriginOf } from "../core/origin.ts";
import { signStatement } from "../core/receipts.ts";
import { validate } from "../core/validate.ts";
import type { Acknowledgement, Project } from "../schemas/api.ts";
import { ProjectName, RunId } from "../schemas/common.ts";
import { type Action, Provenance, type Receipt, type Submission } from "../schemas/receipts.ts";
import { type CheckpointStore, LogWatch } from "./log-watch.ts";
import type { Outbox } from "./outbox.ts";
import { Transport, type TransportOptions } from "./transport.ts";

export type ProvenanceInput = Partial<Provenance>;

export interface ClientOptions extends TransportOptions {
  project: string;
  /** A private key as PKCS #8, in PEM or base64, or a way to find the one for a log's origin. */
  key?: string | ((origin: string) => string | Promise<string>);
  /** Pins the log. Without it, proofs are checked against the key that the service names. */
  logKey?: string;
  /** Goes into every receipt, under what a call adds. */
  provenance?: ProvenanceInput;
  /** Default: in memory, for the life of the client. */
  checkpoints?: CheckpointStore;
  /** Keeps signed evidence until the service has acknowledged it. */
  outbox?: Outbox;
}

export function provenanceOf(...layers: (ProvenanceInput | undefined)[]): Provenance {
  const given = layers
    .flatMap((layer) => Object.entries(layer ?? {}))
    .filter(([, value]) => value !== undefined);
  return validate(
    Provenance,
    { createdAt: new Date().toISOString(), ...Object.fromEntries(given) },
    "provenance",
  );
}

/** Makes a value once. A failure is not kept, so the next call tries again. */
function lazily<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= make().catch((error) => {
      made = undefined;
      throw error;
    });
    return made;
  };
}

/** One project on one service: what every part of the client stands on. */
export class Session {
  readonly transport: Transport;
  readonly project: string;
  readonly outbox: Outbox | undefined;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.transport = new Transport(options);
    this.project = validate(ProjectName, options.project, "project");
    this.outbox = options.outbox;
    this.#options = options;
  }

  readonly logKey = lazily(async (): Promise<NoteKey> => {
    const key = await parseNoteKey(this.#options.logKey ?? (await this.json<Project>("")).logKey);
    if (isOriginOf(key.name, this.project)) return key;
    throw new ValidationError(
      `The log key is for ${key.name}, which is not the project ${this.project}.`,
      "wrong_origin",
    );
  });

  readonly signer = lazily(async (): Promise<Signer> => {
    const { key } = this.#options;
    if (key === undefined)
      throw new ValidationError(
        "This needs a signature, and the client was given no key.",
        "invalid_key",
      );
    return importSigner(typeof key === "string" ? key : await key((await this.logKey()).name));
  });

  readonly watch = lazily(async (): Promise<LogWatch> => {
    const log = {
      text: (path: string) => this.text(`/log${path}`),
      json: <Answer>(path: string) => this.json<Answer>(`/log${path}`),
    };
    return new LogWatch(log, await this.logKey(), this.#options.checkpoints);
  });

  /** Reads a path under the project's place in the API. */
  text(path: string): Promise<string> {
    return this.transport.text(`/v1/projects/${this.project}${path}`);
  }

  json<Answer>(path: string): Promise<Answer> {
    return this.transport.json(`/v1/projects/${this.project}${path}`);
  }

  async sign(
    action: Action,
    body: unknown,
    about: { run?: string; provenance?: ProvenanceInput } = {},
  ): Promise<Receipt> {
    const claim = {
      origin: (await this.logKey()).name,
      action,
      run: about.run === undefined ? undefined : checkedRun(about.run),
      provenance: provenanceOf(this.#options.provenance, about.provenance),
      bodyDigest: await digestOf(body),
    };
    return { envelope: await signStatement(claim, await this.signer()), body };
  }

  send(submission: Submission | string): Promise<Acknowledgement> {
    const body = typeof submission === "string" ? submission : JSON.stringify(submission);
    return this.transport.json(`/v1/projects/${this.project}/receipts`, { body });
  }
}

export const checkedRun = (run: string): string => validate(RunId, run, "run");
