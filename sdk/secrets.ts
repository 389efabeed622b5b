import { toBase64, utf8 } from "../core/crypto/bytes.ts";
import { ValidationError } from "../core/errors.ts";
import { fnv1a } from "../core/kinds/campaign/fnv1a.ts";

// A failing test prints whatever it holds, and what is signed can be erased but never edited.

const SECRET_NAME =
  /TOKEN(?!S|IZER)|SECRET|PASSW|PASSPHRASE|CREDENTIAL|(?:API|ACCESS|PRIVATE|MASTER|SIGNING)KEY|COOKIE|WEBHOOK|(?:^|_)(?:KEYS?|AUTH|AUTHORIZATION|PASS|PAT|DSN|JWT|BEARER)(?:_|$)|_PWD$/i;
const PLAIN_NAME = /(?:PUBLIC|CACHE|LOG)_KEY|_(?:NAME|TYPE|FILE|PATH|DIR|SOCK|METHOD|MODE)$/i;
/** Stand-ins such as "postgres", and paths: hiding these would only garble a report. */
const PLAIN_VALUE =
  /^(?:postgres|password|rabbitmq|localhost|(?:dis|en)abled|required|optional|undefined|production|-----.*|\.?\/[\w./-]+\.\w+)$/;
/** A password or token inside a URL or a connection string, whatever the variable is called. */
const EMBEDDED =
  /(?<=:\/\/[^\s/:@]*:)[^\s/]+(?=@)|(?<=:\/\/)[\w-]{20,}(?=(?::[^\s/]*)?@)|(?<=(?:token|key|secret|password|pwd|sig)=)[^\s&;"']+/gi;
/** One token of a value that holds more: a list, a header, JSON. */
const INNER_TOKEN = /(?<![\w+/=.-])(?=[\w+/=.-]*\d)[\w+/=.-]{16,}/g;

/** Secrets that can be told by their look, wherever they came from. */
const SHAPES = [
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[a-z]-|sk-|[sr]k_live_|AIza)(?=[\w-]*\d)(?=[\w-]*[A-Z])[\w-]{20,}/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/,
  /(?<=\bBearer )(?=\S*\d)[\w.~+/=-]{20,}/,
  /(?<=PRIVATE KEY-----\s{1,2})[\w+/=][\w+/=\s]{40,}/,
].map(({ source }) => source);

const SHORTEST = 8;
/** So much of a secret's start or end gives it away, in a message that was cut inside it. */
const TELLING_PART = 12;

/** Members that hold only ids and scores, one of them under a digest of its own. */
const NO_PROSE = new Set(["manifest", "results"]);

function environment(): Record<string, string | undefined> {
  const { Deno, process } = globalThis as {
    Deno?: { permissions: { querySync(of: { name: "env" }): { state: string } } };
    process?: { env?: Record<string, string | undefined> };
  };
  if (Deno && Deno.permissions.querySync({ name: "env" }).state !== "granted") return {};
  return process?.env ?? {};
}

/** Base64 spells a text in three ways, by where it starts, as after the user's name in `Basic`. */
function inBase64(secret: string): string[] {
  const shifted = [1, 2].map((shift) =>
    toBase64(utf8(" ".repeat(shift) + secret))
      .slice(shift + 1)
      .replace(/.=+$/, ""),
  );
  return [toBase64(utf8(secret)), ...shifted];
}

function withDecoded(text: string): string[] {
  try {
    return [text, decodeURIComponent(text)];
  } catch {
    return [text];
  }
}

/** Each secret in the environment, whole and in parts, and as a URL, a header or JSON would spell it. */
function secretsIn(variables: Record<string, string | undefined>): string[] {
  return Object.entries(variables)
    .flatMap(([name, value = ""]) => [
      ...(SECRET_NAME.test(name) && !PLAIN_NAME.test(name)
        ? [...value.split("\n"), ...(value.match(INNER_TOKEN) ?? [])]
        : []),
      ...(value.match(EMBEDDED) ?? []).flatMap(withDecoded),
    ])
    .map((secret) => secret.trim().toWellFormed())
    .filter((secret) => secret.length >= SHORTEST && !PLAIN_VALUE.test(secret))
    .flatMap((secret) => [
      secret,
      encodeURIComponent(secret),
      JSON.stringify(secret).slice(1, -1),
      ...inBase64(secret),
    ]);
}

const literal = (text: string): string => text.replace(/[^\w]/g, "\\$&");

const TOKEN_CHARACTER = "[\\w+/=.-]";

function patternsOf(secrets: string[]): RegExp[] {
  const whole = [...new Set(secrets)].sort((a, b) => b.length - a.length);
  const parts = whole
    .filter((secret) => secret.length > TELLING_PART && !/[^\w+/=.-]/.test(secret))
    .flatMap((secret) => [
      `${literal(secret.slice(0, TELLING_PART))}${TOKEN_CHARACTER}*`,
      `(?<!${TOKEN_CHARACTER})${TOKEN_CHARACTER}*${literal(secret.slice(-TELLING_PART))}`,
    ]);
  return [whole.map(literal), [...SHAPES, ...parts]]
    .filter((sources) => sources.length > 0)
    .map((sources) => new RegExp(sources.join("|"), "g"));
}

/** Never longer than the secret. A long one gets a tag, so that texts which differed still do. */
const placeholder = (secret: string): string =>
  secret.length < 20 ? "[secret]" : `[secret ${(fnv1a(utf8(secret)) >>> 16).toString(16)}]`;

/** Hides secrets in every text of a JSON value. Whatever holds none is returned as it is. */
export function redact<Value>(value: Value, variables = environment()): Value {
  const patterns = patternsOf(secretsIn(variables));
  function clean(given: unknown): unknown {
    if (typeof given === "string" && given.length >= SHORTEST)
      return patterns.reduce((text, pattern) => text.replace(pattern, placeholder), given);
    if (typeof given !== "object" || given === null) return given;
    if (Array.isArray(given)) {
      const items = given.map(clean);
      return items.some((item, at) => !Object.is(item, given[at])) ? items : given;
    }
    let cleaned = given;
    for (const [name, member] of Object.entries(given)) {
      const hidden = NO_PROSE.has(name) ? member : clean(member);
      if (!Object.is(hidden, member)) cleaned = { ...cleaned, [name]: hidden };
    }
    return cleaned;
  }
  return clean(value) as Value;
}

/** Settings such as AUTH_PROVIDER hold words, which a name may share by chance. */
const isTokenLike = (secret: string): boolean => secret.length >= TELLING_PART && /\d/.test(secret);

/** For what is signed. An id or a name cannot be blanked out, so one that holds a secret is refused. */
export function publishable<Value>(given: Value, what: string, variables = environment()): Value {
  const value = redact(given, variables);
  let text: string | undefined;
  for (const [name, variable] of Object.entries(variables)) {
    for (const secret of secretsIn({ [name]: variable }).filter(isTokenLike)) {
      text ??= JSON.stringify(value) ?? "";
      if (!text.includes(secret)) continue;
      throw new ValidationError(
        `An id or a name in ${what} holds the secret in ${name}, and would publish it. Rename it, or unset ${name} if that is no secret.`,
      );
    }
  }
  return value;
}
