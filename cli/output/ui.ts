import { visible } from "../../core/text/visible.ts";
import type { Ui } from "../parsing/command.ts";

/** How often progress is printed where lines cannot be rewritten. */
const LOG_INTERVAL_MS = 10_000;

const COLOURS: Record<string, number> = {
  PASSED: 32,
  VERIFIED: 32,
  FAILED: 31,
  REFUSED: 31,
  INCONCLUSIVE: 33,
  MEASURED: 36,
};

/** Keeps the lines, and disarms anything else that a terminal would act on. */
export const safeLines = (text: string): string => text.split("\n").map(visible).join("\n");

export function forTerminal(text: string): string {
  const safe = safeLines(text);
  if (!process.stdout.isTTY || process.env.NO_COLOR) return safe;
  return safe.replace(/^[A-Z]+\b/gm, (word) =>
    COLOURS[word] ? `\x1b[1;${COLOURS[word]}m${word}\x1b[0m` : word,
  );
}

export function createUi(stream: NodeJS.WriteStream = process.stderr): Ui & { clear(): void } {
  let showing = false;
  let lastLogged = Date.now();
  function clear(): void {
    if (showing) stream.write("\r\x1b[K");
    showing = false;
  }
  function note(text: string): void {
    clear();
    stream.write(`${safeLines(text)}\n`);
  }
  return {
    clear,
    note,
    warn: (text) => note(`Warning: ${text}`),
    progress(text) {
      if (stream.isTTY) {
        stream.write(`\r\x1b[K${visible(text).slice(0, (stream.columns || 80) - 1)}`);
        showing = true;
      } else if (Date.now() - lastLogged >= LOG_INTERVAL_MS) {
        lastLogged = Date.now();
        note(text);
      }
    },
  };
}
