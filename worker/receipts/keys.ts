import { importPublicKey } from "../../core/crypto/public-key.ts";
import { CatchproofError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { BODIES, type Body } from "../../schemas/receipts.ts";
import { query, type Statement } from "../store/database.ts";
import { insertKey, revokeKey as revoke, selectKey } from "../store/projects.ts";
import type { Handler } from "./handler.ts";

export async function registerKey(
  project: string,
  { publicKey, scopes, label }: Body<"add-key">,
): Promise<Statement> {
  const { id, spki } = await importPublicKey(publicKey);
  return insertKey({
    project,
    id,
    publicKey: spki,
    scopes: JSON.stringify([...new Set(scopes)]),
    label,
    grant: null,
  });
}

export const addKey: Handler = {
  identity: ({ digest }) => `add-key:${digest}`,
  async effects({ project, submission }) {
    return {
      before: [
        await registerKey(project.name, validate(BODIES["add-key"], submission.body, "body")),
      ],
    };
  },
};

export const revokeKey: Handler = {
  identity: ({ bodyDigest }) => `revoke-key:${bodyDigest}`,
  async effects({ project, submission }) {
    const { key: id } = validate(BODIES["revoke-key"], submission.body, "body");
    const [key] = await query(project.database, selectKey({ project: project.name, id }));
    if (!key || key.grant || JSON.parse(key.scopes).includes("log")) {
      throw new CatchproofError("not_found", `The project has no key ${id} to revoke.`);
    }
    return { after: [revoke({ project: project.name, id })] };
  },
};
