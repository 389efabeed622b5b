import { cellLines, shorten } from "../cells.ts";
import { type Excerpt, excerpts } from "../difference.ts";
import type { Finding } from "../document.ts";
import { html, type Markup } from "./markup.ts";
import { pairs } from "./parts.ts";

const MOST_CHARACTERS = 1500;

const withBreaks = (text: string): Markup[] =>
  text
    .replaceAll("\t", "  ")
    .split(/\r?\n/)
    .map((line, at) => html`${at > 0 && html`<br>`}${line}`);

function excerptHtml({ sign, lead, changed, tail }: Excerpt): Markup {
  const text =
    (lead + changed + tail).trim() === ""
      ? html`<span class="absent">(nothing)</span>`
      : html`${withBreaks(lead)}${changed && html`<mark>${withBreaks(changed)}</mark>`}${tail}`;
  return html`<div class="${sign === "-" ? "bad" : "good"}"><b>${sign === "-" ? "−" : "+"}</b><bdi>${text}</bdi></div>`;
}

function findingHtml({ title, label, difference, facts = [] }: Finding): Markup {
  const rows = facts.map(
    ([name, value]) =>
      [
        name,
        html`<bdi>${withBreaks(shorten(cellLines(value).join("\n"), MOST_CHARACTERS))}</bdi>`,
      ] as const,
  );
  return html`<article class="finding stack">
    <p><code><bdi>${title}</bdi></code> ${label && html`<span class="chip ${label.tone}">${label.text}</span>`}</p>
    ${difference && html`<div class="difference">${excerpts(difference, MOST_CHARACTERS).map(excerptHtml)}</div>`}
    ${rows.length > 0 && pairs(rows)}
  </article>`;
}

export const findingsHtml = (findings: readonly Finding[]): Markup =>
  html`${findings.map((finding, at) => {
    const { group } = finding;
    const startsGroup = group !== undefined && group !== findings[at - 1]?.group;
    return [startsGroup && html`<h3 class="group"><bdi>${group}</bdi></h3>`, findingHtml(finding)];
  })}`;
