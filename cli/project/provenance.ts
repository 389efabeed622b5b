import { quote } from "../../core/text/format.ts";
import { describeDrift } from "../../report/provenance.ts";
import { findProvenance } from "../../runner/project/provenance.ts";
import type { Run } from "../../schemas/api.ts";
import type { ProvenanceInput } from "../../sdk/session.ts";
import { type Options, type Ui, UsageError, type Values } from "../parsing/command.ts";

export const PROVENANCE_OPTIONS = {
  model: {
    type: "strings",
    value: "ROLE=VERSION",
    help: "A model that took part, such as judge=gpt-4o-2024-08-06; may be repeated",
  },
  commit: { type: "string", value: "SHA", help: "The code's commit (default: git's HEAD)" },
  branch: {
    type: "string",
    value: "NAME",
    help: "The branch, to filter runs by (default: from CI or git)",
  },
} as const satisfies Options;

function parseModel(text: string): [string, string] {
  const at = text.indexOf("=");
  if (at === 0 || at === text.length - 1)
    throw new UsageError(`--model needs ROLE=VERSION, not ${quote(text)}.`);
  return at < 0 ? ["model", text] : [text.slice(0, at), text.slice(at + 1)];
}

export const collectProvenance = async (
  options: Values<typeof PROVENANCE_OPTIONS>,
): Promise<ProvenanceInput> =>
  findProvenance({
    codeSha: options.commit,
    branch: options.branch,
    modelVersions: Object.fromEntries(options.model.map(parseModel)),
  });

export function warnOfDrift({ provenance }: Run, sent: ProvenanceInput, ui: Ui): void {
  const drift = describeDrift(provenance, [sent]);
  if (drift) ui.warn(drift);
}
