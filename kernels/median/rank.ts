import { all } from '../simd';
import { antipodeDoubt, lambertError, lambertSum } from './lambert';
import { masses, one, sums, xs, ys, zs } from './layout';
import { sumRoughly } from './rough-sums';
import { dismissRivals } from './shortfall';

// The inner loops of the geometric median, which shared/geo/candidates.ts calls.

/** Points are held as integers, in steps of 6 mm, so that their differences are exact however close they are. */
export const STEPS_A_RADIUS: f64 = 1e9;
const STEP: f32 = f32(1 / STEPS_A_RADIUS);

type Ints = StaticArray<i32>;

/** Four integers a point: x, y, z, and where it last stood among the candidates, plus that call's `stamp`. */
export let grid: Ints = changetype<Ints>(0);
let gridPoints: i32 = 0;
/** Earlier calls' positions are under this, so nothing needs clearing. */
let stamp: i32 = 1;

let labels: Ints = changetype<Ints>(0);
let weights: Ints = changetype<Ints>(0);

export function useCandidates(labelList: Ints, weightList: Ints): void {
  labels = labelList;
  weights = weightList;
}

export function useGrid(points: Ints, count: i32): void {
  grid = points;
  gridPoints = count;
  stamp = 1;
  for (let point = 0; point < count; point++) points[4 * point + 3] = 0;
}

/** Merges repeats among `votes` into `labels` and `weights`, and counts them. With no branch, cache misses overlap. */
export function tally(votes: Ints, length: i32): i32 {
  if (stamp > 1 << 30) useGrid(grid, gridPoints);
  const points = grid;
  const first = stamp;
  const distinct = labels;
  const repeats = weights;
  // The first touch of each point has a loop of its own, in which nothing waits. It clears the weights too.
  for (let vote = 0; vote < length; vote++) repeats[vote] = points[4 * votes[vote] + 3] >> 31;
  let count = 0;
  for (let vote = 0; vote < length; vote++) {
    const label = votes[vote];
    const earlier = points[4 * label + 3] - first;
    const position = select(count, earlier, earlier < 0);
    points[4 * label + 3] = first + position;
    distinct[count] = label;
    repeats[position]++;
    count += i32(earlier < 0);
  }
  stamp += count;
  return count;
}

function layOut(count: i32, origin: i32): void {
  const points = changetype<usize>(grid);
  const zero = v128.load(points + 16 * labels[origin]);
  for (let i = 0; i < count; i++) {
    const point = f32x4.mul(f32x4.convert_i32x4_s(i32x4.sub(v128.load(points + 16 * labels[i]), zero)), all(STEP));
    v128.store32_lane(xs + 4 * i, point, 0);
    v128.store32_lane(ys + 4 * i, point, 1);
    v128.store32_lane(zs + 4 * i, point, 2);
    store<f32>(masses + 4 * i, f32(weights[i]));
  }
  v128.store(masses + 4 * count, all(0));
}

function coordinate(label: i32, axis: i32): f32 {
  return f32(grid[4 * label + axis]) * STEP;
}

/** The most by which rounding can move two sums apart, after this many roundings of each term and sum. */
function noiseIn(sum: f32, roundings: i32, totalWeight: i32): f32 {
  return sum * f32(roundings) * f32.EPSILON + f32(totalWeight) * 4 * STEP;
}

function chordBetween(first: i32, second: i32): f32 {
  const dx = one(xs, first) - one(xs, second);
  const dy = one(ys, first) - one(ys, second);
  const dz = one(zs, first) - one(zs, second);
  return sqrt(dx * dx + dy * dy + dz * dz);
}

/** Measures the candidates that are left more closely, and rules out more. */
function compareClosely(count: i32, totalWeight: i32): i32 {
  let best = -1;
  let doubt: f32 = 0;
  for (let i = 0; i < count; i++) {
    if (one(sums, i) === Infinity) continue;
    store<f32>(sums + 4 * i, lambertSum(i, coordinate(labels[i], 2), count));
    if (best >= 0 && one(sums, i) + antipodeDoubt >= one(sums, best) + doubt) continue;
    best = i;
    doubt = antipodeDoubt;
  }
  const least = one(sums, best);
  const bar = least + noiseIn(least, 12 + count / 4, totalWeight);
  let left = 0;
  for (let i = 0; i < count; i++) {
    if (one(sums, i) === Infinity) continue;
    if (one(sums, i) > bar + lambertError(least, doubt, f32(totalWeight), chordBetween(i, best))) {
      store<f32>(sums + 4 * i, Infinity);
    } else left++;
  }
  return left === 1 ? best : -1;
}

/** Gives the position of the median; or -1, if it is one of several whose `sums` are left finite. */
export function rank(count: i32, totalWeight: i32): i32 {
  layOut(count, 0);
  const leader = sumRoughly(count);
  const least = one(sums, leader);
  // The first candidate may be far away, which leaves few digits for the distances near the leader.
  const noise = noiseIn(least, 8 + count, totalWeight) + noiseIn(min(least, 1), 8 * totalWeight, 0);
  const label = labels[leader];
  const left = dismissRivals(count, leader, coordinate(label, 0), coordinate(label, 1), coordinate(label, 2), noise);
  if (left === 1) return leader;
  layOut(count, leader);
  return compareClosely(count, totalWeight);
}
