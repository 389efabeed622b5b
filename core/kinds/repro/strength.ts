import {
  type EvidenceStrength,
  STRENGTH_COMPONENTS,
  type StrengthComponent,
  StrengthMeasurements,
  type StrengthMeasurementsInput,
} from "../../../schemas/repro.ts";
import { validate } from "../../json/validate.ts";
import { formatCount, plural } from "../wording.ts";

const WEIGHTS: Record<StrengthComponent, number> = {
  mutation: 0.3,
  signature: 0.2,
  determinism: 0.2,
  minimality: 0.15,
  distance: 0.15,
};

const FULL_RERUNS = 5;
const MINIMAL_LINES = 6;

type Signature = NonNullable<StrengthMeasurements["signature"]>;

const hasDetail = ({ detail }: Signature): boolean => Boolean(detail?.trim());

export function scoreSignature(signature: Signature): number {
  if (signature.kind === "exception") return hasDetail(signature) ? 1 : 0.8;
  return hasDetail(signature) ? 0.65 : 0.4;
}

/** Gives the score and its basis, or null if the component is unavailable. */
type Scorer = (measurements: StrengthMeasurements) => [score: number, basis: string] | null;

const SCORERS: Record<StrengthComponent, Scorer> = {
  mutation({ mutation }) {
    const valid = mutation ? mutation.killed + mutation.survived : 0;
    if (!mutation || valid === 0) return null;
    const basis = `The test killed ${formatCount(mutation.killed)} of ${plural(valid, "valid mutant")}.`;
    return [mutation.killed / valid, basis];
  },
  signature({ signature }) {
    if (!signature) return null;
    const basis = `It fails by an ${signature.kind}, with ${hasDetail(signature) ? "a" : "no"} message.`;
    return [scoreSignature(signature), basis];
  },
  determinism({ determinism }) {
    if (!determinism) return null;
    const runs = plural(determinism.reruns, "run");
    if (!determinism.stable) return [0, `The result varied over ${runs}.`];
    return [Math.min(determinism.reruns / FULL_RERUNS, 1), `It failed the same way in ${runs}.`];
  },
  minimality({ minimizedLines: lines }) {
    if (typeof lines !== "number") return null;
    const basis = `The shortest version found to still prove the bug has ${plural(lines, "line")}.`;
    return [Math.min(MINIMAL_LINES / lines, 1), basis];
  },
  distance({ interveningFrames: frames }) {
    if (typeof frames !== "number") return null;
    const basis = `The trace has ${plural(frames, "frame")} between the test and the fixed code.`;
    return [1 / (1 + frames), basis];
  },
};

const sixPlaces = (value: number): number => Math.round(value * 1e6) / 1e6;

function strengthBy(
  scorers: typeof SCORERS,
  measurements?: StrengthMeasurementsInput | null,
): EvidenceStrength {
  const measured = validate(StrengthMeasurements, measurements ?? {}, "measurements");
  let weighted = 0;
  let coverage = 0;
  const components = STRENGTH_COMPONENTS.map((name) => {
    const weight = WEIGHTS[name];
    const scored = scorers[name](measured);
    if (scored === null) {
      const noValidMutant = name === "mutation" && measured.mutation;
      const reason =
        measured.unavailable?.[name] ?? (noValidMutant ? "no mutant was valid" : "none was given");
      return [name, { score: null, weight, basis: `Not measured: ${reason}.` }];
    }
    const [score, basis] = scored;
    weighted += score * weight;
    coverage += weight;
    return [name, { score, weight, basis }];
  });
  return {
    schemaVersion: "evidence-strength/v1",
    composite: coverage > 0 ? sixPlaces(weighted / coverage) : null,
    coverage: sixPlaces(coverage),
    components: Object.fromEntries(components),
  };
}

/**
 * Puts accepted reproductions in order. The weights are uncalibrated, so the composite is no
 * probability, and it compares only with one of the same coverage.
 *
 * @example
 * ```js
 * import { evidenceStrength } from "catchproof";
 *
 * const { composite, coverage } = evidenceStrength({
 *   mutation: { killed: 2, survived: 1 },
 *   determinism: { reruns: 5, stable: true },
 * });
 * console.log(composite, coverage);
 * ```
 */
export const evidenceStrength = (
  measurements?: StrengthMeasurementsInput | null,
): EvidenceStrength => strengthBy(SCORERS, measurements);

/** A missing name is an exception, and yet says less of the code than any assertion. */
export const strengthOfNewName = (measurements: StrengthMeasurements): EvidenceStrength =>
  strengthBy(
    { ...SCORERS, signature: () => [0.2, "It fails only because a name is missing."] },
    measurements,
  );
