import { digestOf } from "../../core/crypto/hash.ts";
import { CatchproofError, ValidationError } from "../../core/errors.ts";
import { canonicalBytes } from "../../core/json/canonical.ts";
import { validate } from "../../core/json/validate.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { OpenBrief } from "../../core/runs/brief.ts";
import { checkerName, openPlan } from "../../core/runs/judge.ts";
import { checkRunBytes } from "../../core/runs/parts.ts";
import { branchOf, otherCheckout, shortBranch } from "../../schemas/keyless.ts";
import { LIMITS } from "../../schemas/limits.ts";
import { BODIES, Opening } from "../../schemas/receipts.ts";
import { parseOrStop } from "../../schemas/stop-early.ts";
import { checkPrecedents } from "../runs/precedents.ts";
import { chunksOf, insertBody } from "../store/bodies.ts";
import { recordReuse } from "../store/reuse.ts";
import { insertRun, markRevealed } from "../store/runs.ts";
import type { RunRow } from "../store/schema.ts";
import type { Handler } from "./handler.ts";

const edited = (): ValidationError =>
  new ValidationError(
    "The opening is not what the seal commits to: the plan or its salt has changed.",
    "plan_mismatch",
  );

export const seal: Handler = {
  identity: ({ run }) => `seal:${run}`,
  conflict: ({ run }) => new CatchproofError("run_exists", `${run} was sealed with another plan.`),

  async effects({ project, submission, receipt, job }) {
    const body = validate(BODIES.seal, submission.body, "body");
    const kind = KINDS[body.kind];
    const { brief } = new OpenBrief(kind, body.brief);
    const total = brief.ids.length;
    const place = { project: project.name, run: receipt.run as string };
    const name = checkerName(body.checker);

    const held = submission.opening !== undefined;
    if (!held && kind.decisions) {
      throw new ValidationError(
        `A plan of the kind ${kind.name} rests on the log, so it cannot be withheld.`,
      );
    }
    if (held && (await digestOf(submission.opening)) !== body.commitment) throw edited();
    const plan = held ? await openPlan(kind, body, submission.opening) : undefined;
    const precedents = kind.decisions
      ? await checkPrecedents(project, kind.decisions, plan, name)
      : [];

    // Written again, since keeping the text while the plan is checked would not fit a Worker.
    const opening = held ? canonicalBytes(submission.opening) : new Uint8Array();
    checkRunBytes(
      opening.length + (kind.leastBytes?.(brief) ?? 0),
      "The plan with its shortest answers",
    );
    const row = insertRun({
      project: project.name,
      id: place.run,
      kind: body.kind,
      checker: body.checker,
      checkerName: name,
      branch: job
        ? (otherCheckout(job.event, job.commit, receipt.provenance?.codeSha) ?? branchOf(job))
        : ((receipt.provenance?.branch && shortBranch(receipt.provenance.branch)) ?? null),
      job: job ? JSON.stringify(job) : null,
      provenance: JSON.stringify(receipt.provenance),
      sealer: receipt.keyId,
      sealDigest: receipt.bodyDigest,
      commitment: body.commitment,
      hasPlan: Number(held),
      precedents: JSON.stringify(precedents),
      total,
      bytesLeft: LIMITS.runBytes - opening.length,
      partsLeft: LIMITS.evidencePartsPerRun,
      sealedAt: new Date().toISOString(),
    });
    const reuse = await recordReuse(place, held ? kind.reusableIds?.(plan) : undefined);
    return {
      after: [
        row,
        ...insertBody({ ...place, digest: body.commitment }, chunksOf(opening)),
        ...reuse,
      ],
    };
  },
};

export const reveal: Handler = {
  identity: ({ run }) => `reveal:${run}`,
  conflict: edited,

  async effects({ project, submission, receipt, run, chunks }) {
    const { id, kind, commitment } = run as RunRow;
    if (receipt.bodyDigest !== commitment) throw edited();
    // An invalid plan is logged all the same, and makes the verdict inconclusive.
    const plan = parseOrStop(KINDS[kind].plan, Opening.safeParse(submission.body).data?.plan);
    const place = { project: project.name, run: id };
    const reuse = await recordReuse(
      place,
      plan.success ? KINDS[kind].reusableIds?.(plan.data) : undefined,
    );
    return {
      after: [
        markRevealed({ ...place, bytes: chunks.reduce((sum, { length }) => sum + length, 0) }),
        ...reuse,
      ],
    };
  },
};
