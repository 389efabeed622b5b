import type { Standing, Summary } from "../../schemas/common.ts";
import type { TrackRecord } from "../../schemas/lists.ts";
import { describeInterval, roughly } from "../cells.ts";
import type { Tone } from "../document.ts";
import { recordTerms, TONES } from "../standing.ts";
import { type Content, html, type Markup } from "./markup.ts";
import type { Link } from "./shell.ts";

/** Each tone has a shape too, for readers who cannot tell the colours apart. Drawn around 0,0. */
const MARKS: Record<Tone, string> = {
  good: "M-4 0l3 3 5-6",
  bad: "M-3-3l6 6m0-6l-6 6",
  unsure: "M0-4v4m0 3.5v.1",
  neutral: "M-3-2h6m-6 4h6",
};

export const markPath = (tone: Tone): Markup => html`<path class="mark" d="${MARKS[tone]}"/>`;

export const pill = (label: string, tone: Tone): Markup =>
  html`<span class="pill ${tone}">
    <svg width="11" height="11" viewBox="-5 -5 10 10" aria-hidden="true">${markPath(tone)}</svg>
    ${label.charAt(0).toUpperCase() + label.slice(1)}
  </span>`;

export const card = (title: string, body: Content, id?: string): Markup =>
  html`<section class="card"${id && html` id="${id}"`}><h2>${title}</h2>${body}</section>`;

export const warning = (text: string): Markup => html`<p class="warning unsure">${text}</p>`;

export const pairs = (rows: readonly (readonly [string, Content])[]): Markup =>
  html`<dl class="pairs">${rows.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;

export const buttons = (links: readonly Link[]): Markup[] =>
  links.map(({ text, href }) => html`<a class="button" href="${href}">${text}</a>`);

/** A figure that reads `18/20` is a share; any other is a score on a scale of its own. */
export const isShare = ({ text }: Summary["figure"]): boolean => /^\d+\/\d+$/.test(text);

export function figureInterval(figure: Summary["figure"]): string | null {
  const { interval } = figure;
  if (!interval) return null;
  return isShare(figure)
    ? describeInterval(interval)
    : `${roughly(interval.lower)} to ${roughly(interval.upper)}`;
}

export function figureHtml(figure: Summary["figure"] | undefined): Content {
  if (!figure) return null;
  const { text, label } = figure;
  return html`<p class="figure${(text.length > 9 || /[a-z]/.test(text)) && " long"}"><b>${text}</b> <small>${label}</small></p>`;
}

export function recordHtml(record: TrackRecord, hrefOf?: (standing: Standing) => string): Markup[] {
  return recordTerms(record).map(([standing, text]) => {
    if (record.runs[standing] === 0) return html`<span class="chip none">${text}</span> `;
    return hrefOf
      ? html`<a class="chip ${TONES[standing]}" href="${hrefOf(standing)}">${text}</a> `
      : html`<span class="chip ${TONES[standing]}">${text}</span> `;
  });
}

export interface Hero {
  label: string;
  tone: Tone;
  /** Stands beside the label. */
  about: Content;
  headline: string;
  figure?: Summary["figure"] | undefined;
  reasons?: readonly string[];
  /** What a reader needs in order to weigh the headline. */
  context?: readonly Content[];
  /** Of the heading, where the page has a title of its own. */
  level?: 1 | 2;
}

const REASONS_SHOWN = 10;

/** The top of a page: the answer, for a reader who has ten seconds. */
export function heroHtml(hero: Hero): Markup {
  const { label, tone, about, headline, figure, reasons = [], level = 1 } = hero;
  const context = hero.context?.filter(Boolean) ?? [];
  const rest = reasons.length - REASONS_SHOWN;
  const listed = [...reasons.slice(0, REASONS_SHOWN), ...(rest > 0 ? [`and ${rest} more`] : [])];
  return html`<section class="card hero ${tone}">
    <div class="lead">
      <div class="stack">
        <p class="row">${pill(label, tone)} <span class="muted">${about}</span></p>
        <h${level}>${headline}</h${level}>
        ${listed.length === 1 && html`<p>${listed}</p>`}
        ${listed.length > 1 && html`<ul>${listed.map((reason) => html`<li>${reason}</li>`)}</ul>`}
      </div>
      ${figureHtml(figure)}
    </div>
    ${context.length > 0 && html`<div class="stack">${context}</div>`}
  </section>`;
}
