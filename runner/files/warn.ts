export const FILE_WARNING = "CatchproofWarning";

/** Says how a file was read, as a process warning. The CLI prints it as one of its own. */
export const warn = (message: string): void => process.emitWarning(message, FILE_WARNING);
