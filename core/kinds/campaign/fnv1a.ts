/** The 32-bit FNV-1a hash. It is for seeds and labels, and resists no attacker. */
export const fnv1a = (bytes: Uint8Array): number =>
  bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
