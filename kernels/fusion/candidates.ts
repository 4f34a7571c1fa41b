import {
  all,
  exponentials,
  firstLanes,
  firsts,
  fourths,
  gather,
  LANES,
  logarithms,
  minus,
  plus,
  seconds,
  squaredLength,
  thirds,
  times,
  total,
} from '../simd';
import {
  allVotes,
  bandwidthOdds,
  candidateCounts,
  candidateEntries,
  candidateInputs,
  candidateWeights,
  degrees,
  elsewhereInputs,
  elsewhereWeights,
  entryCells,
  entryMarks,
  entryWeights,
  entryXs,
  entryYs,
  entryZs,
  firstEntries,
  hasTexts,
  nearLabels,
  outputWeights,
  remainders,
  scaleKernels,
  textRatios,
  votesAround,
} from './buffers.generated';
import {
  BAND_SHIFT,
  BATCH,
  CANDIDATE_FEATURES,
  Candidate,
  Elsewhere,
  HOME_MARK,
  MOST_CANDIDATES,
  SCALE_STRIDE,
  SCALES,
  SCALES_A_CELL,
} from './layout.generated';
import { densitiesOf } from './sites';

// From the summed votes to each candidate's odds, for four candidates of one user at a time. `column` is where those
// four start, in bytes, in each row of `votesAround` and `candidateInputs`.

type Ints = StaticArray<i32>;
type Floats = StaticArray<f32>;

const ROW_BYTES: i32 = 4 * MOST_CANDIDATES;

/** Below this share of labelled users around them, a user is ever more remote from any real evidence. */
const NEAR_LABEL_SHARE: f32 = 0.03;

const remotenesses: usize = memory.data(4 * BATCH, 16);
const densities: usize = memory.data(16 * SCALES, 16);
const sums: usize = memory.data(16 * 6, 16);

function ofUsers(position: i32, at: i32, values: v128): v128 {
  v128.store(elsewhereInputs + 4 * BATCH * position + at, values);
  return times(values, v128.load32_splat(elsewhereWeights + 4 * position));
}

function describeFourUsers(at: i32): void {
  const remoteness = logarithms(f32x4.div(all(NEAR_LABEL_SHARE), plus(v128.load(nearLabels + at), all(1e-7))));
  v128.store(remotenesses + at, f32x4.pmax(all(0), times(remoteness, all(0.5))));
  let sum = ofUsers(Elsewhere.constant, at, all(1));
  sum = plus(sum, ofUsers(Elsewhere.allVotes, at, logarithms(v128.load(allVotes + at))));
  sum = plus(sum, ofUsers(Elsewhere.degree, at, minus(logarithms(v128.load(degrees + at)), all(1))));
  sum = plus(sum, ofUsers(Elsewhere.hasText, at, v128.load(hasTexts + at)));
  v128.store(remainders + at, exponentials(sum));
}

/** The innermost loop of fusion. A candidate's six scales take two vectors, with two lanes to spare. */
function sumVotesAround(user: i32, entries: usize, column: i32): void {
  const x = gather(entryXs, entries);
  const y = gather(entryYs, entries);
  const z = gather(entryZs, entries);
  const end = 4 * changetype<Ints>(firstEntries)[user + 1];
  let a = all(0);
  let b = all(0);
  let c = all(0);
  let d = all(0);
  let farAB = all(0);
  let farCD = all(0);
  for (let at = 4 * changetype<Ints>(firstEntries)[user]; at < end; at += 4) {
    const squared = squaredLength(
      minus(v128.load32_splat(at, entryXs), x),
      minus(v128.load32_splat(at, entryYs), y),
      minus(v128.load32_splat(at, entryZs), z),
    );
    const bands = i32x4.shr_u(squared, BAND_SHIFT);
    const weight = v128.load32_splat(at, entryWeights);
    const low = i64x2.extract_lane(bands, 0);
    const high = i64x2.extract_lane(bands, 1);
    const ofA = 4 * SCALES * u32(low);
    const ofB = 4 * SCALES * u32(low >>> 32);
    const ofC = 4 * SCALES * u32(high);
    const ofD = 4 * SCALES * u32(high >>> 32);
    a = plus(a, times(weight, v128.load(ofA, scaleKernels)));
    b = plus(b, times(weight, v128.load(ofB, scaleKernels)));
    c = plus(c, times(weight, v128.load(ofC, scaleKernels)));
    d = plus(d, times(weight, v128.load(ofD, scaleKernels)));
    farAB = plus(
      farAB,
      times(weight, v128.load64_lane(ofB, v128.load64_zero(ofA, scaleKernels + 16), 1, scaleKernels + 16)),
    );
    farCD = plus(
      farCD,
      times(weight, v128.load64_lane(ofD, v128.load64_zero(ofC, scaleKernels + 16), 1, scaleKernels + 16)),
    );
  }
  storeByScale(votesAround + column, ROW_BYTES, a, b, c, d, farAB, farCD);
}

/** Turns four candidates' scales into a row for each scale. */
function storeByScale(at: usize, stride: i32, a: v128, b: v128, c: v128, d: v128, farAB: v128, farCD: v128): void {
  v128.store(at, firsts(a, b, c, d));
  v128.store(at + stride, seconds(a, b, c, d));
  v128.store(at + 2 * stride, thirds(a, b, c, d));
  v128.store(at + 3 * stride, fourths(a, b, c, d));
  v128.store(at + 4 * stride, f32x4.shuffle(farAB, farCD, 0, 2, 4, 6));
  v128.store(at + 5 * stride, f32x4.shuffle(farAB, farCD, 1, 3, 5, 7));
}

function gatherDensities(cells: v128): void {
  const a = densitiesOf(i32x4.extract_lane(cells, 0));
  const b = densitiesOf(i32x4.extract_lane(cells, 1));
  const c = densitiesOf(i32x4.extract_lane(cells, 2));
  const d = densitiesOf(i32x4.extract_lane(cells, 3));
  const farAB = v128.load64_lane(b, v128.load64_zero(a, 16), 1, 16);
  const farCD = v128.load64_lane(d, v128.load64_zero(c, 16), 1, 16);
  storeByScale(densities, 16, v128.load(a), v128.load(b), v128.load(c), v128.load(d), farAB, farCD);
}

/** Keeps an input of four candidates, and gives its part in their log odds. */
function input(position: i32, column: i32, values: v128): v128 {
  v128.store(ROW_BYTES * position + column, values, candidateInputs);
  return times(values, v128.load32_splat(4 * position, outputWeights));
}

function describe(user: i32, first: i32, column: i32): v128 {
  const entries = candidateEntries + 4 * first;
  const cells = gather(entryCells, entries);
  gatherDensities(cells);
  sumVotesAround(user, entries, column);
  const marks = gather(entryMarks, entries);
  const ownVotes = logarithms(gather(entryWeights, entries));
  const text = logarithms(v128.load(textRatios + 4 * first));
  const voters = f32x4.convert_i32x4_s(v128.and(marks, i32x4.splat(HOME_MARK - 1)));
  const finest = f32x4.convert_i32x4_s(v128.and(cells, i32x4.splat(SCALES_A_CELL - 1)));
  const ofUser = elsewhereInputs + 4 * user;
  let sum = input(Candidate.constant, column, all(1));
  sum = plus(sum, input(Candidate.degree, column, v128.load32_splat(ofUser + 4 * BATCH * Elsewhere.degree)));
  sum = plus(sum, input(Candidate.allVotes, column, v128.load32_splat(ofUser + 4 * BATCH * Elsewhere.allVotes)));
  sum = plus(sum, input(Candidate.remoteness, column, v128.load32_splat(remotenesses + 4 * user)));
  sum = plus(sum, input(Candidate.looseness, column, times(finest, all(1.0 / 3))));
  sum = plus(sum, input(Candidate.isFriendsHome, column, v128.and(all(1), i32x4.gt_s(marks, i32x4.splat(HOME_MARK)))));
  sum = plus(sum, input(Candidate.ownVotes, column, ownVotes));
  sum = plus(sum, input(Candidate.voters, column, logarithms(voters)));
  sum = plus(sum, input(Candidate.text, column, text));
  sum = plus(sum, input(Candidate.textAgainst, column, f32x4.pmin(text, all(0))));
  const toShare = f32x4.div(all(2), v128.load32_splat(allVotes + 4 * user));
  for (let scale = 0; scale < SCALES; scale++) {
    const around = v128.load(ROW_BYTES * scale + column, votesAround);
    const density = v128.load(16 * scale, densities);
    const gain = minus(logarithms(around), ownVotes);
    const plain = plus(
      input(Candidate.density + scale, column, density),
      input(Candidate.shareOfVotesAround + scale, column, times(around, toShare)),
    );
    const ofGain = plus(
      input(Candidate.votesAround + scale, column, gain),
      input(Candidate.votesAroundByDensity + scale, column, times(gain, times(density, all(0.5)))),
    );
    sum = plus(sum, plus(plain, ofGain));
  }
  return sum;
}

/** Fills `sums` with the log odds of each scale: the products of the inputs and the six rows of weights after the first. */
function sumScaleRows(column: i32): void {
  const stride = 4 * CANDIDATE_FEATURES;
  let a = all(0);
  let b = all(0);
  let c = all(0);
  let d = all(0);
  let e = all(0);
  let f = all(0);
  for (let position = 0; position < CANDIDATE_FEATURES; position++) {
    const values = v128.load(ROW_BYTES * position + column, candidateInputs);
    const at = outputWeights + stride + 4 * position;
    a = plus(a, times(values, v128.load32_splat(at)));
    b = plus(b, times(values, v128.load32_splat(at + stride)));
    c = plus(c, times(values, v128.load32_splat(at + 2 * stride)));
    d = plus(d, times(values, v128.load32_splat(at + 3 * stride)));
    e = plus(e, times(values, v128.load32_splat(at + 4 * stride)));
    f = plus(f, times(values, v128.load32_splat(at + 5 * stride)));
  }
  v128.store(sums, a);
  v128.store(sums, b, 16);
  v128.store(sums, c, 32);
  v128.store(sums, d, 48);
  v128.store(sums, e, 64);
  v128.store(sums, f, 80);
}

function weighBandwidths(first: i32, column: i32): void {
  sumScaleRows(column);
  for (let scale = 0; scale < SCALES; scale++) {
    const odds = exponentials(v128.load(16 * scale, sums));
    const at = bandwidthOdds + 4 * (SCALE_STRIDE * first + scale);
    v128.store32_lane(at, odds, 0);
    v128.store32_lane(at, odds, 1, 4 * SCALE_STRIDE);
    v128.store32_lane(at, odds, 2, 8 * SCALE_STRIDE);
    v128.store32_lane(at, odds, 3, 12 * SCALE_STRIDE);
  }
}

/** From log odds to weights, which add up to 1 with the remainder's. */
function normalise(user: i32): void {
  const at = candidateWeights + ROW_BYTES * user;
  const count = changetype<Ints>(candidateCounts)[user];
  const a = v128.and(exponentials(v128.load(at)), firstLanes(count));
  const b = v128.and(exponentials(v128.load(at, 16)), firstLanes(count - LANES));
  const c = v128.and(exponentials(v128.load(at, 32)), firstLanes(count - 2 * LANES));
  const factor: f32 = 1 / (total(plus(plus(a, b), c)) + changetype<Floats>(remainders)[user]);
  v128.store(at, times(a, all(factor)));
  v128.store(at, times(b, all(factor)), 16);
  v128.store(at, times(c, all(factor)), 32);
  changetype<Floats>(remainders)[user] *= factor;
}

/** `withBandwidths` has a bit for each user whose candidates' odds of each scale are wanted too. */
export function weighCandidates(users: i32, withBandwidths: i32): void {
  for (let at = 0; at < 4 * users; at += 16) describeFourUsers(at);
  for (let user = 0; user < users; user++) {
    for (let candidate = 0; candidate < changetype<Ints>(candidateCounts)[user]; candidate += LANES) {
      const first = MOST_CANDIDATES * user + candidate;
      v128.store(candidateWeights + 4 * first, describe(user, first, 4 * candidate));
      if ((withBandwidths >> user) & 1) weighBandwidths(first, 4 * candidate);
    }
  }
  for (let user = 0; user < users; user++) normalise(user);
}
