import { hashBytes, mixHashes } from '../bytes/hash.ts';
import { type Constant, Kernel } from '../bytes/kernel.ts';
import { closeness, fineDistance, SERIES_LIMIT, seriesDistance, seriesError, writePosition } from './ellipsoid.ts';

/** A point takes four numbers: x, y, z and a hash of its coordinates. Reading one costs a single cache miss. */
export const POINT_SIZE = 4;

/** Lays places out for `Candidates`. A label is a place's position in `lat` and `lon`. */
export function pointTable(lat: ArrayLike<number>, lon: ArrayLike<number>): Float64Array {
  const table = new Float64Array(lat.length * POINT_SIZE);
  const degrees = new Float64Array(2);
  const bytes = new Uint8Array(degrees.buffer);
  for (let label = 0; label < lat.length; label++) {
    writePosition(lat[label], lon[label], table, label * POINT_SIZE);
    // Adding zero turns -0 into 0, which has other bytes.
    degrees[0] = lat[label] + 0;
    degrees[1] = lon[label] + 0;
    table[label * POINT_SIZE + 3] = hashBytes(bytes, 0, bytes.length);
  }
  return table;
}

const SIZE = POINT_SIZE;

/** See kernels/median/rank.ts. */
interface Loops {
  readonly STEPS_A_RADIUS: Constant;
  readonly ALL_PAIRS_LIMIT: Constant;
  readonly sums: Constant;
  useGrid(points: number, count: number): void;
  useCandidates(labels: number, weights: number): void;
  tally(votes: number, length: number): number;
  rank(count: number, totalWeight: number): number;
}

/** The distinct points among some labels, each weighted by its repeats. One instance serves user after user. */
export class Candidates {
  readonly kernel: Kernel = new Kernel();
  private readonly loops = this.kernel.loops<Loops>();
  readonly mostRanked: number = this.loops.ALL_PAIRS_LIMIT.value;
  count = 0;
  totalWeight = 0;
  labels: Int32Array = new Int32Array(0);
  weights: Int32Array = new Int32Array(0);
  /** Room for one number a candidate, for whoever chooses among them. */
  scores: Float64Array = new Float64Array(0);
  private readonly sums = new Float32Array(this.kernel.ownBytes, this.loops.sums.value, this.mostRanked);
  private table: Float64Array = new Float64Array(0);
  private grid: Int32Array = new Int32Array(0);
  private votes: Int32Array = new Int32Array(0);
  private loaded: Float64Array = new Float64Array(0);
  private isLoaded = false;

  /** The candidates' entries of the point table, side by side. Most medians are found without them. */
  get points(): Float64Array {
    if (!this.isLoaded) this.loadPoints();
    return this.loaded;
  }

  /** Makes room for `length` labels of this `pointTable`. */
  prepare(length: number, table: Float64Array): void {
    if (table !== this.table) this.useTable(table);
    if (length <= this.votes.length) return;
    this.votes = this.kernel.withRoom(this.votes, length);
    this.labels = this.kernel.withRoom(this.labels, length);
    this.weights = this.kernel.withRoom(this.weights, length);
    this.loops.useCandidates(this.labels.byteOffset, this.weights.byteOffset);
    this.scores = new Float64Array(this.votes.length);
    this.loaded = new Float64Array(this.votes.length * SIZE);
  }

  /** Takes the first `length` of `labels`, in the order of their first appearance. */
  fill(labels: Int32Array, length: number, table: Float64Array): void {
    this.prepare(length, table);
    for (let at = 0; at < length; at++) this.votes[at] = labels[at];
    this.tally(this.votes.byteOffset, length);
  }

  /** The same after `prepare`, for labels that are in the kernel's memory already. */
  tally(byteOffset: number, length: number): void {
    this.count = this.loops.tally(byteOffset, length);
    this.totalWeight = length;
    this.isLoaded = false;
  }

  /** Compares all pairs in 32-bit floats. Gives the median, or -1 if several are left in the running. */
  rank(): number {
    return this.loops.rank(this.count, this.totalWeight);
  }

  isInTheRunning(candidate: number): boolean {
    return this.sums[candidate] < Number.POSITIVE_INFINITY;
  }

  /** The geodesic between two candidates, in equatorial radii. */
  distance(first: number, second: number): number {
    return fineDistance(this.points, first * POINT_SIZE, this.points, second * POINT_SIZE);
  }

  /** The weighted sum of the geodesics from one candidate to all. */
  distanceSum(from: number): number {
    let sum = 0;
    for (let to = 0; to < this.count; to++) sum += this.weights[to] * this.distance(from, to);
    return sum;
  }

  /** The same, sparing the library all but the very antipode, with the most that it can be off by. */
  seriesSum(from: number): { sum: number; error: number } {
    const { points, weights } = this;
    let sum = 0;
    let error = 0;
    for (let to = 0; to < this.count; to++) {
      const near = closeness(points, from * SIZE, points, to * SIZE);
      const term =
        weights[to] *
        (near > SERIES_LIMIT ? seriesDistance(points, from * SIZE, points, to * SIZE) : this.distance(from, to));
      sum += term;
      error += term * seriesError(near > SERIES_LIMIT ? near : 1);
    }
    return { sum, error };
  }

  /** A candidate's lot in a draw among equals; the least wins. It depends on the place, not on its label or turn. */
  lot(candidate: number, tieHash: number): number {
    return mixHashes(tieHash, this.table[this.labels[candidate] * SIZE + 3] | 0);
  }

  /** The candidate with the least score, drawing lots among those that differ by rounding error alone. */
  leastScored(tieHash: number): number {
    const { scores, count } = this;
    let least = scores[0];
    for (let i = 1; i < count; i++) if (scores[i] < least) least = scores[i];
    const limit = least + Math.abs(least) * 1e-10;
    let best = -1;
    for (let i = 0; i < count; i++) {
      if (scores[i] <= limit && (best < 0 || this.lot(i, tieHash) < this.lot(best, tieHash))) best = i;
    }
    return best;
  }

  private loadPoints(): void {
    const { count, labels, loaded, table } = this;
    for (let i = 0; i < count; i++) {
      for (let field = 0; field < SIZE; field++) loaded[i * SIZE + field] = table[labels[i] * SIZE + field];
    }
    this.isLoaded = true;
  }

  private useTable(table: Float64Array): void {
    const grid = this.kernel.withRoom(this.grid, table.length);
    const steps = this.loops.STEPS_A_RADIUS.value;
    for (let at = 0; at < table.length; at++) grid[at] = Math.floor(table[at] * steps + 0.5);
    this.loops.useGrid(grid.byteOffset, table.length / SIZE);
    this.grid = grid;
    this.table = table;
  }
}
