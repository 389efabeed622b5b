import { digestOf } from "../core/crypto/hash.ts";
import { importSigner, type Signer } from "../core/crypto/keys.ts";
import { ValidationError } from "../core/errors.ts";
import { validate } from "../core/json/validate.ts";
import { isDisclosure } from "../core/kinds/disclosures.ts";
import { type NoteKey, parseNoteKey } from "../core/log/note.ts";
import { isOriginOf } from "../core/log/origin.ts";
import { signStatement } from "../core/receipts/sign.ts";
import { signToken } from "../core/receipts/token.ts";
import type { Acknowledgement, Project } from "../schemas/api.ts";
import { ProjectName, RunId } from "../schemas/common.ts";
import { type Action, Provenance, type Receipt, type Submission } from "../schemas/receipts.ts";
import { ApiError } from "./errors.ts";
import { type CheckpointStore, LogWatch } from "./log-watch.ts";
import type { Outbox } from "./outbox.ts";
import { publishable } from "./secrets.ts";
import { Transport, type TransportOptions } from "./transport.ts";

export type ProvenanceInput = Partial<Provenance>;

export interface ClientOptions extends TransportOptions {
  project: string;
  /** A private key as PKCS #8, in PEM or base64, or a way to find the one for a log's origin. */
  key?: string | ((origin: string) => string | Promise<string>);
  /** Opens a private project with no key: a token, or the secret of a shared link. */
  token?: string;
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
    publishable(
      { createdAt: new Date().toISOString(), ...Object.fromEntries(given) },
      "the provenance",
    ),
    "provenance",
  );
}

/** Long enough for retries and for a clock that is behind. */
const TOKEN_MS = 15 * 60_000;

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
  #signer: Signer | undefined;
  #needsToken = false;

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

  async signer(): Promise<Signer> {
    const { key } = this.#options;
    if (key === undefined)
      throw new ValidationError(
        "This needs a signature, and the client was given no key.",
        "invalid_key",
      );
    // A private project gives its origin only to a caller who can already sign.
    const origin = async (): Promise<string> =>
      this.#options.logKey || !this.#needsToken ? (await this.logKey()).name : "";
    this.#signer ??= await importSigner(typeof key === "string" ? key : await key(await origin()));
    return this.#signer;
  }

  readonly watch = lazily(async (): Promise<LogWatch> => {
    const log = {
      text: (path: string) => this.text(`/log${path}`),
      json: <Answer>(path: string) => this.json<Answer>(`/log${path}`),
    };
    return new LogWatch(log, await this.logKey(), this.#options.checkpoints);
  });

  /** Reads a path under the project's place in the API. */
  text(path: string): Promise<string> {
    return this.withToken((token) =>
      this.transport.text(`/v1/projects/${this.project}${path}`, { token }),
    );
  }

  json<Answer>(path: string, body?: string): Promise<Answer> {
    return this.withToken((token) =>
      this.transport.json(`/v1/projects/${this.project}${path}`, { token, body }),
    );
  }

  /** Tries with no token first, since reading a public project needs no key. */
  async withToken<Answer>(call: (token?: string) => Promise<Answer>): Promise<Answer> {
    if (this.#options.token !== undefined) return call(this.#options.token);
    if (this.#needsToken) return call(await this.#freshToken());
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof ApiError && ["not_found", "token_required"].includes(error.code)))
        throw error;
      this.#needsToken = true;
      const token = await this.#freshToken().catch(() => undefined);
      this.#needsToken = token !== undefined;
      if (token === undefined) throw error;
      return call(token);
    }
  }

  async #freshToken(): Promise<string> {
    return signToken(this.project, new Date(Date.now() + TOKEN_MS), await this.signer());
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
      // Once its body is erased, only this tells it from a withdrawal.
      subject: action === "decide" && isDisclosure(body) ? "disclose" : undefined,
    };
    return { envelope: await signStatement(claim, await this.signer()), body };
  }

  async send(submission: Submission | string): Promise<Acknowledgement> {
    const body = typeof submission === "string" ? submission : JSON.stringify(submission);
    const watch = await this.watch();
    const seen = (await watch.remembered())?.size;
    try {
      return await this.json(seen ? `/receipts?seen=${seen}` : "/receipts", body);
    } catch (error) {
      // This throws, with both checkpoints as the evidence.
      if (error instanceof ApiError && error.code === "log_behind") await watch.latest();
      throw error;
    }
  }
}

export const checkedRun = (run: string): string => validate(RunId, run, "run");
