import * as z from "zod/mini";

/**
 * Reads null in these optional members as if they were left out. Many languages write a member
 * that is not set as null.
 */
export function nullMeansAbsent<Schema extends z.ZodMiniType>(
  names: readonly string[],
  schema: Schema,
): z.ZodMiniType<z.output<Schema>, z.input<Schema>> {
  const withoutNulls = (value: unknown): unknown => {
    const members = value as Record<string, unknown> | null | undefined;
    if (!members || !names.some((name) => members[name] === null)) return value;
    const kept = Object.entries(members).filter(([name, v]) => v !== null || !names.includes(name));
    return Object.fromEntries(kept);
  };
  return z.pipe(z.transform(withoutNulls), schema) as z.ZodMiniType<
    z.output<Schema>,
    z.input<Schema>
  >;
}
