/** The ways in which a model's reply ends by itself. Providers have too many words for the rest. */
const FINISHED =
  /^(?:stop(?:.?sequence)?|end(?:.?turn)?|eos(?:.?token)?|(?:tool|function).?(?:calls?|use)|complete(?:d)?|finish(?:ed)?|normal|success)$/i;

/** Whether a finish reason is given, and is not that of a whole reply. */
export const endedEarly = (reason: unknown): boolean =>
  typeof reason === "string" && reason !== "" && !FINISHED.test(reason);

/** A judge that is allowed no more than this is wanted for one word, and is cut off on purpose. */
export const ONE_WORD_TOKENS = 5;
