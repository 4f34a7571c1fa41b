import { EARTH_RADIUS_KM } from '../../geo/distance.ts';
import type { Scratch } from '../evidence/scratch.ts';

/** How far the home is from the answer, as `binErrors` in kernels/fusion/blobs.ts leaves it. A bin's weight is spread evenly over the half bin on either side. */
export class ErrorDistribution {
  private readonly loops: Scratch['loops'];
  /** The weight in each bin and all before it. */
  private readonly sums: Float32Array;
  /** The position of a distance of 1 km among the bins, and how many bins a nat of distance takes. */
  private readonly origin: number;
  private readonly binsANat: number;

  constructor({ loops, floats }: Scratch) {
    this.loops = loops;
    this.sums = floats.errorBins;
    this.origin = loops.binOf(1);
    this.binsANat = loops.binOf(Math.E ** 2) - this.origin;
  }

  /** From the decision's point to its blobs. `extentKm` is the run's typical distance. */
  measure(blobs: number, extentKm: number): void {
    this.loops.binErrors(blobs, extentKm);
  }

  /** The logarithm of the chord, in km, that holds the home with this probability. */
  logQuantile(probability: number): number {
    const bin = this.loops.binAt(probability);
    const below = this.sumBelow(bin);
    const part = Math.min(1, (probability - below) / Math.max(0, this.sums[bin] - below));
    return (bin - 0.5 + part - this.origin) / this.binsANat;
  }

  quantileKm(probability: number): number {
    return (
      2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.exp(this.logQuantile(probability)) / (2 * EARTH_RADIUS_KM)))
    );
  }

  /** The probability that the home is nearer than this squared chord. */
  probabilityWithin(squared: number): number {
    const edge = this.loops.binOf(squared) + 0.5;
    const below = this.sumBelow(edge | 0);
    return below + (this.sums[edge | 0] - below) * (edge % 1);
  }

  private sumBelow(bin: number): number {
    return bin === 0 ? 0 : this.sums[bin - 1];
  }
}
