import { type Job, PROVIDERS, repositoryName } from "../schemas/keyless.ts";

/** Who stands behind what is said of where a run came from. */
export function describeSource(job: Job | null | undefined, done = "sealed"): string {
  if (!job)
    return `No CI provider vouches for where this run was ${done}. Its commit is the runner's own word.`;
  const workflow = job.workflow ? `, by ${job.workflow}` : "";
  return `${PROVIDERS[job.provider].name} vouches that this run was ${done} in ${repositoryName(job)}, at the commit ${job.commit} of ${job.ref}${workflow}. The service checked its token, and logged that.`;
}
