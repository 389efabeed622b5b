import { CatchproofError } from "../../core/errors.ts";
import { defineRoute, type Route } from "../http/route.ts";
import { serveChecker, serveLatest } from "../pages/checker.ts";
import { serveComparison } from "../pages/comparison.ts";
import { serveFront } from "../pages/front.ts";
import { splitForm } from "../pages/links.ts";
import { serveProject } from "../pages/project.ts";
import { serveRun } from "../pages/run.ts";
import { SectionQuery } from "../pages/send.ts";
import { redirectToVerify, serveVerify } from "../pages/verify.ts";
import { withVerdicts } from "../runs/serve.ts";

const PROJECT = "/p/:project";

export const pageRoutes: Route[] = [
  defineRoute({ method: "GET", path: "/", access: "anyone", handle: serveFront }),
  defineRoute({ method: "GET", path: "/verify", access: "anyone", handle: serveVerify }),
  defineRoute({ method: "GET", path: PROJECT, access: "reader", handle: serveProject }),
  defineRoute({
    method: "GET",
    path: `${PROJECT}/runs/:run`,
    access: "reader",
    shows: (param) => `run:${splitForm(param("run"))[0]}`,
    query: SectionQuery,
    handle(request) {
      const [id, form] = splitForm(request.param("run"));
      return request.c.req.query("verify")
        ? redirectToVerify(request, id)
        : serveRun(request, id, form);
    },
  }),
  defineRoute({
    method: "GET",
    path: `${PROJECT}/checkers/:checker`,
    access: "reader",
    shows(param) {
      const [name, form] = splitForm(param("checker"));
      return form === "svg" ? `badge:${name}` : undefined;
    },
    handle: (request) => serveChecker(request, ...splitForm(request.param("checker"))),
  }),
  defineRoute({
    method: "GET",
    path: `${PROJECT}/checkers/:checker/:latest`,
    access: "reader",
    handle: (request) => {
      const [name, form] = splitForm(request.param("latest"));
      if (name === "latest") return serveLatest(request, request.param("checker"), form);
      throw new CatchproofError(
        "not_found",
        "In an address, a / in a checker's name is written %2F.",
      );
    },
  }),
  defineRoute({
    method: "GET",
    path: `${PROJECT}/compare/:older/:newer`,
    access: "reader",
    query: SectionQuery,
    handle(request) {
      const older = request.param("older");
      const [newer, form] = splitForm(request.param("newer"));
      return withVerdicts(request, [older, newer], () =>
        serveComparison(request, older, newer, form, request.query),
      );
    },
  }),
];
