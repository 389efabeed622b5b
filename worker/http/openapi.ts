import * as z from "zod";
import { Problem } from "../../schemas/problems.ts";
import { Statement } from "../../schemas/receipts.ts";
import { JSON_TYPE } from "./respond.ts";
import type { Operation, Route } from "./route.ts";

type JsonSchema = Record<string, unknown>;

/** Collects the schemas that have an id as components, and refers to them there. */
class Components {
  readonly schemas: Record<string, JsonSchema> = {};

  describe(schema: z.ZodType): JsonSchema {
    // Wrapped, so that a named schema is a reference at the top level too.
    const generated = z.toJSONSchema(z.object({ root: schema }), {
      io: "input",
      unrepresentable: "any",
    });
    const { properties, $defs } = JSON.parse(
      JSON.stringify(generated).replaceAll('"#/$defs/', '"#/components/schemas/'),
    );
    for (const [name, { id: _id, ...definition }] of Object.entries<JsonSchema>($defs ?? {}))
      this.schemas[name] = definition;
    return properties.root;
  }
}

const PARAMETER = /:(\w+)(?:\{[^}]*\})?/g;

function parametersOf(route: Route, components: Components): unknown[] {
  const inPath = [...route.path.matchAll(PARAMETER)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  if (!route.query) return inPath;
  const { properties = {}, required = [] } = components.describe(route.query) as {
    properties?: JsonSchema;
    required?: string[];
  };
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
  return [...inPath, ...inQuery];
}

function operationOf(route: Route, api: Operation, components: Components): unknown {
  const { id, summary, description, response, status = 200, example } = api;
  const request = api.request ?? route.body;
  const content =
    typeof response === "string"
      ? { [response]: {} }
      : { [JSON_TYPE]: { schema: components.describe(response) } };
  return {
    operationId: id,
    summary,
    description,
    parameters: parametersOf(route, components),
    security: route.access === "admin" ? [{ adminToken: [] }] : undefined,
    requestBody: request && {
      required: true,
      content: { [JSON_TYPE]: { schema: components.describe(request), example } },
    },
    responses: {
      [status]: { description: summary, content },
      default: {
        description: "A problem",
        content: { "application/problem+json": { schema: components.describe(Problem) } },
      },
    },
  };
}

export function openApiDocument(routes: readonly Route[], base: string): unknown {
  const components = new Components();
  components.describe(Statement);
  const paths: Record<string, Record<string, unknown>> = {};
  for (const route of routes) {
    if (!route.api) continue;
    const path = route.path.replace(PARAMETER, "{$1}");
    paths[path] = {
      ...paths[path],
      [route.method.toLowerCase()]: operationOf(route, route.api, components),
    };
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "Catchproof",
      version: "1",
      description:
        "Seal a plan, submit signed evidence, and read a verdict that anyone can recompute.",
      license: { name: "MIT", identifier: "MIT" },
    },
    servers: [{ url: base }],
    paths,
    components: {
      schemas: components.schemas,
      securitySchemes: { adminToken: { type: "http", scheme: "bearer" } },
    },
  };
}
