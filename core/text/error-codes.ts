/** Whether a score is what harnesses write in place of one, such as -1 or -99. */
export const isErrorCode = (score: number | string): boolean =>
  /^-(?:1|9+)(?:\.0)?$/.test(`${score}`);
