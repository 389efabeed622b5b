import * as z from "zod/mini";

type Dictionary<Value> = z.ZodMiniType<Record<string, Value>, Record<string, Value>>;

/** What each dictionary holds, for the API's description. */
export const DICTIONARY_VALUES = new WeakMap<object, z.ZodMiniType>();

/** Like `z.record`, but it checks in place: it keeps a member named `__proto__` and copies nothing. */
export function dictionary<Value>(valueType: z.ZodMiniType<Value>): Dictionary<Value> {
  const schema = z.any().check(({ value: input, issues }) => {
    if (Object.prototype.toString.call(input) !== "[object Object]") {
      issues.push({ code: "invalid_type", expected: "object", input });
      return;
    }
    for (const name of Object.keys(input)) {
      const fault = z.safeParse(valueType, input[name]).error?.issues[0];
      if (!fault) continue;
      issues.push({ code: "custom", message: fault.message, path: [name, ...fault.path], input });
      return;
    }
  });
  DICTIONARY_VALUES.set(schema, valueType);
  return schema.register(z.globalRegistry, { type: "object" });
}

/** A dictionary's own member, so that ids such as `constructor` find nothing inherited. */
export function lookUp<Value>(
  members: Record<string, Value> | undefined,
  name: string,
): Value | undefined {
  return members && Object.hasOwn(members, name) ? members[name] : undefined;
}
