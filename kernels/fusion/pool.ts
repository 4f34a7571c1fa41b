import { all, LANES, total } from '../simd';
import {
  bandwidthOdds,
  candidateCounts,
  candidateEntries,
  candidateWeights,
  entryXs,
  entryYs,
  entryZs,
} from './buffers.generated';
import { MOST_CANDIDATES, SCALE_STRIDE, SCALES } from './layout.generated';

// A light candidate near a heavy one says little more than that the heavy one is wider, so it is pooled with it.

type Floats = StaticArray<f32>;

const LIGHT: f32 = 0.1;
/** Squared km: where each of the first four scales gives way to the next. Beyond the last, a candidate stays itself. */
const EDGES = f32x4(1.25, 25, 350, 4550);

/** By candidate and scale: the weight that it has taken in from that far away. */
const pooled: usize = memory.data(4 * SCALE_STRIDE * MOST_CANDIDATES, 16);
const hosts: usize = memory.data(4 * MOST_CANDIDATES, 16);

function squaredBetween(first: i32, second: i32): f32 {
  const a = 4 * load<i32>(candidateEntries + 4 * first);
  const b = 4 * load<i32>(candidateEntries + 4 * second);
  const x = load<f32>(entryXs + a) - load<f32>(entryXs + b);
  const y = load<f32>(entryYs + a) - load<f32>(entryYs + b);
  const z = load<f32>(entryZs + a) - load<f32>(entryZs + b);
  return x * x + y * y + z * z;
}

/** What a host took in shares its bandwidths, but for being no finer than the distance that it came. */
function widenBandwidths(first: i32, host: i32): void {
  const odds = changetype<Floats>(bandwidthOdds + 4 * SCALE_STRIDE * (first + host));
  const taken = changetype<Floats>(pooled + 4 * SCALE_STRIDE * host);
  let nearer = changetype<Floats>(candidateWeights)[first + host] - total(v128.load(changetype<usize>(taken)));
  let finer: f32 = 0;
  for (let scale = 0; scale < SCALES; scale++) {
    const own = odds[scale];
    nearer += taken[scale];
    odds[scale] = own * nearer + taken[scale] * finer;
    finer += own;
  }
}

/** Moves the weight of each such candidate of a user to its host, and leaves it 0. */
export function poolCandidates(user: i32): void {
  const first = MOST_CANDIDATES * user;
  const count = changetype<StaticArray<i32>>(candidateCounts)[user];
  const weights = changetype<Floats>(candidateWeights + 4 * first);
  let size = 0;
  for (let candidate = 0; candidate < count; candidate++) {
    v128.store(pooled + 4 * SCALE_STRIDE * candidate, all(0));
    v128.store(pooled + 4 * SCALE_STRIDE * candidate, all(0), 16);
    store<i32>(hosts + 4 * size, candidate);
    size += i32(weights[candidate] >= LIGHT);
  }
  for (let candidate = 0; candidate < count; candidate++) {
    if (weights[candidate] >= LIGHT) continue;
    let host = 0;
    let least: f32 = 1e30;
    for (let at = 0; at < size; at++) {
      const squared = squaredBetween(first + candidate, first + load<i32>(hosts + 4 * at));
      host = select(load<i32>(hosts + 4 * at), host, squared < least);
      least = select<f32>(squared, least, squared < least);
    }
    const scale = popcnt(i32x4.bitmask(f32x4.gt(all(least), EDGES)));
    if (scale === LANES) store<i32>(hosts + 4 * size++, candidate);
    else {
      changetype<Floats>(pooled)[SCALE_STRIDE * host + scale] += weights[candidate];
      weights[host] += weights[candidate];
      weights[candidate] = 0;
    }
  }
  for (let at = 0; at < size; at++) widenBandwidths(first, load<i32>(hosts + 4 * at));
}
