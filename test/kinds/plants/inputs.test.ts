import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { readPlantInputs } from "../../../runner/plants/inputs.ts";

const folder = mkdtempSync(join(tmpdir(), "catchproof-inputs-"));
afterAll(() => rmSync(folder, { recursive: true }));

function read(plants, items, choices) {
  const save = (name, text) => {
    writeFileSync(join(folder, name), typeof text === "string" ? text : JSON.stringify(text));
    return join(folder, name);
  };
  return readPlantInputs({
    plants: save("plants", plants),
    items: items && save("items", items),
    ...choices,
  });
}

describe("a plant file", () => {
  it("defaults to known-bad plants of no kind", async () => {
    const { plants, notes } = await read("id,answer\np,x\n");
    expect(plants).toEqual([
      { id: "p", expectedVerdict: "reject", kind: "unspecified", content: { answer: "x" } },
    ]);
    expect(notes.join()).toMatch(/every plant counts as known-bad/);
  });

  it("is refused if its answers are under another name than the real items'", async () => {
    const [plants, items] = ["id,q,reply\np,1+1,3\n", "id,q,answer\nr,1+2,3\n"];
    await expect(read(plants, items)).rejects.toThrow('has "reply" and no "answer"');
    await expect(read(items, plants)).rejects.toThrow('has "answer" and no "reply"');
    const good = join(folder, "good");
    writeFileSync(good, items);
    await expect(read(plants, undefined, { good })).rejects.toThrow('no "answer"');
    expect((await read(plants.replace("reply", "Answer"), items)).columns).toEqual(["q", "answer"]);
  });

  it("names the plants whose verdict is left empty", async () => {
    const { notes } = await read("id,expected_verdict,answer\np,accept,x\nq,,y\n");
    expect(notes).toEqual([expect.stringMatching(/empty for "q", so known-bad is assumed/)]);
  });

  it("takes `expected` for the verdict only when it holds verdicts", async () => {
    const labelled = await read("id,expected,answer\np,Pass,x\n");
    expect(labelled.plants[0]).toMatchObject({ expectedVerdict: "accept" });
    expect(labelled.columns).toEqual(["answer"]);
    expect((await read("id,expected,answer\np,42,x\n")).columns).toEqual(["expected", "answer"]);
  });

  it.each([
    [
      "id,expected_verdict\np,maybe\n",
      /line 2, column "expected_verdict": "maybe" is not a verdict/,
    ],
    ["id,expected_verdit,a\np,accept,x\n", /"expected_verdit": it holds verdicts/],
    [`id,a\n${"p".repeat(129)},x\n`, /line 2.*itemIdBytes/],
    ["id,a,is_correct\np,x,FALSE\nq,y,TRUE\n", /"is_correct": it looks like the right answers/],
    ["id,a,expected\np,x,0\nq,y,1\n", /"expected": it looks like the right answers/],
    ["id,a\n", /has no rows/],
  ])("refuses %j", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

describe("what the grader sees", () => {
  it("holds no label, score, note or own id of either file", async () => {
    const { columns, plants, items, notes } = await read(
      "id,item_id,Expected Verdict,kind,Score,why,plant_change,answer\np,q,reject,k,0,off,c,x\n",
      "ticket,humanScore,label,answer\nr,1,good,y\n",
      { idColumn: "ticket" },
    );
    expect(columns).toEqual(["answer"]);
    expect([plants[0].content, items[0].content]).toEqual([{ answer: "x" }, { answer: "y" }]);
    expect(notes.join()).toMatch(/"humanScore", "label", "item_id", "Score", "why"/);
  });

  it("holds no explanation that the real items lack, and warns of one where there are none", async () => {
    const plants = "id,answer,explanation\np,x,The sum is off.\n";
    expect((await read(plants, "id,answer\nr,y\n")).columns).toEqual(["answer"]);
    expect((await read(plants)).warnings.join()).toMatch(/"explanation" reaches the grader/);
    const both = await read(plants, "id,answer,explanation\nr,y,The sum is so.\n");
    expect(both.columns).toEqual(["answer", "explanation"]);
    expect(both.warnings.join()).not.toMatch(/reaches the grader/);
  });

  it("holds no label nested in an agent-eval plant", async () => {
    const item = { itemId: "i", humanScore: 0 };
    expect((await read([{ id: "p", item, answer: "x" }])).columns).toEqual(["answer"]);
  });

  it("follows --keep and --omit, but never for the verdict", async () => {
    const plants = "id,expected_verdict,score,a\np,reject,2-1,x\n";
    const chosen = await read(plants, undefined, { keep: ["score"], omit: ["A"] });
    expect(chosen.columns).toEqual(["score"]);
    await expect(read(plants, undefined, { keep: ["expectedVerdict"] })).rejects.toThrow(/show/);
    await expect(read(plants, undefined, { omit: ["b"] })).rejects.toThrow(/no column "b"/);
  });

  it("gives CSV plants the names, types and blanks of JSON items", async () => {
    const real = { n: 1, ok: true, code: "1", meta: { a: 1, b: 2 }, hint: null };
    const { plants, items, warnings } = await read(
      'id,Hint,meta,code,OK,N\np,,"{""b"":3,""a"":4}",7,FALSE,2\n',
      [{ id: "r", ...real }],
    );
    const { content } = plants[0];
    expect(content).toEqual({ n: 2, ok: false, code: "7", meta: { a: 4, b: 3 }, hint: null });
    expect(Object.keys(content.meta)).toEqual(["a", "b"]);
    expect(items[0].content).toEqual(real);
    expect(warnings).toEqual([]);
  });

  it("gives JSON plants the text cells of CSV items", async () => {
    const { plants } = await read([{ id: "p", n: 2 }], "id,n,hint\nr,1,\n");
    expect(plants[0].content).toEqual({ n: "2", hint: "" });
  });

  it("leaves no empty field that only plants have", async () => {
    const { plants } = await read(
      [{ id: "p", a: "x", b: null, c: "" }],
      [
        { id: "r", a: "y" },
        { id: "s", a: "y", b: 1 },
      ],
    );
    expect(Object.keys(plants[0].content)).toEqual(["a"]);
  });

  it("warns of copies, unless being one is the plant's fault", async () => {
    const plants = "id,kind,a\np,k,x\nq,k,y\nr,k,y\ns,duplicate,x\n";
    expect((await read(plants, "id,a\ni,x\n")).warnings).toEqual([
      expect.stringMatching(/2 plants have the same content.*: "p", "r"\./),
    ]);
  });

  it("warns of a type that still marks the plants", async () => {
    const { warnings } = await read("id,n\np,two\n", [{ id: "r", n: 1 }]);
    expect(warnings.join()).toMatch(/by the type of "n"/);
  });
});
