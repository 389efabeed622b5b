import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";

/** An editable install is either on the search path, or is found by a hook that only its record shows. */
const LIST_FOLDERS = `
import sys
sys.path[:] = filter(None, sys.path)
import importlib.metadata, json, os, urllib.parse, urllib.request
print(*sys.path, sep="\\n")
for package in importlib.metadata.distributions():
    origin = json.loads(package.read_text("direct_url.json") or "{}")
    if origin.get("dir_info", {}).get("editable"):
        folder = urllib.request.url2pathname(urllib.parse.urlparse(origin["url"]).path)
        source = os.path.join(folder, "src")
        print(source if os.path.isdir(source) else folder)
`;

/** The folders of a repository from which an environment outside it imports, relative to its root. */
export function editableFolders(python: string, root: string): string[] {
  const { stdout } = spawnSync(python, ["-c", LIST_FOLDERS], { cwd: root, encoding: "utf8" });
  const folders = (stdout ?? "")
    .split(/\r?\n/)
    .filter((folder) => existsSync(folder) && !existsSync(join(folder, "__init__.py")))
    .map((folder) => relative(realpathSync(root), realpathSync(folder)))
    .filter((folder) => !/^\.\.|site-packages|(?:^|\/)python\d/.test(folder));
  return [...new Set(folders)];
}
