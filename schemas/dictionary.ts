import * as z from "zod";

type Dictionary<Value> = z.ZodType<Record<string, Value>, Record<string, Value>>;

/** Like `z.record`, but it checks in place: it keeps a member named `__proto__` and copies nothing. */
export function dictionary<Value>(value: z.ZodType<Value>): Dictionary<Value> {
  const { $schema: _, ...additionalProperties } = z.toJSONSchema(value);
  return z
    .unknown()
    .check(({ value: input, issues }) => {
      if (Object.prototype.toString.call(input) !== "[object Object]") {
        issues.push({ code: "invalid_type", expected: "object", input });
        return;
      }
      const members = input as Record<string, unknown>;
      for (const name of Object.keys(members)) {
        const fault = value.safeParse(members[name]).error?.issues[0];
        if (!fault) continue;
        issues.push({ code: "custom", message: fault.message, path: [name, ...fault.path], input });
        return;
      }
    })
    .meta({ type: "object", additionalProperties }) as Dictionary<Value>;
}

/** A dictionary's own member, so that ids such as `constructor` find nothing inherited. */
export function lookUp<Value>(
  members: Record<string, Value> | undefined,
  name: string,
): Value | undefined {
  return members && Object.hasOwn(members, name) ? members[name] : undefined;
}
