const KEPT_AT_EACH_END = 32_768;

/** Keeps the start and the end of a log of any length. */
export class BoundedLog {
  #head = "";
  #tail = "";
  #length = 0;

  add(text: string): void {
    this.#length += text.length;
    const room = KEPT_AT_EACH_END - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail += text.slice(room);
    if (this.#tail.length > 2 * KEPT_AT_EACH_END) this.#tail = this.#tail.slice(-KEPT_AT_EACH_END);
  }

  toString(): string {
    const tail = this.#tail.slice(-KEPT_AT_EACH_END);
    const cut = this.#length - this.#head.length - tail.length;
    const gap = cut > 0 ? `\n[${cut} characters left out]\n` : "";
    return (this.#head + gap + tail).toWellFormed();
  }
}

/** Looks for exact texts in one stream, wherever its chunks happen to be cut. */
export class WitnessSearch {
  readonly found = new Set<string>();
  readonly #wanted: readonly string[];
  readonly #overlap: number;
  #recent = "";

  constructor(wanted: readonly string[]) {
    this.#wanted = wanted;
    this.#overlap = wanted.reduce((most, text) => Math.max(most, text.length), 0);
  }

  add(text: string): void {
    if (this.#overlap === 0) return;
    const window = this.#recent + text;
    for (const witness of this.#wanted) if (window.includes(witness)) this.found.add(witness);
    this.#recent = window.slice(-this.#overlap);
  }
}
