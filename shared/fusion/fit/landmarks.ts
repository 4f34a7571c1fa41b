import { LANDMARK } from '../evidence/evidence.ts';
import { kindOf, TERM } from '../evidence/terms.ts';
import { toVector } from '../features.ts';
import { KERNELS, SCALES } from '../prior/scales.ts';
import type { SeedDensity } from '../prior/seed-density.ts';
import { cellOf, kernelsBetween, type Sites } from '../prior/sites.ts';
import { FEWEST_USERS, type SeenCorpus } from './corpus.ts';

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

/** For each of a term's sample and each scale, the kernel summed over the others: a user is no evidence for their own place. */
const around = new Float64Array(SAMPLE * SCALES);

function sumAround(sites: Float32Array, sample: Int32Array): void {
  around.fill(0, 0, sample.length * SCALES);
  for (let one = 1; one < sample.length; one++) {
    for (let other = 0; other < one; other++) {
      const kernels = kernelsBetween(sites, sample[one], sample[other]);
      for (let scale = FINEST; scale <= WIDEST; scale++) {
        around[one * SCALES + scale] += KERNELS[kernels + scale];
        around[other * SCALES + scale] += KERNELS[kernels + scale];
      }
    }
  }
}

/** The home around which a sample gathers most, if its gain is over `least`. */
function findGathering(
  { sites, masses, seeds }: Sites & SeedDensity,
  sample: Int32Array,
  least: number,
): Record<'site' | 'near' | 'gain', number> | undefined {
  let best: ReturnType<typeof findGathering>;
  sumAround(sites, sample);
  for (let one = 0; one < sample.length; one++) {
    const first = cellOf(sites, sample[one]) * SCALES;
    for (let scale = FINEST; scale <= WIDEST; scale++) {
      const near = around[one * SCALES + scale];
      const gain = gainOf(near, sample.length - 1, Math.min(0.99, (masses[first + scale] + 1) / seeds));
      if (gain > (best?.gain ?? least)) best = { site: sample[one], near, gain };
    }
  }
  return best;
}

export function findLandmarks(
  { keys, users, homes, firstTerm, terms, seen }: SeenCorpus,
  prior: Sites & SeedDensity,
): Landmarks {
  // Keys ascend, so words and accounts come first, as they do in a document.
  const eligible = keys.findLastIndex((key) => kindOf(key) <= TERM.account) + 1;
  const samples = new Int32Array(eligible * SAMPLE);
  const sizes = new Uint8Array(eligible);
  seen.forEach((document) => {
    for (let at = firstTerm[document]; at < firstTerm[document + 1] && terms[at] < eligible; at++) {
      if (sizes[terms[at]] < SAMPLE) samples[terms[at] * SAMPLE + sizes[terms[at]]++] = homes[document];
    }
  });
  const termSites = new Int32Array(eligible).fill(-1);
  const termTraits = new Float32Array(eligible * LANDMARK);
  for (let term = 0; term < eligible; term++) {
    if (users[term] < FEWEST_USERS) continue;
    const kind = kindOf(keys[term]);
    const found = findGathering(prior, samples.subarray(term * SAMPLE, term * SAMPLE + sizes[term]), LEAST_GAIN[kind]);
    if (found === undefined) continue;
    const count = Math.log(users[term]) - 2;
    const features = {
      word: 1 - kind,
      account: kind,
      share: Math.log((found.near + 0.5) / sizes[term]),
      gain: Math.log(found.gain) - 2,
      users: count,
      accountUsers: kind * count,
    };
    termSites[term] = found.site;
    termTraits.set(toVector('landmark', features), term * LANDMARK);
  }
  return { termSites, termTraits };
}
