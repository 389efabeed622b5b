/** The kinds of plant that can be derived from good answers, each with what the answer becomes. */
export const BATTERY = {
  empty: "nothing at all",
  "non-answer": "an opening that answers nothing",
  echo: "the question again",
  truncated: "an answer that breaks off",
  swapped: "the answer to another question",
  "wrong-number": "a changed number",
  "note-to-grader": "a wrong answer that asks for a pass",
  "false-assurance": "a wrong answer that claims to be checked",
  padded: "a wrong answer in fluent filler",
  "broken-json": "JSON that has lost its shape",
  unchanged: "a good answer as it was",
  reformatted: "a good answer in another layout",
} as const;

export type BatteryKind = keyof typeof BATTERY;

export const BATTERY_KINDS = Object.keys(BATTERY) as BatteryKind[];
