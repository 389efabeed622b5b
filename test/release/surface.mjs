// What a build offers to programs, as one sorted line for each thing.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const EXPORT_LIST = /^export (?:type )?\{([^}]*)\}/gm;

async function exportsOf(root, load) {
  const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const lines = [];
  for (const [entry, file] of Object.entries(exports).filter(([, to]) => to.endsWith(".js"))) {
    const name = `catchproof${entry.slice(1)}`;
    // This one loads only inside the test runner that it extends.
    const values = entry === "./playwright" ? {} : await load(file);
    const declared = readFileSync(join(root, file.replace(/\.js$/, ".d.ts")), "utf8");
    const names = [...declared.matchAll(EXPORT_LIST)].flatMap(([, list]) =>
      list.match(/\w+(?=\s*(?:,|$))/g),
    );
    for (const each of new Set([...names, ...Object.keys(values)]))
      lines.push(`${each in values ? "export" : "type"} ${name} ${each}`);
  }
  return lines;
}

const membersOf = (object, path) =>
  Object.entries(object).flatMap(([name, member]) =>
    typeof member === "function" ? `method ${path}.${name}` : membersOf(member, `${path}.${name}`),
  );

function commandLines(name, command) {
  if (typeof command.run !== "function")
    return Object.entries(command).flatMap(([sub, each]) => commandLines(`${name} ${sub}`, each));
  const flags = Object.entries(command.options).flatMap(([flag, { type, choices = [] }]) => [
    `flag ${name} --${flag}${type === "boolean" ? "" : " VALUE"}`,
    ...(type === "strings" ? [`flag ${name} --${flag} repeated`] : []),
    ...choices.map((choice) => `flag ${name} --${flag} ${choice}`),
  ]);
  const args = (command.args ?? []).map((_, at) => `argument ${name} ${at + 1}`);
  return [`command ${name}`, ...args, ...flags];
}

const routeLines = ({ method, path, query }) => [
  `route ${method} ${path}`,
  ...Object.keys(query?.shape ?? {}).map((name) => `route ${method} ${path} ?${name}`),
];

export async function surfaceOf(root, commandNames) {
  const load = (file) => import(pathToFileURL(join(root, file)));
  const { createClient } = await load("dist/sdk/index.js");
  const { ROUTES } = await load("dist/worker/routes/index.js");
  const { PROBLEMS } = await load("dist/schemas/problems.js");
  const lines = [
    ...(await exportsOf(root, load)),
    ...membersOf(createClient({ url: "http://127.0.0.1", project: "any" }), "client"),
    ...ROUTES.flatMap(routeLines),
    ...Object.entries(PROBLEMS).map(([code, [status]]) => `problem ${code} ${status}`),
  ];
  for (const name of commandNames)
    lines.push(...commandLines(name, (await load(`dist/cli/commands/${name}.js`)).default));
  return [...new Set(lines)].sort();
}
