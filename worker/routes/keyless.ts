import * as z from "zod/mini";
import { Grant, GrantRequest, TrustedRepository } from "../../schemas/keyless.ts";
import { grantKey } from "../ci-sign-in/grant.ts";
import { trustsOf } from "../ci-sign-in/store.ts";
import { respondJson } from "../http/respond.ts";
import { defineRoute, type Route } from "../http/route.ts";

export const keylessRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/grants",
    access: "anyone",
    costly: true,
    body: GrantRequest,
    api: {
      id: "createGrant",
      summary: "Exchange a CI job's OIDC token for a short grant to its key",
      description:
        "The project must trust the job's repository. The token is neither stored nor logged.",
      response: Grant,
    },
    handle: async (request) =>
      respondJson(request, await grantKey(request.deployment, request.body)),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/projects/:project/trusts",
    access: "reader",
    api: {
      id: "listTrusts",
      summary: "The repositories whose CI jobs may sign in, revoked ones included",
      response: z.object({ trusts: z.array(TrustedRepository) }),
    },
    handle: async (request) => respondJson(request, { trusts: await trustsOf(request.project) }),
  }),
];
