import { digestOf } from "../../crypto/hash.ts";
import { gist } from "./provenance.ts";

export const baselineTopic = (checker: string): string => `baseline:${checker}`;

export const adjudicationTopic = (run: string): string => `adjudication:${run}`;

/** Follows the words and not the id, so a promotion neither covers an edit nor is shed by a rename. */
export const promotionTopic = async (checker: string, statement: string): Promise<string> =>
  `promotion:${await digestOf([checker, gist(statement)])}`;
