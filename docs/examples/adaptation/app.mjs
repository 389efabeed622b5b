// A small document-sharing app. It keeps its state in one JSON file, which an observer can read.
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";

/** Where each release puts the control that revokes access, and whether revoking works. */
export const RELEASES = {
  original: { control: "toolbar" },
  moved: { control: "menu" },
  leaky: { control: "toolbar", leaks: true },
  "moved-and-leaky": { control: "menu", leaks: true },
  removed: { control: null },
  reworded: { control: "footer" },
};

const form = (action, id, label) =>
  `<form method="post" action="/ui/${action}"><button id="${id}">${label}</button></form>`;

const CONTROLS = {
  toolbar: form("revoke", "revoke", "Revoke access"),
  menu: `<details><summary>More</summary>${form("revoke", "menu-item", "Remove access")}</details>`,
  footer: `<footer>${form("revoke", "solo", "Just me")}</footer>`,
};

export async function startApp(storePath, releaseName) {
  const { control, leaks } = RELEASES[releaseName];
  const store = {
    // The forms that this release serves. The API has both actions in every release.
    forms: control ? ["share", "revoke"] : ["share"],
    // Either of these lets a person open the document.
    grants: ["owner"],
    links: [],
    audit: [],
  };
  const save = () => writeFileSync(storePath, JSON.stringify(store));
  const actions = {
    share() {
      store.grants.push("reader");
      store.links.push("reader");
    },
    revoke() {
      store.grants = ["owner"];
      if (!leaks) store.links = [];
    },
  };
  const page = () => `<!doctype html><html lang="en"><title>Budget</title><h1>Budget</h1>
    <p>Shared with: ${store.grants.join(", ")}</p>
    ${form("share", "share", "Share with reader")}${CONTROLS[control] ?? ""}`;

  const server = createServer((request, response) => {
    const [, via, action] = /^\/(ui|api)\/(share|revoke)$/.exec(request.url) ?? [];
    if (request.url === "/") {
      response.writeHead(200, { "content-type": "text/html" }).end(page());
    } else if (request.method === "POST" && (via === "api" || store.forms.includes(action))) {
      actions[action]();
      store.audit.push({ action, via });
      save();
      response.writeHead(303, { location: "/" }).end();
    } else {
      response.writeHead(404).end();
    }
  });
  save();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
