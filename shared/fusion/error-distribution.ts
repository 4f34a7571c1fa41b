import { EARTH_RADIUS_KM } from '../geo/distance.ts';
import { ERROR_BINS, type Scratch } from './evidence/scratch.ts';

/** How far the home is from the answer, as `binErrors` in kernels/fusion/blobs.ts leaves it. A bin's weight is spread evenly over the half bin on either side. */
export class ErrorDistribution {
  private readonly loops: Scratch['loops'];
  private readonly weights: Float32Array;
  /** The position of a distance of 1 km among the bins, and how many bins a nat of distance takes. */
  private readonly origin: number;
  private readonly binsANat: number;

  constructor({ loops, floats }: Scratch) {
    this.loops = loops;
    this.weights = floats.errorBins;
    this.origin = loops.binOf(1);
    this.binsANat = loops.binOf(Math.E ** 2) - this.origin;
  }

  /** From the decision's point to its blobs. `extentKm` is the run's typical distance. */
  measure(blobs: number, extentKm: number): void {
    this.loops.binErrors(blobs, extentKm);
  }

  /** The logarithm of the chord, in km, that holds the home with this probability. */
  logQuantile(probability: number): number {
    const { weights } = this;
    let bin = 0;
    let left = probability;
    while (bin < ERROR_BINS - 1 && weights[bin] < left) left -= weights[bin++];
    return (bin - 0.5 + Math.min(1, left / weights[bin]) - this.origin) / this.binsANat;
  }

  quantileKm(probability: number): number {
    return (
      2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.exp(this.logQuantile(probability)) / (2 * EARTH_RADIUS_KM)))
    );
  }

  /** The probability that the home is nearer than this squared chord. */
  probabilityWithin(squared: number): number {
    const edge = this.loops.binOf(squared) + 0.5;
    let probability = this.weights[edge | 0] * (edge % 1);
    for (let bin = 0; bin < (edge | 0); bin++) probability += this.weights[bin];
    return probability;
  }
}
