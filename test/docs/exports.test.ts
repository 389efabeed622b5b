import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { linkPackages } from "../support/checkout.ts";
import { newUser, ROOT } from "../support/cli.ts";
import { newProject, useService } from "../support/service.ts";
import { runAs } from "../support/tools.ts";
import { readPage } from "./samples.ts";

const service = useService("embedded");

/** Each value that an entry file exports, with the comment above its definition. */
function commentsOf(entry) {
  return [...readPage(entry).matchAll(/^export \{([^}]*)\} from "([^"]+)"/gm)].flatMap(
    ([, names, from]) => {
      const source = readPage(join(dirname(entry), from));
      const values = names
        .split(",")
        .map((name) => name.trim())
        .filter((name) => name && !name.startsWith("type "));
      return values.map((exported) => {
        const [own, name = own] = exported.split(" as ");
        const before = source.split(
          new RegExp(`^export (?:async )?(?:function|const|class) ${own}\\b`, "m"),
        )[0];
        const comment = before.endsWith("*/\n") ? before.slice(before.lastIndexOf("/**")) : "";
        return { name, comment: comment.replace(/^ \* ?/gm, "") };
      });
    },
  );
}

describe.each(["sdk/index.ts", "runner/index.ts", "worker/index.ts", "worker/sqlite/index.ts"])(
  "%s",
  (entry) => {
    it.each(commentsOf(entry))(
      "$name has a sentence, and an example that runs",
      async ({ name, comment }) => {
        expect(comment.split("@example")[0]).toMatch(/\w+ \w+.*\./s);
        const [, example] = /@example\n```js\n(.*?)```/s.exec(comment) ?? [];
        expect(example, "an @example with a js fence").toContain(name);

        const { url, project, key, logKey } = await newProject(service);
        const user = newUser({
          CATCHPROOF_URL: url,
          CATCHPROOF_PROJECT: project,
          CATCHPROOF_KEY: key,
          CATCHPROOF_LOG_KEY: logKey,
          CATCHPROOF_ADMIN_TOKEN: service.adminToken,
        });
        cpSync(join(ROOT, "docs"), join(user.cwd, "docs"), { recursive: true });
        linkPackages(user.cwd);
        symlinkSync(ROOT, join(user.cwd, "node_modules/catchproof"));
        user.write("example.mjs", example);
        const { code, stderr } = await runAs(user, process.execPath, ["example.mjs"]);
        expect(code, stderr).toBe(0);
      },
    );
  },
);

it("docs/reference/cli.md is what `npm run docs` writes", () => {
  const made = execFileSync(process.execPath, ["scripts/cli-reference.mjs"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  expect(readFileSync(join(ROOT, "docs/reference/cli.md"), "utf8")).toBe(made);
});
