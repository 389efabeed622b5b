import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";

// The schemas use zod/mini, which takes 17 KiB less of the client's bundle but loads no messages.
if (!z.config().localeError) z.config(english());

/** A copy that carries a description in the API's document. */
export const described = <Schema extends z.ZodMiniType>(schema: Schema, text: string): Schema => {
  const copy = z.clone(schema);
  z.globalRegistry.add(copy, { description: text });
  return copy;
};

/** Makes a new schema a component of the API's document, to which others refer. */
export function named<Schema extends z.ZodMiniType>(
  id: string,
  schema: Schema,
  description?: string,
): Schema {
  z.globalRegistry.add(schema, description ? { id, description } : { id });
  return schema;
}
