import * as z from "zod/mini";
import { DICTIONARY_VALUES } from "../../schemas/dictionary.ts";
import { PROBLEMS, Problem } from "../../schemas/problems.ts";
import { Statement } from "../../schemas/receipts.ts";
import {
  PARAMETER_EXAMPLES,
  PROBLEM_EXAMPLE,
  REQUEST_EXAMPLES,
  RESPONSE_EXAMPLES,
} from "./openapi-examples.ts";
import { JSON_TYPE } from "./respond.ts";
import type { Operation, Route } from "./route.ts";

const PROBLEM_CODES = Object.entries(PROBLEMS)
  .map(([code, [status, title]]) => `- ${status} \`${code}\`: ${title}`)
  .join("\n");

type JsonSchema = Record<string, unknown>;

/** Collects the schemas that have an id as components, and refers to them there. */
class Components {
  readonly schemas: Record<string, JsonSchema> = {};

  describe(schema: z.ZodMiniType): JsonSchema {
    // Wrapped, so that a named schema is a reference at the top level too.
    const generated = z.toJSONSchema(z.object({ root: schema }), {
      io: "input",
      unrepresentable: "any",
      override: ({ zodSchema, jsonSchema }) => {
        const values = DICTIONARY_VALUES.get(zodSchema);
        if (values) jsonSchema.additionalProperties = this.describe(values);
      },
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
  const inPath = [...route.path.matchAll(PARAMETER)].map(([, name = ""]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
    example: PARAMETER_EXAMPLES[name],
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
    example: PARAMETER_EXAMPLES[name],
  }));
  return [...inPath, ...inQuery];
}

const bearer = (description: string): unknown => ({ type: "http", scheme: "bearer", description });

const SECURITY_SCHEMES = {
  adminToken: bearer("The deployment's CATCHPROOF_ADMIN_TOKEN."),
  projectToken: bearer(
    "Signed by a key of the project, with any scope named. See docs/reference/http.md.",
  ),
};

/** The empty requirement is for a public project, which needs no token. */
const SECURITY: Record<Route["access"], Record<string, string[]>[]> = {
  anyone: [],
  reader: [{}, { projectToken: ["read"] }],
  runner: [{}, { projectToken: [] }],
  signer: [{}, { projectToken: [] }],
  owner: [{ projectToken: ["admin"] }],
  admin: [{ adminToken: [] }],
};

function requestBodyOf(route: Route, api: Operation, components: Components): unknown {
  const request = api.request ?? route.body;
  if (!request) return undefined;
  const named = Object.entries(REQUEST_EXAMPLES[api.id] ?? { example: api.example });
  const examples = Object.fromEntries(
    named.filter(([, value]) => value !== undefined).map(([name, value]) => [name, { value }]),
  );
  return {
    required: true,
    content: { [JSON_TYPE]: { schema: components.describe(request), examples } },
  };
}

function operationOf(route: Route, api: Operation, components: Components): unknown {
  const { id, summary, description, response, status = 200 } = api;
  const example = RESPONSE_EXAMPLES[id];
  const content =
    typeof response === "string"
      ? { [response]: { example } }
      : { [JSON_TYPE]: { schema: components.describe(response), example } };
  return {
    operationId: id,
    summary,
    description,
    parameters: parametersOf(route, components),
    security: SECURITY[route.access],
    requestBody: requestBodyOf(route, api, components),
    responses: {
      [status]: { description: summary, content },
      default: { $ref: "#/components/responses/Problem" },
    },
  };
}

export function openApiDocument(routes: readonly Route[], base: string): unknown {
  const components = new Components();
  components.describe(Statement);
  const problem = { schema: components.describe(Problem), example: PROBLEM_EXAMPLE };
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
      responses: {
        Problem: { description: PROBLEM_CODES, content: { "application/problem+json": problem } },
      },
      securitySchemes: SECURITY_SCHEMES,
    },
  };
}
