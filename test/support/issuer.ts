import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

const base64 = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

export const newIssuerKey = () => ({
  kid: randomUUID(),
  ...generateKeyPairSync("rsa", { modulusLength: 2048 }),
});

export const SHOP = { repository: "acme/shop", repositoryId: "1001", ownerId: "77" };

export const GITHUB_CLAIMS = {
  repository: SHOP.repository,
  repository_id: SHOP.repositoryId,
  repository_owner_id: SHOP.ownerId,
  sha: "c".repeat(40),
  ref: "refs/heads/main",
  head_ref: "",
  event_name: "push",
  workflow_ref: "acme/shop/.github/workflows/ci.yml@refs/heads/main",
  job_workflow_ref: "acme/shop/.github/workflows/ci.yml@refs/heads/main",
  run_id: "42",
};

/** An OIDC issuer on loopback, with the endpoint at which GitHub's jobs ask for tokens. */
export async function startIssuer() {
  const jobs = new Map();
  const issuer = {
    keys: [newIssuerKey()],
    down: false,
    requests: 0,
    token(claims, { key = issuer.keys[0], alg = "RS256" } = {}) {
      const now = Math.floor(Date.now() / 1000);
      const payload = { iss: issuer.url, jti: randomUUID(), iat: now, exp: now + 300, ...claims };
      const signed = `${base64({ alg, kid: key.kid })}.${base64(payload)}`;
      return `${signed}.${sign("sha256", Buffer.from(signed), key.privateKey).toString("base64url")}`;
    },
    /** The variables of a job with `id-token: write`. */
    jobVariables(claims) {
      const secret = randomUUID();
      jobs.set(`Bearer ${secret}`, { ...GITHUB_CLAIMS, ...claims });
      return {
        ACTIONS_ID_TOKEN_REQUEST_URL: `${issuer.url}/token?api-version=2.0`,
        ACTIONS_ID_TOKEN_REQUEST_TOKEN: secret,
      };
    },
  };
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer.url);
    const claims = jobs.get(request.headers.authorization);
    issuer.requests++;
    const answer = {
      "/.well-known/openid-configuration": { jwks_uri: `${issuer.url}/.well-known/jwks` },
      "/.well-known/jwks": {
        keys: issuer.keys.map(({ kid, publicKey }) => ({
          kid,
          ...publicKey.export({ format: "jwk" }),
        })),
      },
      "/token": claims && { value: issuer.token({ ...claims, aud: searchParams.get("audience") }) },
    }[pathname];
    response.writeHead(issuer.down ? 503 : answer ? 200 : 404).end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(issuer, {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close(),
  });
}
