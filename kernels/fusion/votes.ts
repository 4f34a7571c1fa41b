import { all, exponentials, LANES, line, logarithms, minus, plus, times } from '../simd';
import {
  allVotes,
  entryIsHome,
  entrySites,
  entryVoters,
  entryWeights,
  featureWeights,
  fewestHops,
  heardLinks,
  heardModes,
  heardTraits,
  kindFactors,
  modeFactors,
  tieFeatures,
  voteEntries,
  voteModes,
  voteTies,
  voteWeights,
} from './buffers.generated';
import {
  LEAST_LOG_STRENGTH,
  LEVEL_BITS,
  LEVELS,
  MODES,
  MOST_HOPS,
  MOST_TIES,
  MOST_VOTES,
  ModeKind,
  STEPS_A_NAT,
  Tie,
  Trait,
} from './layout.generated';

// From a user's ties to the summed votes for each site. shared/fusion/evidence/scratch.ts describes the buffers, and
// messages.ts beside it the modes and traits. test/fusion/reference.ts computes the same with plain loops.

type Ints = StaticArray<i32>;
type Floats = StaticArray<f32>;

/** The table of sites is at most a quarter full. */
const SLOT_BITS: i32 = 32 - clz(4 * MOST_VOTES);

const tieWeights: usize = memory.data(4 * MOST_TIES, 16);

/** An entry plus `stamp`. Earlier users' entries are under `stamp`, so nothing needs clearing. */
const slots: usize = memory.data(4 << SLOT_BITS, 16);
let stamp: i32 = 1;

function bitsOf(words: v128, first: i32, mask: i32): v128 {
  return f32x4.convert_i32x4_s(v128.and(i32x4.shr_u(words, first), i32x4.splat(mask)));
}

/** Keeps a feature of four ties for the gradient, and gives its part in the logarithm of their weights. */
function feature(position: i32, first: i32, values: v128): v128 {
  v128.store(tieFeatures + 4 * (position * MOST_TIES + first), values);
  return times(values, v128.load32_splat(featureWeights + 4 * position));
}

function weighFourTies(first: i32, own: v128, overDegree: v128): void {
  const traits = v128.load(heardTraits + 4 * first);
  const links = v128.load(heardLinks + 4 * first);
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
  sum = plus(sum, feature(Tie.shareOfOwnFriends, first, times(twiceShared, overDegree)));
  sum = plus(sum, feature(Tie.commonFriends, first, logarithms(plus(shared, all(1)))));
  sum = plus(sum, feature(Tie.shareOfFriendsFriends, first, times(twiceShared, exponentials(f32x4.neg(logDegree)))));
  sum = plus(sum, feature(Tie.timesInTouch, first, logarithms(f32x4.pmax(bitsOf(links, 8, 0xff), all(1)))));
  v128.store(tieWeights + 4 * first, exponentials(sum));
}

/** Lists and counts the votes of the ties heard. Only a friend's own home may confirm the user's `home`. */
export function listVotes(ties: i32, degree: f32, home: i32): i32 {
  const own = minus(logarithms(all(degree)), all(1));
  for (let first = 0; first < ties; first += LANES) weighFourTies(first, own, all(1 / degree));
  let votes = 0;
  let hops = 255;
  for (let tie = 0; tie < ties; tie++) {
    const traits = changetype<Ints>(heardTraits)[tie];
    const isSeed = traits >>> Trait.isSeed;
    const guess = select(ModeKind.reported, ModeKind.guess, (traits >> Trait.isReporter) & 1);
    const weight =
      changetype<Floats>(tieWeights)[tie] * changetype<Floats>(kindFactors)[load<u8>(heardLinks + 4 * tie, 2)];
    hops = min(hops, ((traits >> Trait.hops) & MOST_HOPS) + 1);
    // Each vote is written, and kept or not by a sum: how many modes a friend has is too random to branch on.
    votes += listVote(votes, tie, 0, select(ModeKind.seedsHome, guess, isSeed), weight, select(-1, home, isSeed));
    votes += listVote(votes, tie, 1, select(ModeKind.seedsFriends, guess, isSeed), weight, home);
    votes += listVote(votes, tie, 2, select(ModeKind.seedsFriends, guess, isSeed), weight, home);
  }
  store<i32>(fewestHops, hops);
  return votes;
}

function listVote(vote: i32, tie: i32, rank: i32, kind: i32, weight: f32, echo: i32): i32 {
  const packed = changetype<Ints>(heardModes)[MODES * tie + rank];
  const site = packed >>> LEVEL_BITS;
  const mode = kind * LEVELS + (packed & (LEVELS - 1));
  changetype<Ints>(voteEntries)[vote] = site;
  changetype<Floats>(voteWeights)[vote] = weight * changetype<Floats>(modeFactors)[mode];
  changetype<Ints>(voteTies)[vote] = tie;
  changetype<Ints>(voteModes)[vote] = mode;
  return i32(packed !== 0) & i32(site !== echo);
}

/** Sums the votes by site, and counts the sites. */
export function countVotes(votes: i32): i32 {
  if (stamp > 1 << 30) {
    memory.fill(slots, 0, 4 << SLOT_BITS);
    stamp = 1;
  }
  const first = stamp;
  const sites = changetype<Ints>(entrySites);
  for (let at = 0; at < 4 * (votes + LANES); at += 16) {
    v128.store(entryWeights + at, all(0));
    v128.store(entryVoters + at, all(0));
    v128.store(entryIsHome + at, all(0));
  }
  let size = 0;
  let total: f32 = 0;
  for (let vote = 0; vote < votes; vote++) {
    const site = changetype<Ints>(voteEntries)[vote];
    sites[size] = site;
    let slot = (site * 0x9e3779b1) >>> (32 - SLOT_BITS);
    // A free slot stands for the next entry, which has this site already, so the loop runs only for a collision.
    let entry = i32(min<u32>(changetype<Ints>(slots)[slot] - first, size));
    while (sites[entry] !== site) {
      slot = (slot + 1) & ((1 << SLOT_BITS) - 1);
      entry = i32(min<u32>(changetype<Ints>(slots)[slot] - first, size));
    }
    changetype<Ints>(slots)[slot] = first + entry;
    size += i32(entry === size);
    const weight = changetype<Floats>(voteWeights)[vote];
    changetype<Floats>(entryWeights)[entry] += weight;
    changetype<Ints>(entryVoters)[entry]++;
    changetype<Ints>(entryIsHome)[entry] |=
      i32(changetype<Ints>(voteTies)[vote] >= 0) &
      i32(changetype<Ints>(voteModes)[vote] >> LEVEL_BITS === ModeKind.seedsHome);
    changetype<Ints>(voteEntries)[vote] = entry;
    total += weight;
  }
  stamp += size;
  store<f32>(allVotes, total);
  return size;
}
