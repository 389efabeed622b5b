import type { ExpectedVerdict } from "../../schemas/plants.ts";

/** `Item ID`, `item_id` and `itemId` are one name. */
export const columnKey = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, "");

const ACCEPT = /^(?:accept(?:ed)?|pass(?:ed)?|approved?|good|correct|valid|ok)$/;
const REJECT = /^(?:reject(?:ed)?|fail(?:ed)?|bad|incorrect|wrong|invalid)$/;

/** Models write `Pass.` and `**FAIL**`. */
export const bareWord = (text: string): string =>
  text
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/^\**([a-z]+)[*.!]*$/, "$1");

/** The verdict that a word such as `pass` or `reject` names. */
export function verdictNamed(text: string): ExpectedVerdict | undefined {
  const word = bareWord(text);
  if (ACCEPT.test(word)) return "accept";
  return REJECT.test(word) ? "reject" : undefined;
}

const FIRST = /^(?:a|1|first|a>+b|b<+a)$/;
const SECOND = /^(?:b|2|second|b>+a|a<+b)$/;
const TIE = /^(?:tie|draw|both|neither|equal|same|a=+b|b=+a)$/;

/** Which of two columns a text prefers. Null is a tie; undefined is anything else. */
export function winnerNamed(
  text: string,
  columns: readonly [string, string],
): 0 | 1 | null | undefined {
  const named = columns.map(columnKey).indexOf(columnKey(text));
  if (named === 0 || named === 1) return named;
  // Judges write `[[A>B]]`, `Output (a)` and `model_b`.
  const bare = bareWord(text).replace(/[\s[\]()_]/g, "");
  const word = bare.replace(/^(?:output|answer|response|model|assistant)|(?<=^\d)\.0$/g, "");
  if (FIRST.test(word)) return 0;
  if (SECOND.test(word)) return 1;
  return TIE.test(word) ? null : undefined;
}

/** `score` for `result.score`. */
export const memberOf = (column: string): string =>
  columnKey(column.slice(column.lastIndexOf(".") + 1));
