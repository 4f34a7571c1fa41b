import { packMode } from '../evidence/messages.ts';
import type { Posterior } from '../posterior.ts';
import { nearestScale, SCALES_KM } from '../prior/scales.ts';

/** The scale at which two guesses count as one: a metropolis and its region on a continent, a town in a small country. */
const modeScale = (extentKm: number): number => Math.max(1, Math.min(4, nearestScale(extentKm / 15)));

/** Takes out of the posterior what lies around a seed's home, and gives its weight. */
export function takeAround({ scratch, size, prior }: Posterior, home: number): number {
  return scratch.loops.takeAround(size, home, Math.min(4, modeScale(prior.extentKm) + 1));
}

/** Sums a posterior up as its few likeliest neighbourhoods, and writes them into a message from `at` on. */
export function writeModes({ scratch, size, prior }: Posterior, message: Int32Array, at: number, most: number): void {
  const { loops, ints, floats } = scratch;
  const width = SCALES_KM[modeScale(prior.extentKm)];
  const count = size && loops.findModes(size, most, 1 / (width * width));
  for (let mode = 0; mode < count; mode++)
    message[at + mode] = packMode(ints.modeSites[mode], Math.min(1, floats.modeProbabilities[mode]));
}
