import type * as z from "zod/mini";
import { messageOf, ValidationError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { JsonReader } from "./json.ts";
import { readTextFile } from "./text.ts";

/** Reads a file that holds one JSON value of a known shape. `what` names that value in errors. */
export async function readDocument<Schema extends z.ZodMiniType>(
  path: string,
  schema: Schema,
  what: string,
): Promise<z.output<Schema>> {
  const [first, second] = new JsonReader(await readTextFile(path), path).readAll();
  if (!first) throw new ValidationError(`${path} is empty.`);
  if (second) throw new ValidationError(`${path}, line ${second.line}: expected one JSON object.`);
  try {
    // Through JSON, because the reader keeps the spelling of numbers.
    return validate(schema, JSON.parse(JSON.stringify(first.value)), what);
  } catch (error) {
    throw new ValidationError(`${path}: ${messageOf(error)}`);
  }
}
