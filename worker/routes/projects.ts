import * as z from "zod/mini";
import { importPublicKey } from "../../core/crypto/public-key.ts";
import { CatchproofError } from "../../core/errors.ts";
import { formatNoteKey, noteKey } from "../../core/log/note.ts";
import { described } from "../../schemas/annotate.ts";
import { Acknowledgement, Key, Project as ProjectView } from "../../schemas/api.ts";
import { Receipt, Submission } from "../../schemas/receipts.ts";
import type { Project } from "../deployment.ts";
import { respond, respondJson } from "../http/respond.ts";
import { defineRoute, type Route } from "../http/route.ts";
import { bodyFrom, type Pieces } from "../http/stream.ts";
import { canSign, signerFor } from "../log/signer.ts";
import { Tree } from "../log/tree.ts";
import { type Accepted, acceptReceipt } from "../receipts/accept.ts";
import { createProject } from "../receipts/create.ts";
import { settle } from "../runs/settle.ts";
import { projectUrl, runJson } from "../runs/view.ts";
import { query } from "../store/database.ts";
import { selectKeys } from "../store/projects.ts";
import { selectDisclosed } from "../store/reuse.ts";
import { selectCopies } from "../store/runs.ts";

export async function logKeyOf(project: Project): Promise<string> {
  if (canSign(project)) await signerFor(project);
  return formatNoteKey(await noteKey(project.origin, await importPublicKey(project.logKey)));
}

export async function projectView(project: Project, base: string): Promise<ProjectView> {
  const { name, origin, visibility, defaultBranch } = project;
  return {
    project: name,
    origin,
    visibility,
    defaultBranch,
    logKey: await logKeyOf(project),
    url: projectUrl(base, name),
  };
}

async function acknowledge(
  project: Project,
  { entry, repeated, run }: Accepted,
  base: string,
): Promise<Pieces> {
  const answer: Acknowledgement = { index: entry.position, receipt: entry.digest, repeated };
  if (entry.action === "seal") {
    answer.proof = await (await Tree.publish(project)).prove(entry);
    // It depends on the secret plan, and anyone can replay a seal's receipt without the plan.
    if (!repeated) answer.reusedIn = run?.reusedIn;
    if (answer.reusedIn) {
      const place = { project: project.name, run: entry.run };
      answer.disclosedPlants = (await query(project.database, selectDisclosed(place)))[0]?.count;
    }
  }
  if (entry.action === "erase") {
    const copies = await query(
      project.database,
      selectCopies({ project: project.name, run: entry.run }),
    );
    answer.copies = copies.map(({ id }) => id);
  }
  if (entry.action === "configure")
    await project.deployment.findProject(project.name, { fresh: true });
  const json = JSON.stringify(answer);
  if (!run || run.erased) return [json];
  try {
    return [
      `${json.slice(0, -1)},"run":`,
      ...(await runJson(project, await settle(project, run), base)),
      "}",
    ];
  } catch (error) {
    // The receipt is logged, even if the run has been erased since.
    if (error instanceof CatchproofError && error.code === "erased") return [json];
    throw error;
  }
}

export const projectRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/projects",
    access: "admin",
    body: Receipt,
    api: {
      id: "createProject",
      summary: "Create a project with its first key",
      description: 'The body is a "create" receipt, signed by that key.',
      response: ProjectView,
      status: 201,
    },
    handle: async (request) => {
      const project = await createProject(request.deployment, request.body);
      return respondJson(request, await projectView(project, request.base), { status: 201 });
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/projects/:project",
    access: "runner",
    api: { id: "getProject", summary: "A project's origin and log key", response: ProjectView },
    handle: async (request) =>
      respondJson(request, await projectView(request.project, request.base)),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/projects/:project/keys",
    access: "reader",
    api: {
      id: "listKeys",
      summary: "A project's keys, revoked ones included",
      response: z.object({ keys: z.array(Key) }),
    },
    handle: async (request) => {
      const { database, name } = request.project;
      const keys = (await query(database, selectKeys({ project: name })))
        .map(({ project: _project, ...key }) => ({ ...key, scopes: JSON.parse(key.scopes) }))
        .filter(({ scopes }) => !scopes.includes("log"));
      return respondJson(request, { keys });
    },
  }),
  defineRoute({
    method: "POST",
    path: "/v1/projects/:project/receipts",
    access: "signer",
    body: Submission,
    query: z.object({
      seen: described(
        z.optional(z.coerce.number().check(z.int(), z.minimum(0))),
        "The size of the largest checkpoint that you hold. A shorter log refuses the write.",
      ),
    }),
    api: {
      id: "submitReceipt",
      summary: "Log a signed receipt",
      description:
        "Every write to a project: the statement's action says which. Sending the same request again is always safe.",
      response: Acknowledgement,
    },
    handle: async (request) => {
      const { project, body, base } = request;
      const accepted = await acceptReceipt(project, body, request.query.seen);
      // A revealed plan is read again for the verdict, and a Worker has no room for two.
      Object.assign(body, { body: null, opening: null });
      request.releaseBody();
      return respond(request, await bodyFrom(await acknowledge(project, accepted, base)));
    },
  }),
];
