import { LANDMARK } from '../evidence/evidence.ts';
import { kindOf, TERM } from '../evidence/terms.ts';
import { toVector } from '../features.ts';
import { KERNELS, SCALES } from '../prior/scales.ts';
import type { SeedDensity } from '../prior/seed-density.ts';
import { cellOf, kernelsBetween, type Sites } from '../prior/sites.ts';
import type { Corpus } from './corpus.ts';

/**
 * A landmark is a word or an account whose users gather in one place: a street, a club, a local paper. It votes for
 * that place like a friend, and so is as precise as a home where the text model knows only regions.
 */
export interface Landmarks {
  /** For each term of the corpus, its site, or -1. */
  readonly termSites: Int32Array;
  /** `LANDMARK` features a term, in the order of their weights. */
  readonly termTraits: Float32Array;
}

const SAMPLE = 40;
/** The scales that are tried. */
const [FINEST, WIDEST] = [1, 3];
/** The log likelihood ratio that a gathering needs. Words are many, and most gatherings of theirs are chance. */
const LEAST_GAIN = [7, 2];

/** How much likelier it is that `near` of `count` users are close if their share is free than if it is `expected`. */
function gainOf(near: number, count: number, expected: number): number {
  const share = Math.min(0.999, near / count);
  if (share <= expected) return 0;
  return near * Math.log(share / expected) + (count - near) * Math.log((1 - share) / (1 - expected));
}

export function findLandmarks({ keys, users, homes, firstTerm, terms }: Corpus, prior: Sites & SeedDensity): Landmarks {
  // Keys ascend, so words and accounts come first.
  const eligible = keys.reduce((count, key) => count + Number(kindOf(key) <= TERM.account), 0);
  const samples = new Int32Array(eligible * SAMPLE);
  const sizes = new Uint8Array(eligible);
  homes.forEach((home, document) => {
    for (let at = firstTerm[document]; at < firstTerm[document + 1] && terms[at] < eligible; at++) {
      if (sizes[terms[at]] < SAMPLE) samples[terms[at] * SAMPLE + sizes[terms[at]]++] = home;
    }
  });
  const termSites = new Int32Array(eligible).fill(-1);
  const termTraits = new Float32Array(eligible * LANDMARK);
  /** For each of a term's sample and each scale, the kernel summed over the others: a user is no evidence for their own place. */
  const around = new Float64Array(SAMPLE * SCALES);
  for (let term = 0; term < eligible; term++) {
    const sample = samples.subarray(term * SAMPLE, term * SAMPLE + sizes[term]);
    const kind = kindOf(keys[term]);
    let best = LEAST_GAIN[kind];
    around.fill(0, 0, sample.length * SCALES);
    for (let one = 1; one < sample.length; one++) {
      for (let other = 0; other < one; other++) {
        const kernels = kernelsBetween(prior.sites, sample[one], sample[other]);
        for (let scale = FINEST; scale <= WIDEST; scale++) {
          around[one * SCALES + scale] += KERNELS[kernels + scale];
          around[other * SCALES + scale] += KERNELS[kernels + scale];
        }
      }
    }
    for (let one = 0; one < sample.length; one++) {
      const site = sample[one];
      for (let scale = FINEST; scale <= WIDEST; scale++) {
        const near = around[one * SCALES + scale];
        const mass = prior.masses[cellOf(prior.sites, site) * SCALES + scale];
        const gain = gainOf(near, sample.length - 1, Math.min(0.99, (mass + 1) / prior.seeds));
        if (gain <= best) continue;
        best = gain;
        termSites[term] = site;
        const [share, count] = [Math.log((near + 0.5) / sample.length), Math.log(users[term]) - 2];
        const features = {
          word: 1 - kind,
          account: kind,
          share,
          gain: Math.log(gain) - 2,
          users: count,
          accountUsers: kind * count,
        };
        termTraits.set(toVector('landmark', features), term * LANDMARK);
      }
    }
  }
  return { termSites, termTraits };
}
