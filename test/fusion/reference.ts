import { isSeed, levelOf, MESSAGE, MODES, probabilityAt, siteOf } from '../../shared/fusion/evidence/messages.ts';
import { BLOCKS, CANDIDATE_FEATURES, OUTPUTS_AT } from '../../shared/fusion/features.ts';
import { KERNELS, SCALES } from '../../shared/fusion/prior/scales.ts';
import { cellOf, kernelsBetween } from '../../shared/fusion/prior/sites.ts';
import { TIE } from '../../shared/graph/adjacency.ts';

// What kernels/fusion computes for one user, in plain loops over named features.

const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (weights, at, values) => sum(values.map((value, i) => weights[at + i] * value));
const vectorOf = (block, features) =>
  Object.keys(BLOCKS[block].at)
    .flatMap((name) => features[name])
    .map(Number);
const scoreOf = (weights, block, features) => dot(weights, BLOCKS[block].start, vectorOf(block, features));
const softmax = (logs) => logs.map((log) => Math.exp(log) / sum(logs.map(Math.exp)));
const byScale = (of) => Array.from({ length: SCALES }, (_, scale) => of(scale));

function kindFeatures(kinds) {
  const [follows, followedBy, mentions, mentionedBy] = [TIE.follows, TIE.followedBy, TIE.mentions, TIE.mentionedBy].map(
    (bit) => (kinds & bit) !== 0,
  );
  return {
    edge: (kinds & TIE.edge) !== 0,
    followEachOther: follows && followedBy,
    follows: follows && !followedBy,
    followedBy: followedBy && !follows,
    mentionEachOther: mentions && mentionedBy,
    mentions: mentions && !mentionedBy,
    mentionedBy: mentionedBy && !mentions,
    repostOnly: (kinds & ~TIE.sharedMention) === TIE.repost,
    sharedMentionOnly: kinds === TIE.sharedMention,
  };
}

function votesOf(weights, { neighbours, kinds, counts, common }, messages) {
  const own = Math.log(neighbours.length) - 1;
  return [...neighbours].flatMap((friend, tie) => {
    const traits = messages[friend * MESSAGE + MODES];
    const [logDegree, hops, strength] = [(traits & 255) / 16, (traits >> 24) & 63, ((traits >> 8) & 255) / 16 - 8];
    const [theirs, guessed] = [logDegree - 2, Number(!isSeed(traits))];
    const ofTie = scoreOf(weights, 'tie', {
      constant: 1,
      friendDegree: theirs,
      friendDegreeSquared: theirs ** 2 / 3,
      ownDegree: own,
      bothDegrees: (own * theirs) / 3,
      anyCommonFriend: common[tie] > 0,
      commonFriends: Math.log(1 + common[tie]),
      shareOfFriendsFriends: (2 * common[tie]) / Math.exp(logDegree),
      shareOfOwnFriends: (2 * common[tie]) / neighbours.length,
      guessedDegree: guessed * theirs,
      guessedStrength: (guessed * strength) / 2,
      guessedHops: guessed * Math.min(hops - 1, 3),
      timesInTouch: Math.log(counts[tie]),
    });
    return [...messages.subarray(friend * MESSAGE, friend * MESSAGE + MODES)].flatMap((mode, rank) => {
      if (mode === 0) return [];
      const kind = guessed ? ((traits >> 30) & 1 ? 'reported' : 'guess') : rank === 0 ? 'seedsHome' : 'seedsFriends';
      const probability = probabilityAt(levelOf(mode));
      const ofMode = dot(weights, BLOCKS.mode.start + BLOCKS.mode.at[kind], [
        1,
        Math.log(probability + 0.01),
        probability,
      ]);
      const weight = Math.exp(ofTie + scoreOf(weights, 'tieKind', kindFeatures(kinds[tie])) + ofMode);
      return { site: siteOf(mode), weight, isHome: kind === 'seedsHome' };
    });
  });
}

/** Scores the one user of `evidence`, who has no text and labelled users around them, given the shortlist of sites. */
export function scorePlainly(weights, prior, evidence, messages, shortlist) {
  const votes = votesOf(weights, evidence, messages);
  const total = sum(votes.map(({ weight }) => weight));
  const shared = { constant: 1, degree: Math.log(evidence.neighbours.length) - 1, allVotes: Math.log(total) };
  const votesAt = (site) => votes.filter((vote) => vote.site === site);
  const candidates = shortlist.map((site) => {
    const here = votesAt(site);
    const ownVotes = Math.log(sum(here.map(({ weight }) => weight)));
    const around = byScale((scale) =>
      sum(votes.map((vote) => vote.weight * KERNELS[kernelsBetween(prior.sites, site, vote.site) + scale])),
    );
    const density = byScale((scale) => prior.logDensities[cellOf(prior.sites, site) * SCALES + scale]);
    const features = vectorOf('candidate', {
      ...shared,
      ownVotes,
      isFriendsHome: here.some(({ isHome }) => isHome),
      voters: Math.log(here.length),
      text: 0,
      textAgainst: 0,
      votesAround: around.map((votes) => Math.log(votes) - ownVotes),
      density,
      votesAroundByDensity: around.map((votes, scale) => ((Math.log(votes) - ownVotes) * density[scale]) / 2),
      shareOfVotesAround: around.map((votes) => (2 * votes) / total),
      looseness: 0,
      remoteness: 0,
    });
    const output = (row) => dot(weights, OUTPUTS_AT + row * CANDIDATE_FEATURES, features);
    return { site, log: output(0), bandwidths: softmax(byScale((scale) => output(1 + scale))) };
  });
  const [elsewhere, ...shares] = softmax([
    scoreOf(weights, 'elsewhere', { ...shared, hasText: false }),
    ...candidates.map(({ log }) => log),
  ]);
  return {
    elsewhere,
    wellSupported: votes
      .map(({ site }) => site)
      .filter((site) => sum(votesAt(site).map(({ weight }) => weight)) > total / 8),
    candidates: candidates.map(({ site, bandwidths }, at) => ({ site, bandwidths, weight: shares[at] })),
  };
}
