import { all, exponentials, LANES, logarithms, minus, plus, squaredLength, times, total } from '../simd';
import {
  allVotes,
  bandwidthOdds,
  candidateEntries,
  candidateInputs,
  candidateSites,
  candidateWeights,
  elsewhereInputs,
  elsewhereWeights,
  entryIsHome,
  entrySites,
  entryVoters,
  entryWeights,
  entryXs,
  entryYs,
  entryZs,
  outputWeights,
  scaleKernels,
  textRatios,
  votesAround,
} from './buffers.generated';
import {
  BAND_SHIFT,
  CANDIDATE_FEATURES,
  Candidate,
  ELSEWHERE_FEATURES,
  Elsewhere,
  INPUTS,
  MOST_CANDIDATES,
  MOST_VOTES,
  SCALE_STRIDE,
  SCALES,
  SCALES_A_CELL,
} from './layout.generated';
import { cellAndScale, densitiesOf, layOutSites } from './sites';

// From the summed votes to each candidate's odds. The six scales take two vectors, with two lanes to spare.

type Ints = StaticArray<i32>;
type Floats = StaticArray<f32>;

const hiddenWeights: usize = outputWeights + 4 * (1 + SCALES) * INPUTS;
/** The bits that hold an entry's number. */
const ENTRY_MASK: u64 = (1 << (32 - clz(MOST_VOTES))) - 1;

/** A site whose priority is under this share of the first one's is no candidate. */
const LEAST_PRIORITY: f64 = 0.002;
/** Below this share of labelled users around them, a user is ever more remote from any real evidence. */
const NEAR_LABEL_SHARE: f32 = 0.03;

const BLOCK_KM: f32 = 100;
const blocks: usize = memory.data(4 * MOST_VOTES, 16);
const blockVotes: usize = memory.data(4 * 256, 16);
const priorities: usize = memory.data(8 * MOST_VOTES, 16);

function blockCoordinates(column: usize, first: i32): v128 {
  // Adding 2^23 leaves the nearest whole number in the lowest bits.
  return v128.and(plus(times(v128.load(column + 4 * first), all(1 / BLOCK_KM)), all(8388608 + 64)), i32x4.splat(0xff));
}

/** Ranks sites by their own votes and by those of their block of space, which takes no comparing of pairs. */
export function shortlist(size: i32, hash: i32): i32 {
  layOutSites(entrySites, size, entryXs, entryYs, entryZs);
  const weights = changetype<Floats>(entryWeights);
  const blockOf = changetype<Ints>(blocks);
  const sums = changetype<Floats>(blockVotes);
  const ranks = changetype<StaticArray<u64>>(priorities);
  for (let first = 0; first < size; first += LANES) {
    const plane = v128.or(
      i32x4.shl(blockCoordinates(entryXs, first), 16),
      i32x4.shl(blockCoordinates(entryYs, first), 8),
    );
    const block = v128.or(plane, blockCoordinates(entryZs, first));
    v128.store(blocks + 4 * first, i32x4.shr_u(i32x4.mul(block, i32x4.splat(0x9e3779b1)), 24));
  }
  for (let entry = 0; entry < size; entry++) sums[blockOf[entry]] += weights[entry];
  let highest: u64 = 0;
  for (let entry = 0; entry < size; entry++) {
    // Equal claims are settled by the order of this list, so a trace of the user's hash goes into it.
    const luck = 1 + 1e-16 * f64((hash ^ changetype<Ints>(entrySites)[entry]) * 0x9e3779b1);
    const priority = f64(weights[entry]) * weights[entry] * sums[blockOf[entry]] * luck;
    // Positive floats order as their bits do, the lowest of which make room for the entry.
    ranks[entry] = (reinterpret<u64>(priority) & ~ENTRY_MASK) | entry;
    highest = max(highest, ranks[entry]);
  }
  const lowest = reinterpret<u64>(reinterpret<f64>(highest) * LEAST_PRIORITY);
  let left = 0;
  for (let entry = 0; entry < size; entry++) {
    sums[blockOf[entry]] = 0;
    ranks[left] = ranks[entry];
    left += i32(ranks[entry] >= lowest);
  }
  const count = min(MOST_CANDIDATES, left);
  for (let candidate = 0; candidate < count; candidate++) {
    const entry = i32(highest & ENTRY_MASK);
    changetype<Ints>(candidateEntries)[candidate] = entry;
    changetype<Ints>(candidateSites)[candidate] = changetype<Ints>(entrySites)[entry];
    changetype<Floats>(textRatios)[candidate] = 1;
    let next: u64 = 0;
    for (let i = 0; i < left; i++) next = max(next, select<u64>(ranks[i], 0, ranks[i] < highest));
    highest = next;
  }
  return count;
}

/** The innermost loop of fusion. */
function sumVotesAround(candidate: i32, size: i32): void {
  const own = 4 * changetype<Ints>(candidateEntries)[candidate];
  const x = v128.load32_splat(entryXs + own);
  const y = v128.load32_splat(entryYs + own);
  const z = v128.load32_splat(entryZs + own);
  for (let at = 0; at < 4 * size; at += 16) {
    const squared = squaredLength(
      minus(v128.load(entryXs + at), x),
      minus(v128.load(entryYs + at), y),
      minus(v128.load(entryZs + at), z),
    );
    v128.store(blocks + at, i32x4.mul(i32x4.shr_u(squared, BAND_SHIFT), i32x4.splat(4 * SCALES)));
  }
  let near = all(0);
  let far = all(0);
  for (let at = 0; at < 4 * size; at += 4) {
    const kernels = scaleKernels + load<u32>(blocks + at);
    const weight = v128.load32_splat(entryWeights + at);
    near = plus(near, times(weight, v128.load(kernels)));
    far = plus(far, times(weight, v128.load(kernels, 16)));
  }
  v128.store(votesAround + 4 * SCALE_STRIDE * candidate, near);
  v128.store(votesAround + 4 * SCALE_STRIDE * candidate, far, 16);
}

function storeScales(inputs: usize, feature: i32, near: v128, far: v128): void {
  v128.store(inputs + 4 * feature, near);
  v128.store64_lane(inputs + 4 * feature, far, 0, 16);
}

function describe(candidate: i32, degree: f32, logTotal: f32, remoteness: f32, toShare: f32): void {
  const entry = changetype<Ints>(candidateEntries)[candidate];
  const around = votesAround + 4 * SCALE_STRIDE * candidate;
  const place = cellAndScale(changetype<Ints>(candidateSites)[candidate]);
  const density = densitiesOf(place / SCALES_A_CELL);
  const at = candidateInputs + 4 * INPUTS * candidate;
  const voters = f32(changetype<Ints>(entryVoters)[entry]);
  const logs = logarithms(
    f32x4(changetype<Floats>(entryWeights)[entry], voters, changetype<Floats>(textRatios)[candidate], 1),
  );
  const ownVotes = f32x4.extract_lane(logs, 0);
  const text = f32x4.extract_lane(logs, 2);
  const nearGain = minus(logarithms(v128.load(around)), all(ownVotes));
  const farGain = minus(logarithms(v128.load(around, 16)), all(ownVotes));
  const inputs = changetype<Floats>(at);
  inputs[Candidate.constant] = 1;
  inputs[Candidate.ownVotes] = ownVotes;
  inputs[Candidate.isFriendsHome] = f32(changetype<Ints>(entryIsHome)[entry]);
  inputs[Candidate.voters] = f32x4.extract_lane(logs, 1);
  inputs[Candidate.degree] = degree;
  inputs[Candidate.allVotes] = logTotal;
  inputs[Candidate.text] = text;
  inputs[Candidate.textAgainst] = select<f32>(text, 0, text < 0);
  inputs[Candidate.looseness] = f32(place & (SCALES_A_CELL - 1)) / 3;
  inputs[Candidate.remoteness] = remoteness;
  const nearDensity = v128.load(density);
  const farDensity = v128.load(density, 16);
  storeScales(at, Candidate.votesAround, nearGain, farGain);
  storeScales(at, Candidate.density, nearDensity, farDensity);
  storeScales(
    at,
    Candidate.votesAroundByDensity,
    times(times(nearGain, nearDensity), all(0.5)),
    times(times(farGain, farDensity), all(0.5)),
  );
  storeScales(
    at,
    Candidate.shareOfVotesAround,
    times(v128.load(around), all(toShare)),
    times(v128.load(around, 16), all(toShare)),
  );
}

function dot(weights: usize, inputs: usize, length: i32): f32 {
  let sum = all(0);
  for (let at = 0; at < 4 * length; at += 16) sum = plus(sum, times(v128.load(weights + at), v128.load(inputs + at)));
  return total(sum);
}

/** Fills the candidates' inputs, and their weights and the remainder's, which add up to 1. */
export function weighCandidates(
  count: i32,
  size: i32,
  inputCount: i32,
  friends: f32,
  hasText: f32,
  labelShare: f32,
): void {
  const votes = load<f32>(allVotes);
  const logs = logarithms(f32x4(friends, votes, NEAR_LABEL_SHARE / (labelShare + 1e-7), 1));
  const degree = f32x4.extract_lane(logs, 0) - 1;
  const logTotal = f32x4.extract_lane(logs, 1);
  const remoteness = max<f32>(0, f32x4.extract_lane(logs, 2) / 2);
  const elsewhere = changetype<Floats>(elsewhereInputs);
  elsewhere[Elsewhere.constant] = 1;
  elsewhere[Elsewhere.allVotes] = logTotal;
  elsewhere[Elsewhere.degree] = degree;
  elsewhere[Elsewhere.hasText] = hasText;
  for (let candidate = 0; candidate < count; candidate++) sumVotesAround(candidate, size);
  for (let candidate = 0; candidate < count; candidate++) describe(candidate, degree, logTotal, remoteness, 2 / votes);
  for (let candidate = 0; candidate < count; candidate++) {
    const inputs = candidateInputs + 4 * INPUTS * candidate;
    for (let unit = 0; unit < inputCount - CANDIDATE_FEATURES; unit++) {
      const sum = reinterpret<i32>(dot(hiddenWeights + 4 * CANDIDATE_FEATURES * unit, inputs, CANDIDATE_FEATURES));
      store<i32>(inputs + 4 * (CANDIDATE_FEATURES + unit), max(sum, 0));
    }
    store<f32>(candidateWeights + 4 * candidate, dot(outputWeights, inputs, inputCount));
  }
  const weights = changetype<Floats>(candidateWeights);
  weights[count] = dot(elsewhereWeights, elsewhereInputs, ELSEWHERE_FEATURES);
  for (let at = 0; at <= 4 * count; at += 16)
    v128.store(candidateWeights + at, exponentials(v128.load(candidateWeights + at)));
  let sum: f32 = 0;
  for (let at = 0; at <= count; at++) sum += weights[at];
  for (let at = 0; at <= 4 * count; at += 16)
    v128.store(candidateWeights + at, times(v128.load(candidateWeights + at), all(1 / sum)));
}

export function weighBandwidths(candidate: i32, inputCount: i32): void {
  for (let scale = 0; scale < SCALES; scale++) {
    const weights = outputWeights + 4 * INPUTS * (1 + scale);
    store<f32>(bandwidthOdds + 4 * scale, dot(weights, candidateInputs + 4 * INPUTS * candidate, inputCount));
  }
  v128.store(bandwidthOdds, exponentials(v128.load(bandwidthOdds)));
  v128.store(bandwidthOdds, exponentials(v128.load(bandwidthOdds, 16)), 16);
}
