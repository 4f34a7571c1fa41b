import { TIE } from '../../graph/adjacency.ts';
import { addScaled, boundedExp, dot } from '../../stats/algebra.ts';
import { BLOCKS, toVector } from '../features.ts';
import { type Evidence, entriesOf, LANDMARK } from './evidence.ts';
import { isSeed, LEVEL_BITS, LEVELS, labelShareOf, levelOf, MESSAGE, MODES, probabilityAt } from './messages.ts';
import type { Scratch } from './scratch.ts';
import { BATCH, BATCH_TIES, MODE_KINDS, MOST_FRIENDS, MOST_TIES, TIE_COLUMN, TIE_KINDS } from './scratch.ts';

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
 * The votes for a batch of users. Each mode of each neighbour's message, and each landmark in the user's text, votes for
 * a site with a learnt weight. The distinct sites and their sums are left in the scratch buffers.
 */
export class Inbox {
  users = 0;
  /** A hub hears only some of its friends, so what is known of them all is kept aside. */
  private readonly hubs: { user: number; informants: number; labelShares: number }[] = [];
  /** Keeps the reads of `open` from being optimised away. */
  private readonly fetched = new Int32Array(1);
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
      // Only a landmark has a mode of level 0, as it has a tie of no kind, and neither changes its weight.
      const level = levelOf(mode);
      modeFactors[mode] = level === 0 ? 1 : boundedExp(dot(this.model, modeWeightsAt(mode), LEVEL_TABLE, level * 3, 3));
    }
  }

  /** Starts a batch at a position among some rows. Those may be scattered, and in a bare loop their cache misses overlap. */
  open({ offsets, neighbours, common, hashes }: Evidence, rows: Int32Array, first: number): void {
    const [end, lastTie] = [Math.min(rows.length, first + BATCH), neighbours.length - 1];
    let bits = 0;
    for (let at = first; at < end; at++) bits |= offsets[rows[at]] | hashes[rows[at]];
    for (let at = first; at < end && lastTie >= 0; at++) {
      const tie = Math.min(offsets[rows[at]], lastTie);
      bits |= neighbours[tie] | neighbours[Math.min(tie + 12, lastTie)] | common[tie];
    }
    this.fetched[0] = bits;
    this.users = 0;
    if (this.hubs.length > 0) this.hubs.length = 0;
  }

  /**
   * Adds a user, or gives false if the batch is full. `home` is a seed's, or the site that the user reports, or -1.
   * Friends who only guess it have it from this user.
   */
  add(evidence: Evidence, row: number, messages: Int32Array, home: number): boolean {
    const { ints, floats } = this.scratch;
    const user = this.users;
    const first = evidence.offsets[row];
    const degree = evidence.offsets[row + 1] - first;
    let slot = ints.firstTies[user];
    if (user === BATCH || slot + Math.min(degree, MOST_TIES) > BATCH_TIES) return false;
    if (degree > MOST_FRIENDS) slot = this.hearSome(evidence, row, messages, slot);
    else slot = this.hear(evidence, first, first + degree, slot);
    ints.firstTies[user + 1] = slot;
    ints.homes[user] = home;
    ints.hashes[user] = evidence.hashes[row];
    floats.degrees[user] = degree || 1;
    ints.firstLandmarks[user + 1] = ints.firstLandmarks[user];
    for (let i = 0; i < entriesOf(evidence.firstLandmark, row); i++)
      this.castLandmark(evidence, evidence.firstLandmark[row] + i);
    this.users++;
    return true;
  }

  /** `messages` is their address. */
  collect(messages: number): void {
    const { loops, ints, floats } = this.scratch;
    loops.collectVotes(this.users, messages);
    for (const { user, informants, labelShares } of this.hubs) {
      ints.informants[user] = informants;
      floats.labelShares[user] = labelShares;
    }
  }

  /** After `collect`: the part of a user's votes that landmarks cast. */
  landmarkVotes(user: number): number {
    const { ints, floats } = this.scratch;
    let votes = 0;
    for (let at = ints.firstLandmarks[user]; at < ints.firstLandmarks[user + 1]; at++)
      votes += floats.tieWeights[BATCH_TIES + at];
    return votes;
  }

  /** For a batch of one row, adds to `gradient` what follows from the slope of the objective in each site's summed weight. */
  passBack(evidence: Evidence, row: number, slopes: Float64Array, gradient: Float64Array): void {
    const { firstVotes, votes, voteEntries, voteModes, tieLinks } = this.scratch.ints;
    const { voteWeights, tieFeatures } = this.scratch.floats;
    for (let vote = 0; vote < firstVotes[1]; vote++) {
      const slope = slopes[voteEntries[vote]] * voteWeights[vote];
      const tie = Math.floor(votes[vote] / MESSAGE);
      const mode = voteModes[vote];
      if (tie >= BATCH_TIES) {
        const at = (evidence.firstLandmark[row] + tie - BATCH_TIES) * LANDMARK;
        for (let f = 0; f < LANDMARK; f++) gradient[BLOCKS.landmark.start + f] += slope * evidence.landmarks[at + f];
        continue;
      }
      for (let f = 0; f < BLOCKS.tie.size; f++) gradient[f] += slope * tieFeatures[f * TIE_COLUMN + tie];
      addScaled(
        gradient,
        BLOCKS.tieKind.start,
        slope,
        KIND_TABLE,
        (tieLinks[tie] >> 16) * BLOCKS.tieKind.size,
        BLOCKS.tieKind.size,
      );
      addScaled(gradient, modeWeightsAt(mode), slope, LEVEL_TABLE, levelOf(mode) * 3, 3);
    }
  }

  /** Puts some ties in the scratch buffers from `firstSlot` on, and gives the next slot. */
  private hear({ neighbours, common, kinds, counts }: Evidence, first: number, end: number, firstSlot: number): number {
    const { tieFriends, tieLinks } = this.scratch.ints;
    const shift = firstSlot - first;
    const plain = kinds.length === 0 ? TIE.edge << 16 : 0;
    for (let tie = first; tie < end; tie++) {
      tieFriends[tie + shift] = neighbours[tie];
      tieLinks[tie + shift] = common[tie] | (plain || (counts[tie] << 8) | (kinds[tie] << 16));
    }
    return end + shift;
  }

  private hearSome(evidence: Evidence, row: number, messages: Int32Array, firstSlot: number): number {
    const { offsets, neighbours } = evidence;
    let [informants, seeds, labelShares, slot] = [0, 0, 0, firstSlot];
    for (let tie = offsets[row]; tie < offsets[row + 1]; tie++) {
      const at = neighbours[tie] * MESSAGE;
      informants += Number(messages[at] !== 0);
      seeds += Number(isSeed(messages[at + MODES]));
      labelShares += labelShareOf(messages[at + MODES]);
    }
    this.hubs.push({ user: this.users, informants, labelShares });
    const steps = [MOST_FRIENDS / (informants - seeds), MOST_FRIENDS / seeds];
    const credits = [0, 0];
    for (let tie = offsets[row]; tie < offsets[row + 1]; tie++) {
      const at = neighbours[tie] * MESSAGE;
      if (messages[at] === 0) continue;
      const group = Number(isSeed(messages[at + MODES]));
      credits[group] += steps[group];
      if (credits[group] < 1) continue;
      credits[group]--;
      slot = this.hear(evidence, tie, tie + 1, slot);
    }
    return slot;
  }

  private castLandmark({ landmarks, landmarkSites }: Evidence, landmark: number): void {
    const { ints, floats } = this.scratch;
    let log = 0;
    for (let f = 0; f < LANDMARK; f++)
      log += this.model[BLOCKS.landmark.start + f] * landmarks[landmark * LANDMARK + f];
    const tie = BATCH_TIES + ints.firstLandmarks[this.users + 1]++;
    ints.heard[MESSAGE * tie] = landmarkSites[landmark] << LEVEL_BITS;
    floats.tieWeights[tie] = log;
  }
}

function modeWeightsAt(mode: number): number {
  return BLOCKS.mode.start + 3 * Math.floor(mode / LEVELS);
}
