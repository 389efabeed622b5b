import { ValidationError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { LIMITS } from "../../schemas/limits.ts";
import { JsonNumber } from "./rows.ts";

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|NaN|-?Infinity/y;
const COMMENT = /\/\/[^\r\n]*/y;
const WORDS = [
  ["true", true],
  ["false", false],
  ["null", null],
] as const;

/**
 * Reads the values of a JSON or JSON Lines text. Unlike JSON.parse it knows each object's line,
 * refuses a repeated key, keeps the spelling of numbers, and takes Python's NaN, a comma at the
 * end of a list and `//` comments.
 */
export class JsonReader {
  /** The line on which each object near the top starts. */
  readonly lines: Map<unknown, number> = new Map();
  readonly #text: string;
  readonly #name: string;
  #at = 0;
  #line = 1;
  #lineStart = 0;

  constructor(text: string, name: string) {
    this.#text = text;
    this.#name = name;
  }

  readAll(): { line: number; value: unknown }[] {
    const values = [];
    while (this.#peek() !== undefined) {
      values.push({ line: this.#line, value: this.#value(0) });
      this.#take(",");
    }
    return values;
  }

  #fail(fault: string): never {
    const place = `line ${this.#line}, column ${this.#at - this.#lineStart + 1}`;
    throw new ValidationError(`${this.#name}, ${place}: ${fault}`, "malformed_json");
  }

  #expected(what: string): never {
    if (this.#peek() === undefined) this.#fail("the JSON stops here. The file is cut short.");
    const [found = ""] = this.#text.slice(this.#at, this.#at + 30).split(/[\r\n]/);
    this.#fail(`this is not JSON: expected ${what} but found ${quote(found)}.`);
  }

  #match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#text)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  /** The next character that is neither space nor comment. */
  #peek(): string | undefined {
    for (;;) {
      const char = this.#text[this.#at];
      if (char === "/" && this.#match(COMMENT)) continue;
      if (char === undefined || !" \t\r\n\ufeff".includes(char)) return char;
      this.#at++;
      if (char === "\n" || (char === "\r" && this.#text[this.#at] !== "\n")) {
        this.#line++;
        this.#lineStart = this.#at;
      }
    }
  }

  #take(char: string): boolean {
    if (this.#peek() !== char) return false;
    this.#at++;
    return true;
  }

  #value(depth: number): unknown {
    if (depth > LIMITS.jsonDepth) this.#fail(`it nests deeper than ${LIMITS.jsonDepth} levels.`);
    if (this.#peek() === '"') return this.#string();
    if (this.#take("{")) return this.#object(depth);
    if (this.#take("[")) {
      const list: unknown[] = [];
      this.#each("]", () => list.push(this.#value(depth + 1)));
      return list;
    }
    const number = this.#match(NUMBER);
    if (number !== undefined) {
      const value = Number(number);
      return JSON.stringify(value) === number ? value : new JsonNumber(number);
    }
    const word = WORDS.find(([text]) => this.#text.startsWith(text, this.#at));
    if (!word) this.#expected("a value");
    this.#at += word[0].length;
    return word[1];
  }

  #each(close: string, read: () => void): void {
    while (!this.#take(close)) {
      read();
      if (!this.#take(",") && this.#peek() !== close) this.#expected(`a comma or ${close}`);
    }
  }

  #object(depth: number): Record<string, unknown> {
    const line = this.#line;
    const members = new Map<string, unknown>();
    this.#each("}", () => {
      if (this.#peek() !== '"') this.#expected("a key in double quotes");
      const key = this.#string();
      if (members.has(key)) this.#fail(`the key ${quote(key)} appears twice. Keep one.`);
      if (!this.#take(":")) this.#expected("a colon");
      members.set(key, this.#value(depth + 1));
    });
    const object = Object.fromEntries(members);
    if (depth <= 2) this.lines.set(object, line);
    return object;
  }

  #string(): string {
    const text = this.#text;
    let end = this.#at + 1;
    while (end < text.length && text[end] !== '"') end += text[end] === "\\" ? 2 : 1;
    if (end >= text.length) this.#fail("this string never ends. The file may be cut short.");
    let value: string;
    try {
      value = JSON.parse(text.slice(this.#at, end + 1));
    } catch {
      this.#fail("this string is cut short, or holds a raw line break, a tab or a bad escape.");
    }
    this.#at = end + 1;
    return value;
  }
}
