import { packMode } from './evidence/messages.ts';
import { MOST_MERGED, type Scratch } from './evidence/scratch.ts';
import type { Posterior } from './posterior.ts';
import { KERNELS, nearestScale, SCALES_KM } from './prior/scales.ts';
import { kernelsBetween } from './prior/sites.ts';

/** A mode less likely than this is not passed on. */
const LEAST_MODE = 0.04;
const LEAST_COMPONENT = 0.006;

/** The scale at which two guesses count as one: a metropolis and its region on a continent, a town in a small country. */
const modeScale = (extentKm: number): number => Math.max(1, Math.min(4, nearestScale(extentKm / 15)));

/** Takes out of the posterior what lies around a seed's home, and gives its weight. */
export function takeAround({ size, sites, weights, prior }: Posterior, home: number): number {
  const scale = Math.min(4, modeScale(prior.extentKm) + 1);
  let taken = 0;
  for (let at = 0; at < size; at++) {
    const part = weights[at] * KERNELS[kernelsBetween(prior.sites, home, sites[at]) + scale];
    weights[at] -= part;
    taken += part;
  }
  return taken;
}

/** Sums a posterior up as its few likeliest neighbourhoods, and writes them into a message from `at` on. */
export function writeModes(
  scratch: Scratch,
  posterior: Posterior,
  message: Int32Array,
  at: number,
  most: number,
): void {
  const { loops, ints, floats } = scratch;
  const { sites, weights, prior } = posterior;
  scratch.useSites(prior);
  let size = 0;
  for (let component = 0; component < posterior.size && size < MOST_MERGED; component++) {
    ints.componentSites[size] = sites[component];
    floats.componentWeights[size] = weights[component];
    size += Number(weights[component] >= LEAST_COMPONENT || component === 0);
  }
  const width = SCALES_KM[modeScale(prior.extentKm)];
  const count = size && loops.findModes(size, most, LEAST_MODE, 1 / (width * width));
  for (let mode = 0; mode < count; mode++)
    message[at + mode] = packMode(ints.modeSites[mode], Math.min(1, floats.modeProbabilities[mode]));
}
