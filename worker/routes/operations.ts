import * as z from "zod/mini";
import { described } from "../../schemas/annotate.ts";
import { Project as ProjectView, Share } from "../../schemas/api.ts";
import { ProjectName } from "../../schemas/common.ts";
import { ExportHeader, ExportPage, ExportRows, ExportTable } from "../../schemas/move.ts";
import type { Deployment, Project } from "../deployment.ts";
import { exportHeader, exportPage, frozen } from "../export-import/export.ts";
import { beginImport, finishImport, importRows } from "../export-import/import.ts";
import { respondJson } from "../http/respond.ts";
import { defineRoute, type Route } from "../http/route.ts";
import { signerFor } from "../log/signer.ts";
import { describeShares } from "../receipts/share.ts";
import { query } from "../store/database.ts";
import { selectProjectsNotUnder } from "../store/projects.ts";
import { selectShares } from "../store/shares.ts";
import { projectView } from "./projects.ts";

/** The free plan allows 50 in one request. */
const QUERIES_PER_CALL = 40;

const Rotation = z.object({
  moved: z.array(z.string()),
  remaining: z.int(),
  stranded: described(
    z.array(z.string()),
    "Projects under a key that the deployment does not have.",
  ),
});

async function rotate(deployment: Deployment): Promise<z.infer<typeof Rotation>> {
  const select = selectProjectsNotUnder({ logKey: deployment.signer.publicKey.spki });
  const rows = (
    await Promise.all(deployment.databases.map((database) => query(database, select)))
  ).flat();
  const isMovable = ({ logKey }: { logKey: string }): boolean =>
    logKey === deployment.previousSigner?.publicKey.spki;
  const movable = rows.filter(isMovable).map(({ name }) => name);
  // Each handover asks every database for its project twice, and writes once.
  const queriesEach = 2 * deployment.databases.length + 1;
  const moved = movable.slice(0, Math.max(1, QUERIES_PER_CALL / queriesEach));
  for (const name of moved) await signerFor((await deployment.findProject(name)) as Project);
  return {
    moved,
    remaining: movable.length - moved.length,
    stranded: rows.filter((row) => !isMovable(row)).map(({ name }) => name),
  };
}

const Done = z.object({ done: z.literal(true) });

export const operationRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/v1/deployment",
    access: "anyone",
    api: {
      id: "getDeployment",
      summary: "The deployment's public key, which a moving project hands its log to",
      response: z.object({ publicKey: z.string() }),
    },
    handle: (request) =>
      respondJson(request, { publicKey: request.deployment.signer.publicKey.spki }),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/admin/rotate",
    access: "admin",
    api: {
      id: "rotateLogKey",
      summary: "Hand some logs over from the previous signing key to the current one",
      description: "Call it until none remain; then the previous key can be removed.",
      response: Rotation,
    },
    handle: async (request) => respondJson(request, await rotate(request.deployment)),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/projects/:project/shares",
    access: "owner",
    api: {
      id: "listShares",
      summary: "A private project's shared links, revoked ones included",
      response: z.object({ shares: z.array(Share) }),
    },
    handle: async (request) => {
      const rows = await query(
        request.project.database,
        selectShares({ project: request.project.name }),
      );
      return respondJson(request, {
        shares: await describeShares(request.project, rows),
      });
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/projects/:project/export",
    access: "owner",
    api: {
      id: "getExportHeader",
      summary: "What an import of a frozen project begins with",
      response: ExportHeader,
    },
    handle: async (request) =>
      respondJson(request, await exportHeader(await frozen(request.project))),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/projects/:project/export/rows",
    access: "owner",
    query: z.object({
      table: ExportTable,
      after: described(z.optional(z.string()), "The last page's `next`."),
    }),
    api: {
      id: "getExportRows",
      summary: "A page of a frozen project's rows",
      response: ExportPage,
    },
    handle: async (request) =>
      respondJson(
        request,
        await exportPage(await frozen(request.project), request.query.table, request.query.after),
      ),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/admin/import/begin",
    access: "admin",
    body: ExportHeader,
    api: { id: "beginImport", summary: "Begin an import, or begin it again", response: Done },
    handle: async (request) => {
      await beginImport(request.deployment, request.body);
      return respondJson(request, { done: true });
    },
  }),
  defineRoute({
    method: "POST",
    path: "/v1/admin/import/rows",
    access: "admin",
    body: z.object({ project: ProjectName, ...ExportRows.shape }),
    api: {
      id: "importRows",
      summary: "Import a page of rows, in the export's order",
      response: Done,
    },
    handle: async (request) => {
      await importRows(request.deployment, request.body.project, request.body);
      return respondJson(request, { done: true });
    },
  }),
  defineRoute({
    method: "POST",
    path: "/v1/admin/import/finish",
    access: "admin",
    body: ExportHeader,
    api: {
      id: "finishImport",
      summary: "Check the imported log, and open the project",
      response: ProjectView,
    },
    handle: async (request) =>
      respondJson(
        request,
        await projectView(await finishImport(request.deployment, request.body), request.base),
      ),
  }),
];
