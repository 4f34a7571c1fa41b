import { all, line, minus, plus, squaredLength, times, total } from '../simd';
import { componentSites, componentWeights, modeProbabilities, modeSites } from './buffers.generated';
import { MOST_MERGED } from './layout.generated';
import { layOutSites } from './sites';

// A posterior's few likeliest neighbourhoods, for shared/fusion/modes.ts.

const componentXs: usize = memory.data(4 * MOST_MERGED, 16);
const componentYs: usize = memory.data(4 * MOST_MERGED, 16);
const componentZs: usize = memory.data(4 * MOST_MERGED, 16);
/** For each pair of components, how much one counts toward the other's heading a mode. */
const pulls: usize = memory.data(4 * MOST_MERGED * (MOST_MERGED + 4), 16);

/** The finer kernel has a fourteenth of the squared width. */
const FINER: f32 = 14;
/** A component joins a mode within one and a half times the scale, where the pull is about this. */
const JOINS: f32 = 0.05;

/** The mean of `(1 + x)^-2` for a ratio and for `FINER` times it. */
function pullOf(ratios: v128): v128 {
  const coarse = line(ratios, 1, 1);
  const fine = line(ratios, FINER, 1);
  const both = times(coarse, fine);
  return f32x4.div(times(all(0.5), plus(times(coarse, coarse), times(fine, fine))), times(both, both));
}

/** Greedily: the component with the most weight around it heads a mode, and takes its neighbours out of the running. */
export function findModes(size: i32, most: i32, leastMode: f32, perSquaredScale: f32): i32 {
  const rowBytes = 16 * ((size + 3) >> 2);
  v128.store(componentWeights + 4 * size, all(0));
  layOutSites(componentSites, size, componentXs, componentYs, componentZs);
  for (let own = 0; own < size; own++) {
    const x = v128.load32_splat(componentXs + 4 * own);
    const y = v128.load32_splat(componentYs + 4 * own);
    const z = v128.load32_splat(componentZs + 4 * own);
    for (let at = 0; at < rowBytes; at += 16) {
      const squared = squaredLength(
        minus(v128.load(componentXs + at), x),
        minus(v128.load(componentYs + at), y),
        minus(v128.load(componentZs + at), z),
      );
      v128.store(pulls + own * rowBytes + at, pullOf(times(squared, all(perSquaredScale))));
    }
  }
  for (let mode = 0; mode < most; mode++) {
    let head = -1;
    let best: f32 = mode === 0 ? 0 : leastMode;
    for (let own = 0; own < size; own++) {
      if (load<f32>(componentWeights + 4 * own) === 0) continue;
      let near = all(0);
      for (let at = 0; at < rowBytes; at += 16)
        near = plus(near, times(v128.load(componentWeights + at), v128.load(pulls + own * rowBytes + at)));
      const sum = total(near);
      head = select(own, head, sum > best);
      best = max(best, sum);
    }
    if (head < 0) return mode;
    let taken = all(0);
    for (let at = 0; at < rowBytes; at += 16) {
      const weights = v128.load(componentWeights + at);
      const joining = v128.and(weights, f32x4.ge(v128.load(pulls + head * rowBytes + at), all(JOINS)));
      taken = plus(taken, joining);
      v128.store(componentWeights + at, minus(weights, joining));
    }
    store<i32>(modeSites + 4 * mode, load<i32>(componentSites + 4 * head));
    store<f32>(modeProbabilities + 4 * mode, total(taken));
  }
  return most;
}
