import { compareContenders, contenderOf } from "../../core/compare/compare.ts";
import { CatchproofError } from "../../core/errors.ts";
import { checkerName } from "../../core/runs/judge.ts";
import {
  comparisonBlocks,
  comparisonCsv,
  comparisonMarkdown,
  describeSide,
  labelOf,
} from "../../report/comparison.ts";
import { blocksHtml } from "../../report/html/blocks.ts";
import { html } from "../../report/html/markup.ts";
import { buttons, heroHtml, pairs } from "../../report/html/parts.ts";
import { linkHtml } from "../../report/html/shell.ts";
import type { RouteRequest } from "../http/route.ts";
import { readRun } from "../runs/settle.ts";
import { readView } from "../runs/view.ts";
import { type Form, Links } from "./links.ts";
import { FORM_NAMES } from "./run.ts";
import { type SectionQuery, send, sendPage } from "./send.ts";

export async function serveComparison(
  request: RouteRequest,
  older: string,
  newer: string,
  form: Form,
  shown: SectionQuery = { page: 1 },
): Promise<Response> {
  if (form === "svg") throw new CatchproofError("not_found", "A comparison has no badge.");
  const read = async (id: string) =>
    contenderOf(await readView(request.project, await readRun(request.project, id), request.base));
  // One after the other, so that only one verdict is in memory at a time.
  const comparison = compareContenders(await read(older), await read(newer));
  const lifetime = comparison.older.outcome && comparison.newer.outcome ? "settled" : "never";
  if (form === "json") return send(request, form, JSON.stringify(comparison), lifetime);
  if (form === "md") return send(request, form, comparisonMarkdown(comparison), lifetime);
  if (form === "csv") return send(request, form, comparisonCsv(comparison), lifetime);

  const links = new Links(request);
  const { label, tone } = labelOf(comparison);
  const sides = pairs([
    ["Older run", linkHtml({ text: describeSide(comparison.older), href: links.run(older) })],
    ["Newer run", linkHtml({ text: describeSide(comparison.newer), href: links.run(newer) })],
  ]);
  const href = (section: string, page: number): string =>
    links.comparison(older, newer, "html", { section, page });
  return sendPage(
    request,
    {
      title: `Comparison: ${label}`,
      description: comparison.headline,
      trail: links.trail(checkerName(comparison.newer.checker ?? ""), { text: "Comparison" }),
      footer: FORM_NAMES.filter(([other]) => other !== "svg").map(([other, text]) => ({
        text,
        href: links.comparison(older, newer, other),
      })),
      main: [
        heroHtml({
          label,
          tone,
          about: "two runs, paired by id",
          headline: comparison.headline,
          context: [
            sides,
            html`<p class="row">${buttons([{ text: "Back to the newer run", href: links.run(newer) }])}</p>`,
          ],
        }),
        blocksHtml(comparisonBlocks(comparison), { ...shown, href }),
      ],
    },
    lifetime,
  );
}
