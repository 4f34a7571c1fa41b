// What a user tells their neighbours fits in 16 bytes: three modes, each a site and how likely it is, and a word
// about the user. A seed's first mode is its home, with how far its own friends bear that out; its other modes are
// where the rest of its friends live.

export const MODES = 3;
/** 32-bit words a user. */
export const BELIEF = MODES + 1;

export const LEVEL_BITS = 6;
export const LEVELS = 1 << LEVEL_BITS;
export const MOST_SITES = 2 ** (32 - LEVEL_BITS);

/** Levels are even in the square root of the probability. A mode of 0 is no mode. */
export function packMode(site: number, probability: number): number {
  return (site << LEVEL_BITS) | Math.max(1, Math.round(Math.sqrt(probability) * (LEVELS - 1)));
}
export const siteOf = (mode: number): number => mode >>> LEVEL_BITS;
export const levelOf = (mode: number): number => mode & (LEVELS - 1);
export const probabilityAt = (level: number): number => (level / (LEVELS - 1)) ** 2;

const STEPS_A_NAT = 16;
const SEED_BIT = 1 << 24;
/** How far a seed's home counts as borne out when its friends say nothing. */
export const UNTESTED = 0.3;

const toByte = (nats: number): number => Math.max(0, Math.min(255, Math.round(nats * STEPS_A_NAT)));

/**
 * `hops` counts the ties to the nearest evidence, and `strength` is the summed weight of the user's votes.
 * kernels/fusion/votes.ts unpacks them.
 */
export function packTraits(degree: number, hops: number, strength: number): number {
  return toByte(Math.log(degree || 1)) | (Math.min(hops, 255) << 8) | (toByte(Math.log(strength) + 8) << 16);
}
export const isSeed = (traits: number): boolean => (traits & SEED_BIT) !== 0;

/** Makes a user a seed, whatever was believed of them. */
export function plantSeed(beliefs: Int32Array, user: number, site: number): void {
  const at = user * BELIEF;
  beliefs.fill(0, at, at + MODES);
  beliefs[at] = packMode(site, UNTESTED);
  beliefs[at + MODES] = (beliefs[at + MODES] & 255) | SEED_BIT;
}
