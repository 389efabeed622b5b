import { quote } from "../core/text/format.ts";
import { type Job, PROVIDERS, repositoryName, shortBranch } from "../schemas/keyless.ts";
import type { Provenance } from "../schemas/receipts.ts";

/** Who stands behind what is said of where a run came from. */
export function describeSource(job: Job | null | undefined, done = "sealed"): string {
  if (!job)
    return `No CI provider vouches for where this run was ${done}. Its commit is the runner's own word.`;
  const workflow = job.workflow ? `, by ${job.workflow}` : "";
  return `${PROVIDERS[job.provider].name} vouches that this run was ${done} in ${repositoryName(job)}, at the commit ${job.commit} of ${job.ref}${workflow}. The service checked its token, and logged that.`;
}

type Origin = { [Name in "branch" | "codeSha" | "modelVersions"]?: Provenance[Name] | undefined };

const factsOf = ({ branch, codeSha, modelVersions = {} }: Origin) =>
  new Map([
    ["the branch", branch && shortBranch(branch).replace(/-dirty$/, "")],
    ["the commit", codeSha],
    ...Object.entries(modelVersions).map(([role, version]) => [`the ${role}`, version] as const),
  ]);

/** A run is listed under its seal's origin, which its evidence need not share. */
export function describeDrift(sealed: Origin, evidence: readonly Origin[]): string | undefined {
  const first = factsOf(sealed);
  const changes = evidence
    .flatMap((origin) => [...factsOf(origin)])
    .flatMap(([name, is]) => {
      const was = first.get(name);
      return was && is && was !== is ? `${name} ${quote(is)}, not ${quote(was)}` : [];
    });
  if (changes.length === 0) return undefined;
  return `Evidence names ${[...new Set(changes)].join("; ")}. The run and its badge go by the seal, so seal again if what is tested has changed.`;
}
