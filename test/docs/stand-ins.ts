// The commands that a test cannot run as they are written: what runs in their place, and why.
// `as: null` runs nothing. An entry that matches no command of its page fails the test.

const ACCOUNT = "It needs a Cloudflare account.";
const ENDLESS = "A server never ends, so it runs in the background, on a free port.";

const account = (command, as = null) => ({ command, as, why: ACCOUNT });
const server = (command, as = command) => ({ command, as: `serving ${as}`, why: ENDLESS });

const secretsFrom = (file) =>
  account(`npx wrangler secret bulk ${file}`, `jq -e '.CATCHPROOF_SIGNING_KEY' ${file}`);

const tokenFrom = (file) => ({
  command: `export CATCHPROOF_ADMIN_TOKEN=$(jq -r .CATCHPROOF_ADMIN_TOKEN ${file})`,
  as: `jq -e .CATCHPROOF_ADMIN_TOKEN ${file}`,
  why: "The local service that stands for the deployment has a token of its own.",
});

export const STAND_INS = {
  "README.md": [
    server("npm ci && npm start", "env -u CATCHPROOF_ADMIN_TOKEN npm start"),
    { command: "npm ci && npm test", as: null, why: "CI runs these itself, before this suite." },
  ],
  "docs/getting-started.md": [
    server("npm ci && npm start", "env -u CATCHPROOF_ADMIN_TOKEN npm start"),
    {
      command: "catchproof init --url http://127.0.0.1:8787 --project my-project",
      as: 'catchproof init --url "$SERVED" --project my-project',
      why: "The server above is on a free port.",
    },
  ],
  "docs/guides/deploy.md": [
    account("npx wrangler login"),
    account(
      "npm run deploy",
      "npx catchproof secrets --out ~/.config/catchproof/deployments/catchproof.json",
    ),
    account("npx wrangler secret delete CATCHPROOF_PREVIOUS_SIGNING_KEY"),
    secretsFrom("~/catchproof-both.json"),
    tokenFrom("~/catchproof-next.json"),
    server("npx catchproof serve --data ~/catchproof-data"),
    server("npm run start:deno"),
  ],
};

/** Pages whose commands are run in a clone of the repository, and not in a user's project. */
export const IN_A_CLONE = ["README.md", "docs/getting-started.md", "docs/guides/deploy.md"];

/** Addresses that stand for the reader's own service. */
export const SERVICE_ADDRESS =
  /http:\/\/(?:127\.0\.0\.1|localhost):8787|https:\/\/catchproof\.example\.\w+/g;
