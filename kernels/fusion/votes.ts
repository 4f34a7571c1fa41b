import { all, exponentials, fourths, LANES, line, logarithms, minus, plus, times } from '../simd';
import {
  allVotes,
  degrees,
  entryMarks,
  entrySites,
  entryWeights,
  featureWeights,
  fewestHops,
  firstEntries,
  firstLandmarks,
  firstTies,
  firstVotes,
  heard,
  homes,
  informants,
  kindFactors,
  labelShares,
  modeFactors,
  sharesByByte,
  tieDegrees,
  tieFeatures,
  tieFriends,
  tieLinks,
  tieWeights,
  voteEntries,
  voteModes,
  votes,
  voteWeights,
} from './buffers.generated';
import {
  BATCH_TIES,
  HOME_MARK,
  LEAST_LOG_STRENGTH,
  LEVEL_BITS,
  LEVELS,
  MESSAGE,
  MODES,
  MOST_HOPS,
  MOST_VOTES,
  ModeKind,
  STEPS_A_NAT,
  Tie,
  Trait,
} from './layout.generated';

// From the ties of a batch of users to each one's summed votes for each site. shared/fusion/evidence/scratch.ts describes
// the buffers, and messages.ts beside it the modes and traits. test/fusion/reference.ts computes the same with plain loops.

type Ints = StaticArray<i32>;
type Floats = StaticArray<f32>;

/** The table of one user's sites is at most a quarter full. */
const SLOT_BITS: i32 = 32 - clz(4 * MOST_VOTES);

/** An entry plus `stamp`. Earlier users' entries are lower, so nothing needs clearing. */
const slots: usize = memory.data(4 << SLOT_BITS, 16);
let stamp: i32 = 1;

/** For each set of a message's modes, as bits: their ranks. */
const RANKS: usize = memory.data<u8>([
  0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 1, 2, 0, 0, 0, 1, 2, 0,
]);

function bitsOf(words: v128, first: i32, mask: i32): v128 {
  return f32x4.convert_i32x4_s(v128.and(i32x4.shr_u(words, first), i32x4.splat(mask)));
}

/** Keeps a feature of four ties for the gradient, and gives its part in the logarithm of their weights. */
function feature(position: i32, first: i32, values: v128): v128 {
  v128.store(tieFeatures + 4 * (position * (BATCH_TIES + LANES) + first), values);
  return times(values, v128.load32_splat(featureWeights + 4 * position));
}

function weighFourTies(first: i32): void {
  const at = heard + 16 * first;
  const traits = fourths(v128.load(at), v128.load(at, 16), v128.load(at, 32), v128.load(at, 48));
  const links = v128.load(tieLinks + 4 * first);
  const degree = v128.load(tieDegrees + 4 * first);
  const own = minus(logarithms(degree), all(1));
  const logDegree = times(bitsOf(traits, Trait.degree, 0xff), all(1 / f32(STEPS_A_NAT)));
  const theirs = minus(logDegree, all(2));
  const guessed = minus(all(1), bitsOf(traits, Trait.isSeed, 1));
  const shared = bitsOf(links, 0, 0xff);
  const halfStrength = line(
    bitsOf(traits, Trait.strength, 0xff),
    0.5 / f32(STEPS_A_NAT),
    0.5 * f32(LEAST_LOG_STRENGTH),
  );
  const hops = bitsOf(traits, Trait.hops, MOST_HOPS);
  const twiceShared = plus(shared, shared);
  let sum = feature(Tie.constant, first, all(1));
  sum = plus(sum, feature(Tie.friendDegree, first, theirs));
  sum = plus(sum, feature(Tie.friendDegreeSquared, first, times(times(theirs, theirs), all(1.0 / 3))));
  sum = plus(sum, feature(Tie.ownDegree, first, own));
  sum = plus(sum, feature(Tie.bothDegrees, first, times(times(own, theirs), all(1.0 / 3))));
  sum = plus(sum, feature(Tie.anyCommonFriend, first, f32x4.pmin(shared, all(1))));
  sum = plus(sum, feature(Tie.guessedDegree, first, times(guessed, theirs)));
  sum = plus(sum, feature(Tie.guessedStrength, first, times(guessed, halfStrength)));
  sum = plus(sum, feature(Tie.guessedHops, first, times(guessed, f32x4.pmin(minus(hops, all(1)), all(3)))));
  sum = plus(sum, feature(Tie.shareOfOwnFriends, first, f32x4.div(twiceShared, degree)));
  sum = plus(sum, feature(Tie.commonFriends, first, logarithms(plus(shared, all(1)))));
  sum = plus(sum, feature(Tie.shareOfFriendsFriends, first, times(twiceShared, exponentials(f32x4.neg(logDegree)))));
  sum = plus(sum, feature(Tie.timesInTouch, first, logarithms(f32x4.pmax(bitsOf(links, 8, 0xff), all(1)))));
  v128.store(tieWeights + 4 * first, sum);
}

function exponentiate(logs: usize, count: i32): void {
  for (let at = logs; at < logs + 4 * count; at += 16) v128.store(at, exponentials(v128.load(at)));
}

/** Lists a user's votes from `vote` on, and gives where they end. Only a friend's own home may confirm the user's. */
function listVotes(user: i32, vote: i32): i32 {
  const home = v128.load32_splat(homes + 4 * user);
  const end = changetype<Ints>(firstTies)[user + 1];
  let next = vote;
  let shares: f32 = 0;
  let hops = 255;
  let speaking = 0;
  for (let tie = changetype<Ints>(firstTies)[user]; tie < end; tie++) {
    const message = v128.load(heard + 16 * tie);
    const traits = load<i32>(heard + 16 * tie, 4 * MODES);
    const modes = i32x4.bitmask(i32x4.eq(message, i32x4.splat(0))) ^ 15;
    const echoes = i32x4.bitmask(i32x4.eq(i32x4.shr_u(message, LEVEL_BITS), home)) & ~(traits >>> Trait.isSeed);
    // How many modes a friend has is too random to branch on.
    const kept = modes & ~echoes & 7;
    const ranks = i32x4.extend_low_i16x8_u(v128.load8x8_u(RANKS + 4 * kept));
    v128.store(votes + 4 * next, i32x4.add(ranks, i32x4.splat(MESSAGE * tie)));
    next += popcnt(kept);
    shares += changetype<Floats>(sharesByByte)[(traits >> Trait.labelShare) & 255];
    hops = min(hops, select(((traits >> Trait.hops) & MOST_HOPS) + 1, 255, modes & 1));
    speaking += modes & 1;
  }
  changetype<Floats>(labelShares)[user] = shares;
  changetype<Ints>(fewestHops)[user] = hops;
  changetype<Ints>(informants)[user] = speaking;
  for (let at = changetype<Ints>(firstLandmarks)[user]; at < changetype<Ints>(firstLandmarks)[user + 1]; at++)
    changetype<Ints>(votes)[next++] = MESSAGE * (BATCH_TIES + at);
  return next;
}

function weighVote(vote: i32): void {
  const word = changetype<Ints>(votes)[vote];
  const tie = word >> 2;
  const packed = changetype<Ints>(heard)[word];
  const traits = changetype<Ints>(heard)[word | MODES];
  const ofSeed = select(ModeKind.seedsFriends, ModeKind.seedsHome, word & 3);
  const guess = select(ModeKind.reported, ModeKind.guess, (traits >> Trait.isReporter) & 1);
  const mode = select(ofSeed, guess, traits >>> Trait.isSeed) * LEVELS + (packed & (LEVELS - 1));
  changetype<Ints>(voteEntries)[vote] = packed >>> LEVEL_BITS;
  changetype<Ints>(voteModes)[vote] = mode;
  changetype<Floats>(voteWeights)[vote] =
    changetype<Floats>(tieWeights)[tie] *
    changetype<Floats>(kindFactors)[load<u8>(tieLinks + 4 * tie, 2)] *
    changetype<Floats>(modeFactors)[mode];
}

/** Sums a user's votes by site, into the entries from `first` on, and gives where those end. */
function countVotes(user: i32, first: i32, base: i32): i32 {
  const sites = changetype<Ints>(entrySites);
  const end = changetype<Ints>(firstVotes)[user + 1];
  let next = first;
  let total: f32 = 0;
  for (let vote = changetype<Ints>(firstVotes)[user]; vote < end; vote++) {
    const site = changetype<Ints>(voteEntries)[vote];
    sites[next] = site;
    let slot = (site * 0x9e3779b1) >>> (32 - SLOT_BITS);
    // A free slot stands for the next entry, which has this site already, so the loop runs only for a collision.
    let entry = first + i32(min<u32>(changetype<Ints>(slots)[slot] - base - first, next - first));
    while (sites[entry] !== site) {
      slot = (slot + 1) & ((1 << SLOT_BITS) - 1);
      entry = first + i32(min<u32>(changetype<Ints>(slots)[slot] - base - first, next - first));
    }
    changetype<Ints>(slots)[slot] = base + entry;
    next += i32(entry === next);
    const weight = changetype<Floats>(voteWeights)[vote];
    changetype<Floats>(entryWeights)[entry] += weight;
    const isHome = changetype<Ints>(voteModes)[vote] >> LEVEL_BITS === ModeKind.seedsHome;
    changetype<Ints>(entryMarks)[entry] += 1 + HOME_MARK * i32(isHome);
    changetype<Ints>(voteEntries)[vote] = entry;
    total += weight;
  }
  changetype<Floats>(allVotes)[user] = total;
  return next;
}

/** Each stage runs over the whole batch, so that the processor overlaps its cache misses and its chains of arithmetic. */
export function collectVotes(users: i32, messages: usize): void {
  const ties = changetype<Ints>(firstTies)[users];
  for (let tie = 0; tie < ties; tie++)
    v128.store(heard + 16 * tie, v128.load(messages + 16 * changetype<Ints>(tieFriends)[tie]));
  for (let user = 0; user < users; user++) {
    const degree = v128.load32_splat(degrees + 4 * user);
    const end = changetype<Ints>(firstTies)[user + 1];
    for (let tie = changetype<Ints>(firstTies)[user]; tie < end; tie += 4 * LANES)
      for (let at = 0; at < 64; at += 16) v128.store(tieDegrees + 4 * tie + at, degree);
  }
  for (let first = 0; first < ties; first += LANES) weighFourTies(first);
  exponentiate(tieWeights, ties);
  exponentiate(tieWeights + 4 * BATCH_TIES, changetype<Ints>(firstLandmarks)[users]);
  let count = 0;
  for (let user = 0; user < users; user++) changetype<Ints>(firstVotes)[user + 1] = count = listVotes(user, count);
  for (let vote = 0; vote < count; vote++) weighVote(vote);
  for (let at = 0; at < 4 * count; at += 16) {
    v128.store(entryWeights + at, all(0));
    v128.store(entryMarks + at, all(0));
  }
  if (stamp > 1 << 30) {
    memory.fill(slots, 0, 4 << SLOT_BITS);
    stamp = 1;
  }
  let entries = 0;
  for (let user = 0; user < users; user++)
    changetype<Ints>(firstEntries)[user + 1] = entries = countVotes(user, entries, stamp);
  v128.store(entrySites + 4 * entries, all(0));
  stamp += entries;
}
