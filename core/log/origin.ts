import { randomName } from "../crypto/random.ts";

/** The random part keeps receipts from being replayed to a project of the same name elsewhere. */
export const newOrigin = (project: string): string => `catchproof/${project}/${randomName(24)}`;

export const isOriginOf = (origin: string, project: string): boolean =>
  origin.startsWith(`catchproof/${project}/`);
