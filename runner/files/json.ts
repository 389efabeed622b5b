import { createScanner, type JSONScanner } from "jsonc-parser";
import { ValidationError } from "../../core/errors.ts";
import { placeOf } from "../../core/json/parse.ts";
import { quote } from "../../core/text/format.ts";
import { JsonNumber } from "../formats/tables/rows.ts";
import { checkReportLimit } from "./limits.ts";

const NUMBER = /^-?(?:\d|Infinity$)|^NaN$/;

/** A number, unless JavaScript would spell it otherwise. */
const keepSpelling = (text: string): unknown =>
  JSON.stringify(Number(text)) === text ? Number(text) : new JsonNumber(text);

/**
 * Reads the values of a JSON or JSON Lines text. Unlike JSON.parse it knows each object's line,
 * refuses a repeated key, keeps the spelling of numbers, and takes Python's NaN, a comma at the
 * end of a list and comments.
 */
export class JsonReader {
  /** The line on which each object near the top starts. */
  readonly lines: Map<unknown, number> = new Map();
  readonly #text: string;
  readonly #name: string;
  readonly #numberOf: (text: string) => unknown;
  readonly #scanner: JSONScanner;
  /** The first character of the current token. */
  #next: string | undefined;
  #nodes = 0;

  constructor(text: string, name: string, numberOf = keepSpelling) {
    // Files that were joined keep their byte order marks.
    this.#text = text.replace(/^\ufeff/gm, " ");
    this.#name = name;
    this.#numberOf = numberOf;
    this.#scanner = createScanner(this.#text, true);
    this.#advance();
  }

  readAll(): { line: number; value: unknown }[] {
    const values = [];
    while (this.#next !== undefined) {
      values.push({ line: this.#scanner.getTokenStartLine() + 1, value: this.#value(0) });
      this.#take(",");
    }
    return values;
  }

  /** Gives the token that it leaves: a string's content, or any other token's text. */
  #advance(): string {
    const token = this.#scanner.getTokenValue();
    this.#scanner.scan();
    this.#next = this.#text[this.#scanner.getTokenOffset()];
    return token;
  }

  #take(char: string): boolean {
    if (this.#next !== char) return false;
    this.#advance();
    return true;
  }

  #fail(fault: string): never {
    const place = placeOf(this.#text, this.#scanner.getTokenOffset());
    throw new ValidationError(`${this.#name}, ${place}: ${fault}`, "malformed_json");
  }

  #expected(what: string): never {
    const rest = this.#text.slice(this.#scanner.getPosition());
    if (
      this.#next === undefined ||
      (this.#nodes > 0 && rest.trim() === "" && this.#scanner.getTokenError())
    ) {
      this.#fail("the JSON stops here. The file is cut short.");
    }
    const found = this.#text.slice(this.#scanner.getTokenOffset()).split(/[\r\n]/, 1)[0] as string;
    this.#fail(`this is not JSON: expected ${what} but found ${quote(found, 30)}.`);
  }

  #value(depth: number): unknown {
    if (this.#next === '"') return this.#string();
    if (this.#next === "{" || this.#next === "[") {
      checkReportLimit("reportDepth", depth + 1, this.#name);
      checkReportLimit("reportNodes", ++this.#nodes, this.#name);
      if (this.#next === "{") return this.#object(depth);
      const list: unknown[] = [];
      this.#each("]", () => list.push(this.#value(depth + 1)));
      return list;
    }
    // The scanner parts the sign from -Infinity.
    const sign = this.#scanner.getTokenValue() === "-" ? this.#advance() : "";
    const word = sign + this.#scanner.getTokenValue();
    const isNumber = NUMBER.test(word) && !this.#scanner.getTokenError();
    if (!isNumber && !/^(?:true|false|null)$/.test(word)) this.#expected("a value");
    this.#advance();
    return isNumber ? this.#numberOf(word) : JSON.parse(word);
  }

  #each(close: string, read: () => void): void {
    this.#advance();
    while (!this.#take(close)) {
      read();
      if (!this.#take(",") && this.#next !== close) this.#expected(`a comma or ${close}`);
    }
  }

  #object(depth: number): Record<string, unknown> {
    const line = this.#scanner.getTokenStartLine() + 1;
    const members = new Map<string, unknown>();
    this.#each("}", () => {
      if (this.#next !== '"') this.#expected("a key in double quotes");
      const key = this.#scanner.getTokenValue();
      if (members.has(key)) this.#fail(`the key ${quote(key)} appears twice. Keep one.`);
      this.#string();
      if (!this.#take(":")) this.#expected("a colon");
      members.set(key, this.#value(depth + 1));
    });
    const object = Object.fromEntries(members);
    if (depth <= 2) this.lines.set(object, line);
    return object;
  }

  #string(): string {
    if (!this.#scanner.getTokenError()) return this.#advance();
    this.#fail("this string is cut short, or holds a raw line break, a tab or a bad escape.");
  }
}
