import type { Claim, ClaimProvenance } from "../../../schemas/adaptation.ts";

const named = (...texts: string[]): boolean => texts.every((text) => text.trim() !== "");

export const isFromImplementation = ({ provenance }: Claim): boolean =>
  provenance.kind === "agent-from-implementation";

/** Whether a claim names a source that does not depend on the implementation, or a promotion. */
export function isAdmissible({ provenance: source }: Claim): boolean {
  switch (source.kind) {
    case "human":
      return named(source.author);
    case "spec":
      return named(source.ref, source.commit);
    case "agent-from-spec":
      return named(source.ref, source.acceptedBy);
    case "agent-from-implementation":
      return (
        source.promotion !== undefined && named(source.promotion.by, String(source.promotion.at))
      );
  }
}

export function describeProvenance(source: ClaimProvenance): string {
  switch (source.kind) {
    case "human":
      return `written by ${source.author}`;
    case "spec":
      return `from ${source.ref} at ${source.commit}`;
    case "agent-from-spec":
      return `transcribed by an agent from ${source.ref}, accepted by ${source.acceptedBy}`;
    case "agent-from-implementation": {
      const { promotion } = source;
      const standing = promotion
        ? `promoted by ${promotion.by} at ${promotion.at}`
        : "not promoted";
      return `derived by an agent from the implementation, ${standing}`;
    }
  }
}

/** Text without the differences that a copy picks up: ASCII case, spacing and a final stop. */
export const gist = (text: string): string =>
  text
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase())
    .replace(/\s+/g, " ")
    .trim()
    .replace(/ ?[.!]$/, "");
