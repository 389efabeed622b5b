import { CatchproofError, messageOf, option } from "../../core/errors.ts";
import { PROVIDERS, type Provider, type Trust } from "../../schemas/keyless.ts";
import { variable } from "../project/config.ts";
import { askProvider, githubApi } from "./github.ts";

interface Described {
  id: number;
  owner?: { id: number };
  namespace?: { id: number };
}

/** The ids that stay with a repository, whatever becomes of its name. */
export async function repositoryIds(
  provider: Provider,
  repository: string,
  issuer: string,
): Promise<Pick<Trust, "repositoryId" | "ownerId">> {
  const [url, token] =
    provider === "github"
      ? [`${githubApi()}/repos/${repository}`, variable("GH_TOKEN") ?? variable("GITHUB_TOKEN")]
      : [`${issuer}/api/v4/projects/${encodeURIComponent(repository)}`, variable("GITLAB_TOKEN")];
  const what = `look up ${repository} on ${PROVIDERS[provider].name}`;
  const { id, owner, namespace } = await askProvider<Described>(what, url, { token }).catch(
    (error) => {
      throw new CatchproofError(
        error.code,
        `${messageOf(error)} If it is private, set ${provider.toUpperCase()}_TOKEN, or give ${option("repositoryId")} and ${option("ownerId")}.`,
      );
    },
  );
  return { repositoryId: String(id), ownerId: String((namespace ?? owner)?.id) };
}
