// Verdicts are signed down to their reasons, and these functions spell them. Whatever they give
// for a released classifier must never change. Text for people uses core/text/format.ts.

/** Quotes a user's text inside a message, cut to a readable length. */
export function quote(text: string, most = 80): string {
  return JSON.stringify(text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text);
}

/** Groups digits by hand, because verdicts must not depend on a runtime's locale data. */
export const formatCount = (count: number): string =>
  String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export const NOT_MEASURED = "not measured";

/** Rounding never turns a miss into 100%, nor a hit into 0%. */
export function percent(share: number | null): string {
  if (share === null) return NOT_MEASURED;
  const rounded = Math.round(share * 1000) / 10;
  if (rounded === 100 && share < 1) return ">99.9%";
  if (rounded === 0 && share > 0) return "<0.1%";
  return `${rounded}%`;
}

/** Names the first few ids and counts the rest. */
export function nameSome(ids: readonly string[], most = 5): string {
  const named = ids.slice(0, most).map((id) => quote(id));
  const rest = ids.length - named.length;
  return named.join(", ") + (rest > 0 ? ` and ${formatCount(rest)} more` : "");
}
