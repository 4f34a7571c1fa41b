import { roughLog } from '../prior/scales.ts';

// What a user tells their neighbours fits in 16 bytes: three modes, each a site and how likely it is, and a word of
// traits. A seed's first mode is its home, with how far its own friends bear that out; its other modes are where the
// rest of its friends live.

export const MODES = 3;
/** 32-bit words a user. */
export const MESSAGE = MODES + 1;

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

/** The bit at which each trait starts. The first three are bytes that hold a logarithm. */
export const TRAIT = { degree: 0, strength: 8, labelShare: 16, hops: 24, isReporter: 30, isSeed: 31 } as const;
export const MOST_HOPS = 63;
export const STEPS_A_NAT = 16;
/** The logarithm that a byte of 0 stands for. */
export const LEAST_LOG = { strength: -8, labelShare: -15.9375 } as const;
/** How far a seed's home counts as borne out when its friends say nothing. */
export const UNTESTED = 0.3;
/** How much a user's own label counts in the share that they pass on, against their friends' shares. */
const OWN_LABEL = 0.35;

const toByte = (nats: number): number => Math.max(0, Math.min(255, (nats * STEPS_A_NAT + 0.5) | 0));

/** `hops` counts the ties to the nearest evidence, and `strength` is the summed weight of the user's votes. */
export function packTraits(degree: number, hops: number, strength: number): number {
  return (
    (toByte(roughLog(degree || 1)) << TRAIT.degree) |
    (toByte(roughLog(strength) - LEAST_LOG.strength) << TRAIT.strength) |
    (Math.min(hops, MOST_HOPS) << TRAIT.hops)
  );
}

/** The trait that diffuses how common labelled users are around a user: share = a · isLabelled + (1 − a) · friends' mean share. */
export function packLabelShare(isLabelled: boolean, friendsShare: number): number {
  const share = (isLabelled ? OWN_LABEL : 0) + (1 - OWN_LABEL) * friendsShare;
  return toByte(roughLog(share + 1e-9) - LEAST_LOG.labelShare) << TRAIT.labelShare;
}

export const LABEL_SHARES = Float32Array.from({ length: 256 }, (_, byte) =>
  Math.exp(LEAST_LOG.labelShare + byte / STEPS_A_NAT),
);

export const labelShareOf = (traits: number): number => LABEL_SHARES[(traits >> TRAIT.labelShare) & 255];
export const isSeed = (traits: number): boolean => traits < 0;

/** Makes a user a seed, whatever was believed of them. */
export function plantSeed(messages: Int32Array, user: number, site: number, friendsShare = 0): void {
  const at = user * MESSAGE;
  messages[at] = packMode(site, UNTESTED);
  for (let mode = 1; mode < MODES; mode++) messages[at + mode] = 0;
  const degree = messages[at + MODES] & (255 << TRAIT.degree);
  messages[at + MODES] = degree | packLabelShare(true, friendsShare) | (1 << TRAIT.isSeed);
}
