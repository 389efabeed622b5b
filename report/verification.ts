import type { Verification } from "../schemas/bundle.ts";

/** A mistake of the reader's must not read like a forgery, nor a forgery like a mistake. */
const MISHAPS: Record<string, string> = {
  format: "Nothing was checked: this is not the run's bundle, or it is damaged.",
  "pinned-key": "Nothing was checked: the key is mistyped, or is another project's.",
  erased: "Nothing can be checked: the run's contents were erased.",
};

/** Why a bundle was refused, and whether that speaks against its proof. */
export function refusalOf({ checks }: Verification): { headline: string; isMishap: boolean } {
  const { name = "" } = checks.find(({ status }) => status === "failed") ?? {};
  const altered = name === "bodies" ? ": something was altered after it was signed" : "";
  return {
    headline: MISHAPS[name] ?? `The proof does not hold${altered}.`,
    isMishap: name in MISHAPS,
  };
}
