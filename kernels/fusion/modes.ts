import { all, line, minus, plus, squaredLength, times, total } from '../simd';
import { componentSites, componentWeights, modeProbabilities, modeSites } from './buffers.generated';
import { layOutSites } from './sites';

// A posterior's few likeliest neighbourhoods, for shared/fusion/apply/modes.ts. Only its heavier components are merged.

type Ints = StaticArray<i32>;

/** In a round a posterior seldom has more. */
const MOST_MERGED: i32 = 48;
const ROW_BYTES: i32 = 4 * MOST_MERGED;
const LEAST_COMPONENT: f32 = 0.006;
/** A mode less likely than this is not passed on. */
const LEAST_MODE: f32 = 0.04;

const sites: usize = memory.data(ROW_BYTES + 16, 16);
const weights: usize = memory.data(ROW_BYTES + 16, 16);
const xs: usize = memory.data(ROW_BYTES, 16);
const ys: usize = memory.data(ROW_BYTES, 16);
const zs: usize = memory.data(ROW_BYTES, 16);
const cells: usize = memory.data(ROW_BYTES, 16);
/** For each pair of components, how much one counts toward the other's heading a mode. */
const pulls: usize = memory.data(MOST_MERGED * ROW_BYTES, 16);

/** The finer kernel has a fourteenth of the squared width. */
const FINER: f32 = 14;
/** A component joins a mode within one and a half times the scale, where the pull is about this. */
const JOINS: f32 = 0.05;

/** The mean of `(1 + x)^-2` for a ratio and for `FINER` times it. */
function pullOf(ratios: v128): v128 {
  const coarse = plus(ratios, all(1));
  const fine = line(ratios, FINER, 1);
  const both = times(coarse, fine);
  return f32x4.div(times(all(0.5), plus(times(coarse, coarse), times(fine, fine))), times(both, both));
}

function listHeavy(components: i32): i32 {
  let size = 0;
  for (let component = 0; component < components && size < MOST_MERGED; component++) {
    const weight = load<f32>(componentWeights + 4 * component);
    changetype<Ints>(sites)[size] = changetype<Ints>(componentSites)[component];
    store<f32>(weights + 4 * size, weight);
    size += i32(weight >= LEAST_COMPONENT) | i32(component === 0);
  }
  v128.store(sites + 4 * size, all(0));
  v128.store(weights + 4 * size, all(0));
  return size;
}

function measurePulls(size: i32, perSquaredScale: f32): void {
  layOutSites(sites, size, xs, ys, zs, cells);
  for (let at = 0; at < 4 * size; at += 16) {
    for (let other = 0; other < 4 * size; other += 4) {
      const squared = squaredLength(
        minus(v128.load(at, xs), v128.load32_splat(other, xs)),
        minus(v128.load(at, ys), v128.load32_splat(other, ys)),
        minus(v128.load(at, zs), v128.load32_splat(other, zs)),
      );
      v128.store(other * MOST_MERGED + at, pullOf(times(squared, all(perSquaredScale))), pulls);
    }
  }
}

/** The most weight around any component that still has some, with that component's number counted down from 63 in its lowest bits; or 0. */
function findHead(size: i32): i32 {
  let best = all(0);
  for (let at = 0; at < 4 * size; at += 16) {
    let near = all(0);
    for (let other = 0; other < 4 * size; other += 4)
      near = plus(near, times(v128.load32_splat(other, weights), v128.load(other * MOST_MERGED + at, pulls)));
    const claims = i32x4.sub(v128.or(near, i32x4.splat(63)), i32x4.add(i32x4(0, 1, 2, 3), i32x4.splat(at >> 2)));
    best = i32x4.max_s(best, v128.and(claims, f32x4.gt(v128.load(at, weights), all(0))));
  }
  const pairs = i32x4.max_s(best, i32x4.shuffle(best, best, 2, 3, 0, 1));
  return max(i32x4.extract_lane(pairs, 0), i32x4.extract_lane(pairs, 1));
}

/** Greedily: the component with the most weight around it heads a mode, and takes its neighbours out of the running. */
export function findModes(components: i32, most: i32, perSquaredScale: f32): i32 {
  const size = listHeavy(components);
  measurePulls(size, perSquaredScale);
  for (let mode = 0; mode < most; mode++) {
    const claim = findHead(size);
    if (reinterpret<f32>(claim) <= (mode === 0 ? 0 : LEAST_MODE)) return mode;
    const head = 63 - (claim & 63);
    let taken = all(0);
    let left = all(0);
    for (let at = 0; at < 4 * size; at += 16) {
      const own = v128.load(at, weights);
      const joining = v128.and(own, f32x4.ge(v128.load(head * ROW_BYTES + at, pulls), all(JOINS)));
      taken = plus(taken, joining);
      left = plus(left, minus(own, joining));
      v128.store(at, minus(own, joining), weights);
    }
    store<i32>(modeSites + 4 * mode, changetype<Ints>(sites)[head]);
    store<f32>(modeProbabilities + 4 * mode, total(taken));
    if (total(left) <= LEAST_MODE) return mode + 1;
  }
  return most;
}
