import { visible } from "../../core/text/visible.ts";

/** Finished HTML or SVG. Everything else that goes into `html` is text. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** XML has no way to spell these, and one of them would break a whole badge. */
const NOT_XML = /[\ufffe\uffff\p{Cs}]/gu;

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return "";
  if (typeof content === "object") return content.map(sourceOf).join("");
  return visible(String(content))
    .replace(NOT_XML, "\ufffd")
    .replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

const unindented = new WeakMap<TemplateStringsArray, string[]>();

/** Escapes every value. A line break in the template, with its indentation, stands for nothing. */
export function html(template: TemplateStringsArray, ...values: readonly Content[]): Markup {
  const parts = unindented.get(template) ?? template.map((part) => part.replace(/\n\s*/g, ""));
  unindented.set(template, parts);
  return new Markup(parts.reduce((done, part, at) => done + sourceOf(values[at - 1]) + part));
}
