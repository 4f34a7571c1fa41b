import { SCALES } from './prior/scales.ts';

// Every weight that fusion learns about ties, by name. The values are where learning starts, and what a run with few
// seeds keeps. Each weight's position and name, and the kernels' constants, all follow from this table. Add a feature
// at the end of its block, since models of formats 1 and 2 stored their weights in this order.

const DEFAULTS = {
  /** The logarithm of a vote's weight is the sum of this block and the next two. "Guessed" means that the friend is no seed. */
  tie: {
    constant: 0,
    friendDegree: -0.3,
    friendDegreeSquared: -0.05,
    ownDegree: -0.1,
    bothDegrees: 0,
    anyCommonFriend: 0.4,
    commonFriends: 0,
    shareOfFriendsFriends: 0.1,
    shareOfOwnFriends: 0,
    guessedDegree: 0,
    guessedStrength: 0.3,
    guessedHops: -0.3,
    timesInTouch: 0.3,
  },
  tieKind: {
    edge: 0,
    followEachOther: 0,
    follows: -0.8,
    followedBy: -0.8,
    mentionEachOther: 0.2,
    mentions: -0.6,
    mentionedBy: -0.6,
    repostOnly: -1.5,
    sharedMentionOnly: -1.2,
  },
  /** For each kind of mode in a message: a constant, the logarithm of its probability, and the probability. */
  mode: { seedsHome: [0, 0.1, 0.2], seedsFriends: [-1.2, 0.6, 0], guess: [-0.9, 0.6, 0.7], reported: [-0.6, 0.6, 0.7] },
  /** The logarithm of the weight of a landmark's vote. */
  landmark: { word: -1.5, account: -1, share: 1, gain: 0.3, users: 0, accountUsers: 0 },
  /** The log odds that no candidate is near the truth. */
  elsewhere: { constant: -0.3, allVotes: 0.2, degree: -0.1, hasText: 0 },
  /** A candidate's log odds. The lists have a value for each scale. */
  candidate: {
    constant: 0.5,
    ownVotes: 1.5,
    isFriendsHome: 0.3,
    voters: -0.2,
    degree: 0,
    allVotes: -0.2,
    text: 1,
    textAgainst: 0,
    votesAround: [0, 0, 0, 0.3, 0.1, 0.3],
    density: [0, 0, 0, 0, 0, 0],
    votesAroundByDensity: [0, 0, 0, -0.1, -0.1, -0.1],
    shareOfVotesAround: [0, 0, 0, 0, 0, 0],
    /** How loosely the candidate's site is known, and how little of any label reaches the user. */
    looseness: 0,
    remoteness: 0,
  },
};
/** The log odds of each scale at which a user may live from the right candidate. */
const BANDWIDTH_DEFAULTS = [-1, -0.5, 0.3, 0.3, -0.3, -0.3];
type Blocks = typeof DEFAULTS;
export type BlockName = keyof Blocks;

/** A block of the weights: where it starts, its length, and each feature's position within it. */
export interface Block<Name extends BlockName> {
  readonly start: number;
  readonly size: number;
  readonly at: Readonly<Record<keyof Blocks[Name], number>>;
}

function layOut(): { [Name in BlockName]: Block<Name> } {
  let next = 0;
  const blocks = Object.entries(DEFAULTS).map(([name, features]) => {
    const start = next;
    const at: Record<string, number> = {};
    for (const [feature, value] of Object.entries(features)) {
      at[feature] = next - start;
      next += [value].flat().length;
    }
    return [name, { start, size: next - start, at }];
  });
  return Object.fromEntries(blocks);
}

export const BLOCKS = layOut();

/** The kernels take four floats at a time, so a candidate's features are padded with zeros. */
export const CANDIDATE_FEATURES = 4 * Math.ceil(BLOCKS.candidate.size / 4);
/** Rows of `CANDIDATE_FEATURES` weights: one for a candidate's odds, then one for each scale. */
export const OUTPUTS_AT = BLOCKS.candidate.start;
export const WEIGHTS = OUTPUTS_AT + (1 + SCALES) * CANDIDATE_FEATURES;

const namesOf = (features: object): string[] =>
  Object.entries(features).flatMap(([name, value]) =>
    Array.isArray(value) ? value.map((_, at) => `${name}${at}`) : name,
  );

/** Each weight's name, by which a model stores it; '' for the padding. */
export const WEIGHT_NAMES: readonly string[] = Object.entries(DEFAULTS).flatMap(([block, features]) => {
  const names = namesOf(features);
  if (block !== 'candidate') return names.map((name) => `${block}.${name}`);
  return Array.from({ length: (1 + SCALES) * CANDIDATE_FEATURES }, (_, at) => {
    const [row, name] = [Math.floor(at / CANDIDATE_FEATURES), names[at % CANDIDATE_FEATURES]];
    return name ? `${row === 0 ? block : `scale${row - 1}`}.${name}` : '';
  });
});

export function defaultWeights(): Float64Array {
  const weights = new Float64Array(WEIGHTS);
  weights.set(Object.values(DEFAULTS).flatMap((features) => Object.values(features).flat()));
  for (let scale = 0; scale < SCALES; scale++)
    weights[OUTPUTS_AT + (1 + scale) * CANDIDATE_FEATURES] = BANDWIDTH_DEFAULTS[scale];
  return weights;
}

/** For a run with too few labels to learn from. Its votes would all echo the same few seeds, and seem to agree. */
export const untrainedWeights = (): Float64Array =>
  defaultWeights().with(OUTPUTS_AT + BLOCKS.candidate.at.remoteness, -1.5);

/** A block's features as a vector, from their values by name. */
export function toVector<Name extends BlockName>(
  name: Name,
  values: Record<keyof Blocks[Name], number | boolean>,
): number[] {
  return (Object.keys(DEFAULTS[name]) as (keyof Blocks[Name])[]).map((feature) => Number(values[feature]));
}
