import { sha256 } from "../core/crypto/hash.ts";
import { importSigner, type Signer } from "../core/crypto/keys.ts";
import { CatchproofError } from "../core/errors.ts";
import { type Database, query } from "./store/database.ts";
import { selectProject } from "./store/projects.ts";
import type { ProjectRow } from "./store/schema.ts";

/** Bindings and secrets. There are no defaults: a deployment without its secrets serves nothing. */
export interface Environment {
  DB?: Database;
  /** The Ed25519 key that signs checkpoints and verdicts, as PKCS #8. */
  CATCHPROOF_SIGNING_KEY?: string;
  /** While that key is being replaced, the one before it. */
  CATCHPROOF_PREVIOUS_SIGNING_KEY?: string;
  /** Lets its holder create projects. */
  CATCHPROOF_ADMIN_TOKEN?: string;
  /** The address to put in links, if it is not the one that requests arrive at. */
  CATCHPROOF_PUBLIC_URL?: string;
}

export interface Project extends ProjectRow {
  database: Database;
  deployment: Deployment;
}

/** Spares most requests a round trip. Triggers, not this copy, guard the writes. */
const PROJECT_CACHE_MS = 10_000;
const PROJECT_CACHE_SIZE = 1000;

const notConfigured = (detail: string): CatchproofError =>
  new CatchproofError("not_configured", detail);

async function logSigner(name: string, secret: string): Promise<Signer> {
  const signer = await importSigner(secret).catch(() => null);
  if (signer?.publicKey.algorithm === "ed25519") return signer;
  throw notConfigured(`${name} is not an Ed25519 private key. Make one with "catchproof secrets".`);
}

export class Deployment {
  readonly database: Database;
  readonly signer: Signer;
  readonly previousSigner: Signer | undefined;
  readonly publicUrl: string | undefined;
  readonly #adminToken: string;
  readonly #projects = new Map<string, { project: Project; until: number }>();

  private constructor(environment: Environment, signer: Signer, previousSigner?: Signer) {
    this.database = environment.DB as Database;
    this.#adminToken = environment.CATCHPROOF_ADMIN_TOKEN?.trim() as string;
    this.publicUrl = environment.CATCHPROOF_PUBLIC_URL?.replace(/\/+$/, "") || undefined;
    this.signer = signer;
    this.previousSigner = previousSigner;
  }

  static async from(environment: Environment): Promise<Deployment> {
    const {
      DB,
      CATCHPROOF_SIGNING_KEY: key,
      CATCHPROOF_PREVIOUS_SIGNING_KEY: previous,
    } = environment;
    const token = environment.CATCHPROOF_ADMIN_TOKEN?.trim();
    if (!DB || !key || !token) {
      const missing = [
        !DB && "the D1 binding DB",
        !key && "the secret CATCHPROOF_SIGNING_KEY",
        !token && "the secret CATCHPROOF_ADMIN_TOKEN",
      ].filter(Boolean);
      throw notConfigured(`This deployment lacks ${missing.join(" and ")}. See docs/deploy.md.`);
    }
    return new Deployment(
      environment,
      await logSigner("CATCHPROOF_SIGNING_KEY", key),
      previous ? await logSigner("CATCHPROOF_PREVIOUS_SIGNING_KEY", previous) : undefined,
    );
  }

  async isAdmin(token: string): Promise<boolean> {
    // Comparing digests tells a timing attack nothing about the token.
    const [given, wanted] = await Promise.all([sha256(token), sha256(this.#adminToken)]);
    return (
      given.reduce((differs, byte, index) => differs | (byte ^ (wanted[index] as number)), 0) === 0
    );
  }

  async findProject(name: string, { fresh = false } = {}): Promise<Project | undefined> {
    const cached = this.#projects.get(name);
    if (cached && !fresh && cached.until > Date.now()) return cached.project;
    const [row] = await query(this.database, selectProject({ name }));
    if (!row) return undefined;
    if (this.#projects.size >= PROJECT_CACHE_SIZE) this.#projects.clear();
    const project = { ...row, database: this.database, deployment: this };
    this.#projects.set(name, { project, until: Date.now() + PROJECT_CACHE_MS });
    return project;
  }
}
