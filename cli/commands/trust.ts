import { quote } from "../../core/text/format.ts";
import { repositoryIds } from "../../runner/ci/repository.ts";
import { JobScope, PROVIDERS, Provider, type Trust } from "../../schemas/keyless.ts";
import { trustApi } from "../../sdk/trust.ts";
import { align } from "../output/terminal.ts";
import { defineCommand, UsageError } from "../parsing/command.ts";
import { connect, openSession } from "../project/connect.ts";

const SHORT_ID = 12;

function conditionsOf({ workflow, environment, branch, pullRequestTarget }: Trust): string {
  const given = Object.entries({ workflow, environment, branch }).filter(([, value]) => value);
  const jobs = given.map((condition) => condition.join(" ")).join(", ") || "any job";
  return pullRequestTarget ? `${jobs}, also on pull_request_target` : jobs;
}

const add = defineCommand({
  usage: "OWNER/NAME",
  description:
    "Lets a repository's CI jobs sign in with their OIDC tokens, so that they store no key. It looks up the repository's ids, which outlast its name.",
  args: ["OWNER/NAME"],
  options: {
    provider: {
      type: "string",
      choices: Provider.options,
      help: "Where it is hosted (default: github)",
    },
    issuer: { type: "string", value: "URL", help: "The issuer of a self-hosted provider" },
    "repository-id": { type: "string", value: "ID", help: "With --owner-id: look nothing up" },
    "owner-id": {
      type: "string",
      value: "ID",
      help: "The id of its owner, or of its GitLab namespace",
    },
    scope: {
      type: "strings",
      value: "SCOPES",
      help: `What its jobs may do, of ${JobScope.options.join(", ")} (default: all but decide)`,
    },
    workflow: { type: "string", value: "PATH", help: "Only jobs of this workflow file" },
    environment: { type: "string", value: "NAME", help: "Only jobs in this environment" },
    branch: { type: "string", value: "NAME", help: "Only jobs on this branch" },
    "pull-request-target": { type: "boolean", help: "Also jobs that pull_request_target started" },
    minutes: {
      type: "integer",
      value: "N",
      min: 1,
      max: 360,
      help: "How long a job's grant lasts (default: 60)",
    },
  },
  examples: [
    "catchproof trust add acme/shop",
    "catchproof trust add acme/shop --workflow judge.yml --branch main",
  ],
  async run({ args: [repository], options, ui }) {
    const { provider = "github", environment, branch, minutes, workflow } = options;
    const { "repository-id": repositoryId, "owner-id": ownerId } = options;
    if (!/^[\w.-]+(?:\/[\w.-]+)+$/.test(repository)) {
      throw new UsageError(`Name the repository as OWNER/NAME, not ${quote(repository)}.`);
    }
    if (!repositoryId !== !ownerId)
      throw new UsageError("Give --repository-id and --owner-id together.");
    const session = await openSession(ui);
    const issuer = options.issuer?.replace(/\/+$/, "") ?? PROVIDERS[provider].issuer;
    const scopes = options.scope.flatMap((text) => text.split(",")) as JobScope[];
    const isBare = provider === "github" && workflow && !workflow.includes("/");
    const trust = await trustApi(session).add({
      issuer,
      repository,
      ...(repositoryId && ownerId
        ? { repositoryId, ownerId }
        : await repositoryIds(provider, repository, issuer)),
      scopes: scopes.length > 0 ? scopes : undefined,
      workflow: isBare ? `.github/workflows/${workflow}` : workflow,
      environment,
      branch,
      pullRequestTarget: options["pull-request-target"] || undefined,
      minutes,
    });
    const { name: audience } = await session.logKey();
    const setUp =
      provider === "github"
        ? "  permissions:\n    id-token: write"
        : `  id_tokens:\n    CATCHPROOF_ID_TOKEN:\n      aud: ${audience}`;
    return {
      json: { ...trust, audience },
      text: `Trusted ${repository} (id ${trust.repositoryId}) to ${trust.scopes.join(", ")}: ${conditionsOf(trust)}.\nCommit catchproof.json, and give the job:\n${setUp}`,
    };
  },
});

const list = defineCommand({
  usage: "",
  description: "Lists the repositories that are trusted, or once were.",
  options: {},
  async run({ ui }) {
    const trusts = await (await connect(ui)).trust.list();
    const rows = trusts.map((trust) => [
      trust.id.slice(0, SHORT_ID),
      trust.revoked ? "revoked" : "active",
      trust.repository,
      trust.scopes.join(","),
      conditionsOf(trust),
    ]);
    const text = align([["Trust", "State", "Repository", "Scopes", "For"], ...rows], "").join("\n");
    return { json: { trusts }, text };
  },
});

const revoke = defineCommand({
  usage: "TRUST_OR_REPOSITORY",
  description:
    "Ends one trust, or every trust in a repository, with the grants under way. What jobs signed before stays valid.",
  args: ["TRUST_OR_REPOSITORY"],
  options: {},
  async run({ args: [name], ui }) {
    const client = await connect(ui);
    const chosen = (await client.trust.list()).filter(
      ({ id, repository }) =>
        repository === name || (name.length >= SHORT_ID && id.startsWith(name)),
    );
    if (chosen.length === 0)
      throw new UsageError(`${quote(name)} is not on "catchproof trust list".`);
    for (const { id } of chosen) await client.trust.revoke(id);
    return {
      json: { revoked: chosen.map(({ id }) => id) },
      text: chosen
        .map((trust) => `Revoked the trust in ${trust.repository}: ${conditionsOf(trust)}.`)
        .join("\n"),
    };
  },
});

export default { add, list, revoke };
