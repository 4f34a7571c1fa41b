import { all, times, total } from '../simd';
import {
  bandwidthOdds,
  candidateCounts,
  candidateSites,
  candidateWeights,
  componentBandwidths,
  componentBounds,
  componentIsArea,
  componentSites,
  componentWeights,
  scaleKernels,
} from './buffers.generated';
import { BAND_SHIFT, MOST_CANDIDATES, SCALE_STRIDE, SCALES } from './layout.generated';
import { poolCandidates } from './pool';
import { finestScaleOf, squaredBetween } from './sites';

// The components of the posterior in shared/fusion/posterior.ts.

type Ints = StaticArray<i32>;
type Floats = StaticArray<f32>;

/** Sets a component's bandwidths from the odds of each scale. Scales finer than its site is known go to the finest that is. */
function setBandwidths(component: i32, odds: usize): void {
  const shares = componentBandwidths + 4 * SCALES * component;
  const near = v128.load(odds);
  const far = v128.load64_zero(odds, 16);
  const sum = total(near) + total(far);
  const factor = all(select<f32>(1 / sum, 0, sum > 0));
  v128.store(shares, times(near, factor));
  v128.store64_lane(shares, times(far, factor), 0, 16);
  for (let scale = 0, finest = finestScaleOf(changetype<Ints>(componentSites)[component]); scale < finest; scale++) {
    changetype<Floats>(shares)[finest] += changetype<Floats>(shares)[scale];
    changetype<Floats>(shares)[scale] = 0;
  }
}

/** For a component whose bandwidths hold odds. */
export function normaliseBandwidths(component: i32): void {
  setBandwidths(component, componentBandwidths + 4 * SCALES * component);
}

/** Makes a user's candidates the first components, and counts them. Those with bandwidths are pooled. */
export function takeCandidates(user: i32, withBandwidths: bool): i32 {
  const first = MOST_CANDIDATES * user;
  const count = changetype<Ints>(candidateCounts)[user];
  for (let at = 0; at < 4 * MOST_CANDIDATES; at += 16) {
    v128.store(componentSites + at, v128.load(candidateSites + 4 * first + at));
    v128.store(componentWeights + at, v128.load(candidateWeights + 4 * first + at));
    v128.store(componentIsArea + at, all(0));
    v128.store(componentBounds + at, all(0));
  }
  if (!withBandwidths) return count;
  poolCandidates(user);
  let size = 0;
  for (let candidate = first; candidate < first + count; candidate++) {
    const weight = changetype<Floats>(candidateWeights)[candidate];
    changetype<Ints>(componentSites)[size] = changetype<Ints>(candidateSites)[candidate];
    changetype<Floats>(componentWeights)[size] = weight;
    setBandwidths(size, bandwidthOdds + 4 * SCALE_STRIDE * candidate);
    size += i32(weight > 0);
  }
  return size;
}

/** Takes out of each component what a kernel around a site holds of it, and gives the sum. */
export function takeAround(size: i32, site: i32, scale: i32): f32 {
  let taken: f32 = 0;
  for (let at = 0; at < size; at++) {
    const band = reinterpret<u32>(squaredBetween(changetype<Ints>(componentSites)[at], site)) >> BAND_SHIFT;
    const part = changetype<Floats>(componentWeights)[at] * changetype<Floats>(scaleKernels)[band * SCALES + scale];
    changetype<Floats>(componentWeights)[at] -= part;
    taken += part;
  }
  return taken;
}
