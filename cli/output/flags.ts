import type { Options, Ui } from "../parsing/command.ts";

const camelCase = (flag: string): string =>
  flag.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

/** The library's messages name its options. A person at a terminal needs the flag instead. */
export function withFlags(message: string, options: Options): string {
  return message.replace(/the `([\w.]+)` option/gi, (mention, name) => {
    const found = Object.entries(options).find(
      ([flag, { libraryName = camelCase(flag) }]) => libraryName === name,
    );
    return found ? `--${found[0]}` : mention;
  });
}

export const uiWithFlags = (ui: Ui, options: Options): Ui => ({
  note: (text) => ui.note(withFlags(text, options)),
  warn: (text) => ui.warn(withFlags(text, options)),
  progress: (text) => ui.progress(withFlags(text, options)),
});
