import { EARTH_RADIUS_KM } from '../geo/distance.ts';
import { BLOB, type Blobs } from './blobs.ts';
import { roughLog } from './prior/scales.ts';

// How far the home is from the answer. A blob of typical squared spread s², whose centre is d away, has a quarter of
// its users at each of the distances r² = d² + (a·s)² + 2·b·d·s.

const QUARTERS = [
  [0.4, -0.4],
  [0.8, -0.25],
  [1.25, 0.25],
  [2.3, 1],
].flatMap(([a, b]) => [a * a, 2 * b]);

/** Bins are even in the logarithm of the squared distance, from 100 m to beyond the Earth's diameter. */
const [FIRST_LOG, BINS_A_NAT, BINS] = [Math.log(0.01), 2, 52];

const binOf = (squared: number): number =>
  Math.max(0, Math.min(BINS - 2, (roughLog(squared + 1e-6) - FIRST_LOG) * BINS_A_NAT));

/** Reused from user to user. */
export class ErrorDistribution {
  /** The weight in each bin, which is spread evenly over the half bin on either side. */
  private readonly weights = new Float64Array(BINS);

  /** Weight too thinly spread to make a blob lies at the run's typical distance, `extentKm`. */
  measure(blobs: Blobs, point: Float64Array, extentKm: number): void {
    const { values, end } = blobs;
    this.weights.fill(0);
    let left = 1;
    for (let at = 0; at < end; at += BLOB) {
      const spread = values[at + 4];
      const offset = Math.max(0, blobs.squaredFrom(at, point[0], point[1], point[2]) - spread);
      const both = Math.sqrt(offset * spread);
      for (let quarter = 0; quarter < QUARTERS.length; quarter += 2) {
        this.add(offset + QUARTERS[quarter] * spread + QUARTERS[quarter + 1] * both, values[at] / 4);
      }
      left -= values[at];
    }
    if (left > 0) this.add(extentKm ** 2, left);
  }

  /** The distance that holds the home with this probability. */
  quantileKm(probability: number): number {
    const { weights } = this;
    let [bin, left] = [0, probability];
    while (bin < BINS - 1 && weights[bin] < left) left -= weights[bin++];
    const chordKm = Math.exp((FIRST_LOG + (bin - 0.5 + Math.min(1, left / weights[bin])) / BINS_A_NAT) / 2);
    return 2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, chordKm / (2 * EARTH_RADIUS_KM)));
  }

  /** The probability that the home is nearer than this squared chord. */
  probabilityWithin(squared: number): number {
    const edge = binOf(squared) + 0.5;
    let probability = this.weights[edge | 0] * (edge % 1);
    for (let bin = 0; bin < (edge | 0); bin++) probability += this.weights[bin];
    return probability;
  }

  private add(squared: number, weight: number): void {
    const position = binOf(Math.max(0, squared));
    const bin = position | 0;
    this.weights[bin] += weight * (bin + 1 - position);
    this.weights[bin + 1] += weight * (position - bin);
  }
}
