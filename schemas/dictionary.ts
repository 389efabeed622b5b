import * as z from "zod/mini";
import { $constructor } from "zod/v4/core";

type Dictionary<Value> = z.ZodMiniType<Record<string, Value>, Record<string, Value>>;

const Base: $constructor<z.ZodMiniRecord> = z.ZodMiniRecord;

const InPlaceRecord = $constructor<z.ZodMiniRecord>("InPlaceRecord", (schema, definition) => {
  Base.init(schema, definition);
  schema._zod.parse = (payload) => {
    const { value: input, issues } = payload;
    if (Object.prototype.toString.call(input) !== "[object Object]") {
      issues.push({ code: "invalid_type", expected: "object", input });
      return payload;
    }
    for (const name of Object.keys(input)) {
      const fault = z.safeParse(definition.valueType, input[name]).error?.issues[0];
      if (!fault) continue;
      issues.push({ code: "custom", message: fault.message, path: [name, ...fault.path], input });
      break;
    }
    return payload;
  };
});

/** Like `z.record`, but it checks in place: it keeps a member named `__proto__` and copies nothing. */
export const dictionary = <Value>(valueType: z.ZodMiniType<Value>): Dictionary<Value> =>
  new InPlaceRecord({ type: "record", keyType: z.string(), valueType }) as Dictionary<Value>;

/** A dictionary's own member, so that ids such as `constructor` find nothing inherited. */
export function lookUp<Value>(
  members: Record<string, Value> | undefined,
  name: string,
): Value | undefined {
  return members && Object.hasOwn(members, name) ? members[name] : undefined;
}
