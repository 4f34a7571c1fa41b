import { all, LANES, plus, times } from '../simd';
import {
  allVotes,
  candidateCounts,
  candidateEntries,
  candidateSites,
  entryCells,
  entrySites,
  entryWeights,
  entryXs,
  entryYs,
  entryZs,
  firstEntries,
  hashes,
  textRatios,
} from './buffers.generated';
import { BATCH_VOTES, MOST_CANDIDATES, MOST_VOTES } from './layout.generated';
import { layOutSites } from './sites';

// Ranks each user's sites by their own votes and by those of their block of space, which takes no distances between pairs:
//
//   priority = (votes for the site)² · (votes for its block)

type Ints = StaticArray<i32>;
type Floats = StaticArray<f32>;

/** A site whose priority is under this share of the first one's is no candidate. */
const LEAST_PRIORITY: f32 = 0.002;
/** The bits that tell one user's entries apart. */
const LUCK_MASK: i32 = (1 << (32 - clz(MOST_VOTES))) - 1;

const BLOCK_KM: f32 = 100;
const blocks: usize = memory.data(4 * BATCH_VOTES, 16);
const blockVotes: usize = memory.data(4 * 256, 16);
/** By entry; then, of the entries that are left, their priorities, numbers and ranks. */
const priorities: usize = memory.data(4 * BATCH_VOTES, 16);
const leftPriorities: usize = memory.data(4 * (BATCH_VOTES + MOST_CANDIDATES), 16);
const leftEntries: usize = memory.data(4 * BATCH_VOTES, 16);
const ranks: usize = memory.data(4 * (BATCH_VOTES + MOST_CANDIDATES), 16);

function blockCoordinates(column: usize, first: i32): v128 {
  // Adding 2^23 leaves the nearest whole number in the lowest bits.
  return v128.and(plus(times(v128.load(column + 4 * first), all(1 / BLOCK_KM)), all(8388608 + 64)), i32x4.splat(0xff));
}

function findBlocks(entries: i32): void {
  for (let first = 0; first < entries; first += LANES) {
    const plane = v128.or(
      i32x4.shl(blockCoordinates(entryXs, first), 16),
      i32x4.shl(blockCoordinates(entryYs, first), 8),
    );
    const block = v128.or(plane, blockCoordinates(entryZs, first));
    v128.store(blocks + 4 * first, i32x4.shr_u(i32x4.mul(block, i32x4.splat(0x9e3779b1)), 24));
  }
}

/** Lists the entries whose priority is high enough, from the user's first entry on, and counts them. */
function prioritise(user: i32): i32 {
  const first = changetype<Ints>(firstEntries)[user];
  const end = changetype<Ints>(firstEntries)[user + 1];
  const weights = changetype<Floats>(entryWeights);
  const blockOf = changetype<Ints>(blocks);
  const sums = changetype<Floats>(blockVotes);
  const toShare: f32 = 1 / changetype<Floats>(allVotes)[user];
  const hash = changetype<Ints>(hashes)[user];
  for (let entry = first; entry < end; entry++) sums[blockOf[entry]] += weights[entry];
  let highest = 0;
  for (let entry = first; entry < end; entry++) {
    const share = weights[entry] * toShare;
    // Positive floats order as their bits do. Equal claims are settled by the order of this list, so the user's hash shuffles the lowest bits.
    const luck = ((entry - first) * ((hash >> 16) | 1) + hash) & LUCK_MASK;
    const priority = (reinterpret<i32>(share * share * sums[blockOf[entry]]) & (i32.MAX_VALUE ^ LUCK_MASK)) | luck;
    changetype<Ints>(priorities)[entry] = priority;
    highest = max(highest, priority);
  }
  const lowest = reinterpret<i32>(reinterpret<f32>(highest) * LEAST_PRIORITY);
  let left = first;
  for (let entry = first; entry < end; entry++) {
    const priority = changetype<Ints>(priorities)[entry];
    sums[blockOf[entry]] = 0;
    changetype<Ints>(leftPriorities)[left] = priority;
    changetype<Ints>(leftEntries)[left] = entry;
    left += i32(priority >= lowest);
  }
  return left - first;
}

/** A rank is the number of higher priorities. Counting them for twelve at a time has no branch to guess, as sorting would. */
function rank(first: i32, end: i32): void {
  for (let at = 4 * first; at < 4 * end; at += 48) {
    const a = v128.load(leftPriorities + at);
    const b = v128.load(leftPriorities + at, 16);
    const c = v128.load(leftPriorities + at, 32);
    let aboveA = all(0);
    let aboveB = all(0);
    let aboveC = all(0);
    for (let other = 4 * first; other < 4 * end; other += 4) {
      const priority = v128.load32_splat(leftPriorities + other);
      aboveA = i32x4.sub(aboveA, i32x4.gt_s(priority, a));
      aboveB = i32x4.sub(aboveB, i32x4.gt_s(priority, b));
      aboveC = i32x4.sub(aboveC, i32x4.gt_s(priority, c));
    }
    v128.store(ranks + at, aboveA);
    v128.store(ranks + at, aboveB, 16);
    v128.store(ranks + at, aboveC, 32);
  }
}

/** Lists each user's candidates, the best first. The places after the last hold some entry of the user's. */
export function shortlist(users: i32): void {
  const entries = changetype<Ints>(firstEntries)[users];
  const counts = changetype<Ints>(candidateCounts);
  layOutSites(entrySites, entries, entryXs, entryYs, entryZs, entryCells);
  findBlocks(entries);
  for (let user = 0; user < users; user++) counts[user] = prioritise(user);
  for (let user = 0; user < users; user++) {
    const first = changetype<Ints>(firstEntries)[user];
    const end = first + counts[user];
    const own = MOST_CANDIDATES * user;
    rank(first, end);
    for (let at = 4 * own; at < 4 * (own + MOST_CANDIDATES); at += 16) {
      v128.store(candidateEntries + at, i32x4.splat(first));
      v128.store(textRatios + at, all(1));
    }
    for (let at = first; at < end; at++) {
      // Those past the last place land on the next user's first, which is yet to be written.
      const candidate = own + min(changetype<Ints>(ranks)[at], MOST_CANDIDATES);
      const entry = changetype<Ints>(leftEntries)[at];
      changetype<Ints>(candidateEntries)[candidate] = entry;
      changetype<Ints>(candidateSites)[candidate] = changetype<Ints>(entrySites)[entry];
    }
    counts[user] = min(counts[user], MOST_CANDIDATES);
  }
}
