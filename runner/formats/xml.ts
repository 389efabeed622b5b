import { SaxesParser } from "saxes";
import { ValidationError } from "../../core/errors.ts";
import { checkReportLimit } from "../files/limits.ts";

export interface XmlElement {
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  comments: string[];
  text: string;
  line: number;
}

/** XML forbids these, yet test runners copy them from coloured output into their reports. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being looked for
const FORBIDDEN = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;
const REFERENCE = /&#(x[\da-fA-F]{1,8}|\d{1,10});/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above
const COLOUR = /(?:\x1b|&#27;|&#x1[bB];)\[[\d;]{0,40}m/g;

/** A reference to a forbidden character counts as the character. Java writes emoji as two. */
function allowed(reference: string, digits: string): string {
  const code = Number(`0${digits}`);
  if (code >= 0xd800 && code <= 0xdfff) return String.fromCharCode(code);
  return code > 0x10ffff || String.fromCodePoint(code).search(FORBIDDEN) === 0
    ? "\ufffd"
    : reference;
}

/** Strict about structure, so that a truncated file is refused. Entities are never expanded. */
export function parseXml(text: string, name: string): XmlElement {
  const parser = new SaxesParser();
  const open: XmlElement[] = [];
  let root: XmlElement | undefined;
  let elements = 0;
  let ended = false;

  parser.on("error", ({ message }) => {
    const cause = message.replace(/^\d+:\d+: /, "").slice(0, 200);
    const unclosed = open.at(-1);
    throw new ValidationError(
      ended && unclosed
        ? `${name} is cut short: its XML stops at line ${parser.line}, inside <${unclosed.name}>. Did the tool that wrote it finish?`
        : `${name} is not well-formed XML at line ${parser.line}, column ${parser.column}: ${cause}`,
    );
  });
  parser.on("doctype", () => {
    throw new ValidationError(
      `${name} has a DOCTYPE at line ${parser.line}. Reports need none and entities are never expanded, so remove it.`,
    );
  });
  parser.on("opentag", ({ name: tag, attributes }) => {
    checkReportLimit("reportDepth", open.length + 1, name);
    checkReportLimit("reportNodes", ++elements, name);
    const { line } = parser;
    const element = { name: tag, attributes, children: [], comments: [], text: "", line };
    open.at(-1)?.children.push(element);
    open.push(element);
    root ??= element;
  });
  parser.on("closetag", () => open.pop());
  parser.on("comment", (comment) => open.at(-1)?.comments.push(comment.trim()));
  const append = (piece: string): void => {
    const element = open.at(-1);
    if (element) element.text += piece;
  };
  parser.on("text", append);
  parser.on("cdata", append);

  parser.write(
    text
      .trimStart()
      .replace(COLOUR, "")
      .replace(FORBIDDEN, "\ufffd")
      .replace(REFERENCE, allowed)
      .toWellFormed(),
  );
  ended = true;
  parser.close();
  return root as XmlElement;
}

export const childNamed = (element: XmlElement, name: string): XmlElement | undefined =>
  element.children.find((child) => child.name === name);
