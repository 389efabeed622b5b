import { CatchproofError } from "../../core/errors.ts";
import { LogConflictError } from "../../sdk/errors.ts";

/** What to do next, for the errors whose remedy is the command line's to give. */
const REMEDIES: Record<string, string> = {
  network: "Is the service running, and is that its address?",
  run_closed: 'To see how it ended, run "catchproof verdict" with its id.',
  admin_token_required:
    'Set CATCHPROOF_ADMIN_TOKEN to the token itself. "catchproof serve" and "npm start" say which file holds theirs.',
  wrong_origin:
    "Do catchproof.json and the CATCHPROOF_ variables name the same service and project?",
};

function remedyFor(
  { code, message }: CatchproofError,
  command: readonly string[],
): string | undefined {
  if (code === "usage") return `See: ${["catchproof", ...command, "--help"].join(" ")}`;
  // A private project has no code of its own, since that would give it away.
  if (code === "not_found" && message.startsWith("There is no such project"))
    return "If it is private, CATCHPROOF_KEY must be one of its keys, or CATCHPROOF_TOKEN a token for it.";
  return REMEDIES[code];
}

/** Turns whatever a command threw into a stable code and a message for a person. */
export async function explain(
  error: unknown,
  command: readonly string[],
): Promise<{ code: string; message: string }> {
  if (error instanceof LogConflictError) {
    const { keepConflict } = await import("../../runner/project/home.ts");
    return {
      code: error.code,
      message: `${error.message}\nBoth signed checkpoints are kept in ${await keepConflict(error)}`,
    };
  }
  if (error instanceof CatchproofError) {
    const { code, message } = error;
    const remedy = remedyFor(error, command);
    return { code, message: remedy ? `${message}\n${remedy}` : message };
  }
  // The system's own errors, such as a full disk, name their cause and their path.
  if (error instanceof Error && "syscall" in error)
    return { code: "system", message: error.message };
  return {
    code: "internal",
    message: `This is a fault in Catchproof.\n${error instanceof Error ? error.stack : String(error)}`,
  };
}
