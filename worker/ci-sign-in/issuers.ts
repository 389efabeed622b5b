import { createLocalJWKSet } from "jose/jwks/local";
import { CatchproofError, messageOf } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { PROVIDERS, Provider } from "../../schemas/keyless.ts";

const FRESH_MS = 10 * 60_000;
/** While an issuer is down, its last keys are believed for this long. */
const STALE_MS = 24 * 3_600_000;
/** Tokens with made-up key ids must not turn the service into a source of requests. */
const PAUSE_MS = 30_000;
const TIMEOUT_MS = 5000;

type KeySet = ReturnType<typeof createLocalJWKSet>;

async function fetchJson(url: string) {
  const response = await fetch(url, {
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.status === 200) return response.json();
  await response.body?.cancel();
  throw new Error(`it answered ${response.status}`);
}

/** One CI provider's address, and the keys that it signs tokens with. */
export class Issuer {
  readonly provider: Provider;
  readonly url: string;
  #known: { keys: KeySet; ids: unknown[]; at: number } | undefined;
  #pausedUntil = 0;

  constructor(provider: Provider, url: string) {
    this.provider = provider;
    this.url = url;
  }

  async #fetch(): Promise<void> {
    const { jwks_uri: address } = await fetchJson(`${this.url}/.well-known/openid-configuration`);
    if (new URL(address).origin !== new URL(this.url).origin)
      throw new Error("its keys are on another host");
    const keys = createLocalJWKSet(await fetchJson(address));
    this.#known = { keys, ids: keys.jwks().keys.map(({ kid }) => kid), at: Date.now() };
  }

  /** Asks the issuer again when its keys are old, or when it may have begun to use a new one. */
  async keysFor(keyId: string | undefined): Promise<KeySet> {
    const age = (): number => Date.now() - (this.#known?.at ?? 0);
    const isKnown = (): boolean => this.#known?.ids.includes(keyId) === true;
    let failure = "it did not answer";
    if (age() > STALE_MS || ((age() > FRESH_MS || !isKnown()) && Date.now() >= this.#pausedUntil)) {
      await this.#fetch().catch((error) => {
        failure = messageOf(error);
      });
      if (age() > FRESH_MS || !isKnown()) this.#pausedUntil = Date.now() + PAUSE_MS;
    }
    if (this.#known && age() <= STALE_MS) return this.#known.keys;
    throw new CatchproofError(
      "issuer_unavailable",
      `The keys of ${this.url} could not be fetched: ${failure}.`,
    );
  }
}

/** The only places that the service ever asks for keys. */
export class Issuers {
  readonly #listed: Issuer[];

  /** `setting` is `off`, or a list such as `github,gitlab=https://git.example.com`. */
  constructor(setting?: string) {
    const items = setting === "off" ? [] : (setting || Provider.options.join()).split(",");
    this.#listed = items.map((item) => {
      const [name, given] = item.trim().split(/=(.*)/);
      const provider = Provider.safeParse(name).data;
      const url = provider && (given?.replace(/\/+$/, "") ?? PROVIDERS[provider].issuer);
      if (provider && url && /^https:\/\/|^http:\/\/127\.0\.0\.1:\d+(?:\/|$)/.test(url))
        return new Issuer(provider, url);
      throw new CatchproofError(
        "not_configured",
        `CATCHPROOF_ISSUERS has ${quote(item)}. Write github, gitlab, or either with =https://ADDRESS.`,
      );
    });
  }

  named(url: unknown): Issuer {
    const issuer = this.#listed.find((listed) => listed.url === url);
    if (issuer) return issuer;
    throw new CatchproofError(
      "unknown_issuer",
      `This deployment does not list the issuer ${quote(String(url))}. Its operator can add it to CATCHPROOF_ISSUERS.`,
    );
  }
}
