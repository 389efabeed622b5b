import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { visible } from "../../../core/text/visible.ts";
import { shorten } from "../../../report/cells.ts";
import { tableCsv, verdictCsv } from "../../../report/csv.ts";
import { blocksHtml } from "../../../report/html/blocks.ts";
import { html } from "../../../report/html/markup.ts";
import { blocksMarkdown, markdownText, verdictMarkdown } from "../../../report/markdown.ts";
import { verifyCommand } from "../../../report/run.ts";
import { checkerBadge, runBadge } from "../../../report/svg/badge.ts";
import { HOSTILE, unsealed } from "./runs.ts";

const UNSEEN = /[^\P{Cc}\r\n]|[\u202a-\u202e\u2066-\u2069]/u;

const anyText = fc
  .array(
    fc.oneof(
      fc.constantFrom(...HOSTILE, ..."<>&\"'|\\;,=-_` \t\r\n"),
      fc.string({ unit: "binary", maxLength: 3 }),
    ),
    { maxLength: 6 },
  )
  .map((parts) => parts.join(""));
const holds = (check) => fc.assert(fc.property(anyText, check), { seed: 7, numRuns: 300 });

/** Throws unless it is well-formed. */
function readXml(source) {
  const read = { tags: [], text: "" };
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => read.tags.push(tag));
  parser.on("text", (text) => {
    read.text += text;
  });
  parser.write(source).close();
  return read;
}

test("any text in markup comes back from a parser as that text", () => {
  holds((text) => {
    const shown = visible(text).replace(/[\ufffe\uffff]/g, "\ufffd");
    expect(readXml(html`<p title="${text}">${text}</p>`.source)).toMatchObject({
      tags: [{ name: "p", attributes: { title: shown } }],
      text: shown,
    });
  });
});

test("every place in every block takes text as text", () => {
  const blocksOf = (text) => [
    { type: "note", text },
    { type: "warning", text },
    { type: "facts", title: text, facts: [[text, [text]]] },
    {
      type: "table",
      id: text,
      title: text,
      note: text,
      columns: [text, text],
      rows: [[text, { text, tone: "bad" }]],
    },
    {
      type: "rates",
      title: text,
      note: text,
      rates: [{ label: text, count: 1, total: 2, rate: 0.5, interval: null }],
    },
    { type: "histogram", title: text, note: text, bins: [{ from: 0, to: 1, count: 3 }] },
  ];
  const tagsOf = (text) =>
    readXml(html`<main>${blocksHtml(blocksOf(text))}</main>`.source).tags.map(({ name }) => name);
  const shapeOf = (text) =>
    blocksMarkdown(blocksOf(text))
      .join("\n\n")
      .replace(/\\.|&#8288;/g, "")
      .replace(/[^\n|<>[\]*`#]/g, "");
  for (const text of HOSTILE) {
    expect(tagsOf(text)).toEqual(tagsOf("plain"));
    expect(shapeOf(text)).toBe(shapeOf("plain"));
  }
});

test("a badge is well-formed whatever its figure says", () => {
  const record = { runs: { passed: 1, failed: 0, unfinished: 0 }, withdrawnFailures: 0 };
  holds((text) => {
    const latest = { standing: "passed", summary: { figure: { label: text, text } } };
    const svg = checkerBadge({ latest, record, newer: 0, unfinished: 0 });
    expect(
      readXml(svg)
        .tags.map(({ name }) => name)
        .join(" "),
    ).toBe("svg title clipPath rect g rect rect g text text");
    expect(svg).not.toMatch(UNSEEN);
  });
});

test("Markdown keeps all of a text, and leaves none of it live", () => {
  holds((text) => {
    const escaped = markdownText(text);
    expect(escaped.replace(/\\(.)|&#8288;/g, "$1")).toBe(visible(text.trim()));
    expect(escaped.replace(/\\.|&#8288;/g, "x")).not.toMatch(
      /[<>[\]|*`&#~$\n]|:\/\/|^[-+=]|^\d+[.)] /,
    );
  });
  expect(markdownText("@team fixes #12 :tada:")).toBe(
    "@&#8288;team fixes \\#&#8288;12 :&#8288;tada:",
  );
  expect(markdownText("judge@2 on snake_case, 0.5")).toBe("judge@2 on snake_case, 0.5");
});

test("a CSV field stays one field, and no spreadsheet runs it", () => {
  holds((text) => {
    const csv = tableCsv({ columns: ["text", "score"], rows: [[text, -1.5]] });
    const [, [field, score]] = parse(csv);
    expect(score).toBe("-1.5");
    expect(field.replaceAll("'", "")).toBe(visible(text).replaceAll("'", ""));
    for (const cell of csv.split(";").concat(field)) expect(cell).not.toMatch(/^[\s"]*[=+\-@]/);
  });
});

test("no form of a report carries a control character or a direction override", async () => {
  const run = await unsealed({ ids: HOSTILE, miss: [...HOSTILE.keys()] });
  for (const render of [verdictMarkdown, verdictCsv]) {
    expect(render(run)).toContain("u202egnp.exe");
    expect(render(run)).not.toMatch(UNSEEN);
  }
  expect(runBadge(run)).toContain("0/11 · failed, unsealed");
});

test("the Markdown of a huge run fits a GitHub comment", async () => {
  const ids = Array.from({ length: 2000 }, (_, at) => `${at}${"|".repeat(60)}`);
  const markdown = verdictMarkdown(await unsealed({ ids, miss: [...ids.keys()] }));
  expect(markdown).toContain("and 1,980 more");
  const wide = {
    type: "table",
    id: "a",
    title: "A",
    columns: ["a"],
    rows: Array(20).fill(["|".repeat(200)]),
  };
  expect(blocksMarkdown(Array(100).fill(wide)).at(-1)).toBe("97 sections did not fit here.");
  expect(markdown.length).toBeLessThan(65_536);
});

test("shortening never cuts a character in two", () => {
  expect(["a😀b😀", "😀😀😀"].map((text) => shorten(text, 4))).toEqual(["a😀…", "😀…"]);
});

test("an address cannot add to the verify command", () => {
  expect(verifyCommand("https://a.example/p/a?x=$(id)&y='")).toBe(
    "catchproof verify 'https://a.example/p/a?x=$(id)&y=%27' --log-key LOG_KEY",
  );
});
