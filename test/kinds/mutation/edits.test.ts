import { expect, it, onTestFinished } from "vitest";
import { applyEdits } from "../../../runner/mutation/edits.ts";
import { takeSnapshot } from "../../../runner/process/snapshot.ts";
import { contents, project } from "./project.ts";

async function apply(files, ...edits) {
  const snapshot = await takeSnapshot({ root: project(files) });
  onTestFinished(snapshot.dispose);
  const workspace = await snapshot.checkout();
  return { ...applyEdits(workspace, edits).mutation, files: contents(workspace.directory) };
}
const replace = (find, by, more) => ({
  kind: "replace",
  path: "a",
  find,
  replace: by,
  count: 1,
  ...more,
});

it("replaces text literally, and leaves every other byte alone", async () => {
  const file = Buffer.from("\xff x\r\ny x\r\ny", "latin1");
  const { files } = await apply({ a: file }, replace("x\ny", "$&\n", { count: 2 }));
  expect(files.a).toBe("\xff $&\r\n $&\r\n");
});

it.each([
  [replace("x", "y"), "occurs 2 times in a, not 1"],
  [replace("z", "y"), "occurs 0 times"],
  [replace("x", "y", { path: "missing" }), "missing is not a file"],
  [replace("x", "y", { path: "../a" }), "inside the project"],
  [{ kind: "create", path: "a", content: "" }, "already exists"],
  [{ kind: "delete", path: "b" }, "b is not a file"],
  [{ kind: "patch", diff: "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-other\n+y\n" }, "does not fit a"],
  [{ kind: "patch", diff: "--- /dev/null\n+++ b/../x\n@@ -0,0 +1 @@\n+y\n" }, "inside the project"],
  [{ kind: "patch", diff: "not a diff" }, "names no file"],
])("applies none of the edits if one is wrong: %j", async (edit, message) => {
  expect(await apply({ a: "x x\n" }, { kind: "create", path: "c", content: "" }, edit)).toEqual({
    kind: "rejected",
    message: expect.stringContaining(message),
    files: { a: "x x\n" },
  });
});

it("sees that edits which cancel out change nothing", async () => {
  expect((await apply({ a: "x" }, replace("x", "y"), replace("y", "x"))).kind).toBe("unchanged");
});

it("applies a git diff that changes, creates, deletes and renames", async () => {
  const diff = [
    "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-é\n+e",
    "diff --git a/new/b b/new/b\nnew file mode 100644\n--- /dev/null\n+++ b/new/b\n@@ -0,0 +1 @@\n+b",
    "diff --git a/c b/c\ndeleted file mode 100644\n--- a/c\n+++ /dev/null\n@@ -1 +0,0 @@\n-c",
    "diff --git a/d b/moved\nsimilarity index 100%\nrename from d\nrename to moved\n",
  ].join("\n");
  expect(await apply({ a: "é\n", c: "c\n", d: "d\n" }, { kind: "patch", diff })).toEqual({
    kind: "changed",
    differences: [
      { path: "a", line: 1, before: "é", after: "e" },
      { path: "new/b", line: 1, before: null, after: "b\n" },
      { path: "c", line: 1, before: "c", after: null },
      { path: "d", line: 1, before: "d", after: null },
      { path: "moved", line: 1, before: null, after: "d\n" },
    ],
    files: { a: "e\n", "new/b": "b\n", moved: "d\n" },
  });
});
