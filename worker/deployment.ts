import { sha256 } from "../core/crypto/hash.ts";
import { importSigner, type Signer } from "../core/crypto/keys.ts";
import { CatchproofError } from "../core/errors.ts";
import { Issuers } from "./ci-sign-in/issuers.ts";
import { type RateLimiter, RateLimits } from "./rate-limits.ts";
import { type Database, query } from "./store/database.ts";
import { selectProject } from "./store/projects.ts";
import type { ProjectRow } from "./store/schema.ts";

/** Settings that are plain variables on every runtime. */
export interface Settings {
  /** The address to put in links, if it is not the one that requests arrive at. */
  CATCHPROOF_PUBLIC_URL?: string;
  /** `requests` logs every request. Failures are always logged. */
  CATCHPROOF_LOG?: string;
  /** `off`, or other figures for the limits that are counted in this process: `key=5000`. */
  CATCHPROOF_RATE_LIMITS?: string;
  /** Behind a proxy: the header in which it gives the caller's address. */
  CATCHPROOF_ADDRESS_HEADER?: string;
  /** The CI providers whose jobs may sign in: `off`, or a list like `github,gitlab=https://HOST`. */
  CATCHPROOF_ISSUERS?: string;
}

/** Bindings and secrets. There are no defaults: a deployment without its secrets serves nothing. */
export interface Environment extends Settings {
  DB?: Database;
  /** Further databases: DB_2, DB_3 and so on. Each project lives in one. */
  [more: `DB_${number}`]: Database | undefined;
  /** The Ed25519 key that signs checkpoints and verdicts, as PKCS #8. */
  CATCHPROOF_SIGNING_KEY?: string;
  /** While that key is being replaced, the one before it. */
  CATCHPROOF_PREVIOUS_SIGNING_KEY?: string;
  /** Lets its holder create and import projects. */
  CATCHPROOF_ADMIN_TOKEN?: string;
  /** The bindings that take new projects, such as `DB_2,DB_3`. Default: all. */
  CATCHPROOF_NEW_PROJECTS_IN?: string;
  /** Static assets, for a worker that does not carry the script of /verify. */
  ASSETS?: { fetch(url: string): Promise<Response> };
  ADDRESS_LIMIT?: RateLimiter;
  COSTLY_LIMIT?: RateLimiter;
  KEY_LIMIT?: RateLimiter;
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

function databasesNamed(environment: Environment, names: string[]): Database[] {
  return names.map((name) => {
    const database = environment[name.trim() as "DB"];
    if (typeof database?.batch === "function") return database;
    throw notConfigured(`${name} is not a database binding.`);
  });
}

async function readAsset({ ASSETS }: Environment, name: string): Promise<string> {
  const response = await ASSETS?.fetch(`https://assets.invalid/${name}`);
  if (response?.ok) return response.text();
  throw notConfigured(`This deployment lacks the asset ${name}. See [assets] in wrangler.toml.`);
}

export class Deployment {
  readonly databases: readonly Database[];
  readonly signer: Signer;
  readonly previousSigner: Signer | undefined;
  readonly publicUrl: string | undefined;
  readonly addressHeader: string | undefined;
  readonly rateLimits: RateLimits;
  /** The script of the /verify page. */
  readonly verifierScript: () => Promise<string>;
  readonly issuers: Issuers;
  readonly #forNewProjects: readonly Database[];
  readonly #adminToken: string;
  readonly #projects = new Map<string, { project: Project; until: number }>();

  private constructor(
    environment: Environment,
    script: string | undefined,
    signer: Signer,
    previousSigner?: Signer,
  ) {
    const names = [
      "DB",
      ...Object.keys(environment)
        .filter((name) => /^DB_\d+$/.test(name))
        .sort(),
    ];
    const { ADDRESS_LIMIT: address, COSTLY_LIMIT: costly, KEY_LIMIT: key } = environment;
    this.databases = databasesNamed(environment, names);
    this.#forNewProjects = databasesNamed(
      environment,
      environment.CATCHPROOF_NEW_PROJECTS_IN?.split(",") ?? names,
    );
    this.#adminToken = environment.CATCHPROOF_ADMIN_TOKEN?.trim() as string;
    this.publicUrl = environment.CATCHPROOF_PUBLIC_URL?.replace(/\/+$/, "") || undefined;
    this.addressHeader = environment.CATCHPROOF_ADDRESS_HEADER;
    this.rateLimits = new RateLimits(environment.CATCHPROOF_RATE_LIMITS, { address, costly, key });
    this.verifierScript = async () => script ?? readAsset(environment, "verifier.js");
    this.issuers = new Issuers(environment.CATCHPROOF_ISSUERS);
    this.signer = signer;
    this.previousSigner = previousSigner;
  }

  static async from(environment: Environment, verifierScript?: string): Promise<Deployment> {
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
      throw notConfigured(
        `This deployment lacks ${missing.join(" and ")}. See docs/guides/deploy.md.`,
      );
    }
    return new Deployment(
      environment,
      verifierScript,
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

  /** Asks every database, so that adding one moves nothing. It finds a half-imported project too. */
  async locate(name: string): Promise<Project | undefined> {
    const found = await Promise.all(
      this.databases.map(async (database) =>
        (await query(database, selectProject({ name }))).map((row) => ({
          ...row,
          database,
          deployment: this,
        })),
      ),
    );
    return found.flat()[0];
  }

  /** Where a new project goes. It follows from the name, so two creations of one name meet. */
  async databaseFor(name: string): Promise<Database> {
    const draw = new DataView((await sha256(name)).buffer).getUint32(0);
    return (
      (await this.locate(name))?.database ??
      (this.#forNewProjects[draw % this.#forNewProjects.length] as Database)
    );
  }

  async findProject(name: string, { fresh = false } = {}): Promise<Project | undefined> {
    const cached = this.#projects.get(name);
    if (cached && !fresh && cached.until > Date.now()) return cached.project;
    const project = await this.locate(name);
    this.#projects.delete(name);
    if (!project || project.state === "importing") return undefined;
    if (this.#projects.size >= PROJECT_CACHE_SIZE) this.#projects.clear();
    this.#projects.set(name, { project, until: Date.now() + PROJECT_CACHE_MS });
    return project;
  }
}
