export const isOriginOf = (origin: string, project: string): boolean =>
  origin.startsWith(`catchproof/${project}/`);
