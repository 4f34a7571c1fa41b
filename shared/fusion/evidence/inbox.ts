import { TIE } from '../../graph/adjacency.ts';
import { addScaled, boundedExp, dot } from '../algebra.ts';
import { BLOCKS, toVector } from '../features.ts';
import { type Evidence, entriesOf, LANDMARK } from './evidence.ts';
import { isSeed, LEVELS, levelOf, MESSAGE, MODES, probabilityAt } from './messages.ts';
import type { Scratch } from './scratch.ts';
import { MODE_KINDS, MOST_FRIENDS, MOST_TIES, TIE_KINDS } from './scratch.ts';

const KIND_TABLE = Float64Array.from(
  Array.from({ length: TIE_KINDS }, (_, kinds) => {
    const follows = kinds & (TIE.follows | TIE.followedBy);
    const mentions = kinds & (TIE.mentions | TIE.mentionedBy);
    return toVector('tieKind', {
      edge: (kinds & TIE.edge) !== 0,
      followEachOther: follows === (TIE.follows | TIE.followedBy),
      follows: follows === TIE.follows,
      followedBy: follows === TIE.followedBy,
      mentionEachOther: mentions === (TIE.mentions | TIE.mentionedBy),
      mentions: mentions === TIE.mentions,
      mentionedBy: mentions === TIE.mentionedBy,
      repostOnly: (kinds & ~TIE.sharedMention) === TIE.repost,
      sharedMentionOnly: kinds === TIE.sharedMention,
    });
  }).flat(),
);

const LEVEL_TABLE = Float64Array.from({ length: LEVELS * 3 }, (_, at) => {
  const probability = probabilityAt(Math.floor(at / 3));
  return [1, Math.log(probability + 0.01), probability][at % 3];
});

/**
 * One user's votes. Each mode of each neighbour's message, and each landmark in the user's text, votes for a site with
 * a learnt weight. The distinct sites and their sums are left in the scratch buffers.
 */
export class Inbox {
  /** How many distinct sites were voted for, and the weight of all votes. */
  size = 0;
  total = 0.5;
  /** The part of `total` that landmarks cast. */
  landmarkTotal = 0.5;
  /** The neighbours who had something to say, and the fewest ties from the user to evidence. */
  friends = 0;
  hops = 0;

  private votes = 0;
  private readonly scratch: Scratch;
  private readonly model: Float64Array;

  constructor(model: Float64Array, scratch: Scratch) {
    this.scratch = scratch;
    this.model = model;
  }

  /** Puts the model's weights for ties in the scratch buffers. */
  layOutWeights(): void {
    const { featureWeights, kindFactors, modeFactors } = this.scratch.floats;
    featureWeights.set(this.model.subarray(0, BLOCKS.tie.size));
    for (let kinds = 0; kinds < TIE_KINDS; kinds++) {
      kindFactors[kinds] = boundedExp(
        dot(this.model, BLOCKS.tieKind.start, KIND_TABLE, kinds * BLOCKS.tieKind.size, BLOCKS.tieKind.size),
      );
    }
    for (let mode = 0; mode < MODE_KINDS * LEVELS; mode++) {
      modeFactors[mode] = boundedExp(dot(this.model, modeWeightsAt(mode), LEVEL_TABLE, levelOf(mode) * 3, 3));
    }
  }

  /** `home` is a seed's, or the site that the user reports, or -1. Friends who only guess it have it from this user. */
  collect(evidence: Evidence, row: number, messages: Int32Array, home: number): void {
    const { loops, ints, floats } = this.scratch;
    const degree = evidence.offsets[row + 1] - evidence.offsets[row];
    const ties =
      degree <= MOST_FRIENDS ? this.hearAll(evidence, row, messages) : this.hearSome(evidence, row, messages);
    this.votes = loops.listVotes(ties, degree, home);
    this.hops = ints.fewestHops[0];
    this.landmarkTotal = 0;
    for (let i = 0; i < entriesOf(evidence.firstLandmark, row); i++)
      this.castLandmark(evidence, evidence.firstLandmark[row] + i);
    this.size = loops.countVotes(this.votes);
    this.total = floats.allVotes[0];
  }

  /** Adds to `gradient` what follows from the slope of the objective in each site's summed weight. */
  passBack(evidence: Evidence, slopes: Float64Array, gradient: Float64Array): void {
    const { voteEntries, voteTies, voteModes, heardLinks } = this.scratch.ints;
    const { voteWeights, tieFeatures } = this.scratch.floats;
    const column = MOST_TIES;
    for (let vote = 0; vote < this.votes; vote++) {
      const slope = slopes[voteEntries[vote]] * voteWeights[vote];
      const tie = voteTies[vote];
      const mode = voteModes[vote];
      if (tie < 0) {
        for (let f = 0; f < LANDMARK; f++)
          gradient[BLOCKS.landmark.start + f] += slope * evidence.landmarks[mode * LANDMARK + f];
        continue;
      }
      for (let f = 0; f < BLOCKS.tie.size; f++) gradient[f] += slope * tieFeatures[f * column + tie];
      addScaled(
        gradient,
        BLOCKS.tieKind.start,
        slope,
        KIND_TABLE,
        (heardLinks[tie] >> 16) * BLOCKS.tieKind.size,
        BLOCKS.tieKind.size,
      );
      addScaled(gradient, modeWeightsAt(mode), slope, LEVEL_TABLE, levelOf(mode) * 3, 3);
    }
  }

  /** Puts a tie in the scratch buffers, and gives 1 if the friend has anything to say. */
  private hear(
    { neighbours, common, kinds, counts }: Evidence,
    tie: number,
    messages: Int32Array,
    slot: number,
  ): number {
    const { heardModes, heardTraits, heardLinks } = this.scratch.ints;
    const at = neighbours[tie] * MESSAGE;
    const first = messages[at];
    heardModes[MODES * slot] = first;
    heardModes[MODES * slot + 1] = messages[at + 1];
    heardModes[MODES * slot + 2] = messages[at + 2];
    heardTraits[slot] = messages[at + MODES];
    heardLinks[slot] = common[tie] | (kinds.length === 0 ? TIE.edge << 16 : (counts[tie] << 8) | (kinds[tie] << 16));
    return (first | -first) >>> 31;
  }

  private hearAll(evidence: Evidence, row: number, messages: Int32Array): number {
    const { offsets } = evidence;
    const end = offsets[row + 1];
    let heard = 0;
    for (let tie = offsets[row]; tie < end; tie++) heard += this.hear(evidence, tie, messages, heard);
    this.friends = heard;
    return heard;
  }

  private hearSome(evidence: Evidence, row: number, messages: Int32Array): number {
    const { offsets, neighbours } = evidence;
    let located = 0;
    let seeds = 0;
    for (let tie = offsets[row]; tie < offsets[row + 1]; tie++) {
      const at = neighbours[tie] * MESSAGE;
      located += Number(messages[at] !== 0);
      seeds += Number(isSeed(messages[at + MODES]));
    }
    this.friends = located;
    const steps = [MOST_FRIENDS / (located - seeds), MOST_FRIENDS / seeds];
    const credits = [0, 0];
    let heard = 0;
    for (let tie = offsets[row]; tie < offsets[row + 1]; tie++) {
      const at = neighbours[tie] * MESSAGE;
      if (messages[at] === 0) continue;
      const group = Number(isSeed(messages[at + MODES]));
      credits[group] += steps[group];
      if (credits[group] < 1) continue;
      credits[group]--;
      heard += this.hear(evidence, tie, messages, heard);
    }
    return heard;
  }

  /** A landmark's vote has no tie, and the landmark in place of a mode. */
  private castLandmark({ landmarks, landmarkSites }: Evidence, landmark: number): void {
    const { ints, floats } = this.scratch;
    let log = 0;
    for (let f = 0; f < LANDMARK; f++)
      log += this.model[BLOCKS.landmark.start + f] * landmarks[landmark * LANDMARK + f];
    const vote = this.votes++;
    ints.voteEntries[vote] = landmarkSites[landmark];
    ints.voteTies[vote] = -1;
    ints.voteModes[vote] = landmark;
    floats.voteWeights[vote] = boundedExp(log);
    this.landmarkTotal += floats.voteWeights[vote];
  }
}

function modeWeightsAt(mode: number): number {
  return BLOCKS.mode.start + 3 * Math.floor(mode / LEVELS);
}
