import { readFile } from "node:fs/promises";
import { CatchproofError, messageOf } from "../../core/errors.ts";
import { variable } from "../project/config.ts";

const TIMEOUT_MS = 30_000;

export interface PullRequest {
  number: number;
  commit: string;
  /** A fork's is `OWNER:BRANCH`, since it may be called main too. */
  branch: string;
  target: string;
  /** GitHub gives its jobs no secret, no OIDC token and no right to comment. */
  restricted: boolean;
}

/** The pull request that this GitHub job runs for, if any. */
export async function currentPullRequest(): Promise<PullRequest | undefined> {
  const path = variable("GITHUB_EVENT_PATH");
  const event = path && JSON.parse(await readFile(path, "utf8").catch(() => "{}")).pull_request;
  if (!event?.head || !event.base) return undefined;
  const { number, head, base } = event;
  const fork = head.repo?.full_name !== base.repo?.full_name;
  const outsider = fork || variable("GITHUB_ACTOR") === "dependabot[bot]";
  return {
    number,
    commit: head.sha,
    branch: fork ? `${head.repo?.full_name.split("/")[0] ?? "fork"}:${head.ref}` : head.ref,
    target: base.ref,
    restricted: outsider && variable("GITHUB_EVENT_NAME") !== "pull_request_target",
  };
}

/** Asks a CI provider for JSON. Errors name `what`, and never the address, which may hold a secret. */
export async function askProvider<Answer>(
  what: string,
  url: string | URL,
  { token, method, body }: { token?: string; method?: string; body?: unknown } = {},
): Promise<Answer> {
  try {
    const response = await fetch(url, {
      method,
      headers: {
        accept: "application/json",
        "content-type": "application/json",
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return (await response.json()) as Answer;
    throw new Error(`the answer was ${response.status}`);
  } catch (error) {
    throw new CatchproofError("provider_failed", `Could not ${what}: ${messageOf(error)}.`);
  }
}

export const githubApi = (): string => variable("GITHUB_API_URL") ?? "https://api.github.com";

interface Comment {
  id: number;
  body?: string;
  user?: { login: string; type: string };
}

const PAGE = 100;

/** Keeps one comment on a pull request up to date. `marker` tells it from those of other steps. */
export async function keepComment(
  { number }: PullRequest,
  token: string,
  { marker, text, create }: { marker: string; text: string; create: boolean },
): Promise<void> {
  const ask = <Answer>(path: string, method?: string, body?: unknown): Promise<Answer> =>
    askProvider("comment on the pull request", githubApi() + path, { token, method, body });
  const issues = `/repos/${variable("GITHUB_REPOSITORY")}/issues`;
  const opening = `<!-- catchproof ${marker} -->\n`;
  const body = { body: opening + text };
  // Anyone can paste the marker. A job's own token has no user, and writes as a bot.
  const me = await ask<{ login: string }>("/user").catch(() => undefined);
  const isOwn = ({ body, user }: Comment): boolean =>
    body?.startsWith(opening) === true && (me ? user?.login === me.login : user?.type === "Bot");
  for (let page = 1; ; page++) {
    const comments = await ask<Comment[]>(
      `${issues}/${number}/comments?per_page=${PAGE}&page=${page}`,
    );
    const own = comments.find(isOwn);
    if (own) return void (await ask(`${issues}/comments/${own.id}`, "PATCH", body));
    if (comments.length < PAGE) break;
  }
  if (create) await ask(`${issues}/${number}/comments`, "POST", body);
}
