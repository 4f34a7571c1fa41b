import { packMode } from './evidence/messages.ts';
import { MOST_MERGED, type Scratch } from './evidence/scratch.ts';
import type { Posterior } from './posterior.ts';
import { KERNELS, nearestScale, SCALES_KM } from './prior/scales.ts';
import { kernelsBetween, SITE } from './prior/sites.ts';

/** A mode less likely than this is not passed on. */
const LEAST_MODE = 0.02;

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
  { loops, ints, floats }: Scratch,
  posterior: Posterior,
  message: Int32Array,
  at: number,
  most: number,
): void {
  const { sites, weights, prior } = posterior;
  const { componentWeights, componentXs, componentYs, componentZs, modeProbabilities } = floats;
  const size = Math.min(posterior.size, MOST_MERGED);
  for (let component = 0; component < size; component++) {
    const site = sites[component] * SITE;
    componentWeights[component] = weights[component];
    componentXs[component] = prior.sites[site];
    componentYs[component] = prior.sites[site + 1];
    componentZs[component] = prior.sites[site + 2];
  }
  const count = size && loops.findModes(size, most, LEAST_MODE, SCALES_KM[modeScale(prior.extentKm)] ** -2);
  for (let mode = 0; mode < count; mode++)
    message[at + mode] = packMode(sites[ints.modeComponents[mode]], Math.min(1, modeProbabilities[mode]));
}
