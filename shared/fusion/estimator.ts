import { COVERAGE } from '../calibrate/fit.ts';
import type { Atlas } from './atlas.ts';
import {
  BELIEF,
  isSeed,
  levelOf,
  MODES,
  packMode,
  packTraits,
  plantSeed,
  probabilityAt,
  siteOf,
  UNTESTED,
} from './beliefs.ts';
import { type Aim, Choice, DEFAULT_AIM } from './choice.ts';
import { type Evidence, entriesOf, hasOwnEvidence } from './evidence.ts';
import { Mixture } from './mixture.ts';
import { Modes } from './modes.ts';
import { roughLog, SCALES } from './scales.ts';
import { type Effort, MOST_CANDIDATES, Scorer, THOROUGH } from './scorer.ts';
import { ClaimWeigher, learnTrust } from './trust.ts';
import { defaultWeights } from './weights.ts';

/** All that a run has learnt, but for its text model. */
export interface Parameters {
  readonly weights: Float64Array;
  readonly trust: Float64Array;
  readonly effort: Effort;
  readonly aim: Aim;
  /** The logarithm of a radius, as the model sees it, that few held-out seeds passed. Absent where none were placed. */
  readonly widestProbed?: number;
}

export function defaultParameters(): Parameters {
  return { weights: defaultWeights(), trust: learnTrust([]), effort: THOROUGH, aim: DEFAULT_AIM };
}

export const CALIBRATION_FEATURES = 9;

const LEAST_WEIGHT = 0.02;
const SOURCES = ['ties', 'words', 'own-places', 'own-profile'] as const;

const logOdds = (chance: number): number => roughLog((chance + 0.005) / (1.005 - Math.min(1, chance)));

/** The whole estimator for one user at a time: from evidence and neighbours' beliefs to a belief or an answer. */
export class Estimator {
  readonly mixture: Mixture;
  readonly scorer: Scorer;
  readonly modes: Modes;
  readonly choice: Choice;
  /** What each of `EVIDENCE_KINDS` said for the last answer: the logarithm of how much likelier it made it. */
  readonly lifts = new Float64Array(4);
  private readonly claims: ClaimWeigher;
  private readonly effort: Effort;
  private readonly widestProbed: number;
  private candidates = 0;
  private readonly candidateWeights = new Float64Array(MOST_CANDIDATES);

  constructor(atlas: Atlas, { weights, trust, effort, aim, widestProbed }: Parameters) {
    this.widestProbed = widestProbed ?? Number.POSITIVE_INFINITY;
    this.effort = effort;
    this.mixture = new Mixture(atlas);
    this.scorer = new Scorer(weights, effort);
    this.modes = new Modes(atlas.extentKm);
    this.choice = new Choice(aim);
    this.claims = new ClaimWeigher(trust);
  }

  /** Writes each row's next belief into `next`, which starts as zeros. In `beliefs`, the rows start at `firstUser`. */
  believeAll(evidence: Evidence, firstUser: number, beliefs: Int32Array, next: Int32Array): void {
    for (let row = 0; row < evidence.hashes.length; row++) this.believe(evidence, row, firstUser + row, beliefs, next);
  }

  private believe(evidence: Evidence, row: number, user: number, beliefs: Int32Array, next: Int32Array): void {
    const { mixture, modes, scorer } = this;
    const degree = evidence.offsets[row + 1] - evidence.offsets[row];
    const home = isSeed(beliefs[user * BELIEF + MODES]) ? siteOf(beliefs[user * BELIEF]) : -1;
    const at = row * BELIEF;
    if (probabilityAt(levelOf(beliefs[user * BELIEF])) >= this.effort.settled) {
      for (let word = 0; word < BELIEF; word++) next[at + word] = beliefs[user * BELIEF + word];
      return;
    }
    next[at + MODES] = packTraits(degree, 0, 1);
    if (home >= 0) plantSeed(next, row, home);
    // Somebody with one friend and nothing else could only tell that friend what the friend told them.
    const hasOwn = home < 0 && hasOwnEvidence(evidence, row);
    if (degree < (hasOwn ? 1 : 2)) return;
    scorer.score(mixture, evidence, row, beliefs, home);
    if (home >= 0) {
      next[at] = packMode(home, Math.min(1, modes.takeAround(mixture, home) + UNTESTED * mixture.elsewhere));
    } else {
      if (entriesOf(evidence.firstClaim, row) > 0) scorer.scoreReaches(mixture, 0);
      this.addOwnEvidence(evidence, row);
      next[at + MODES] = packTraits(degree, hasOwn ? 1 : scorer.ballot.hops, scorer.ballot.total || 1);
    }
    const first = home >= 0 ? 1 : 0;
    modes.find(mixture, MODES - first, this.effort.leastMode);
    for (let mode = 0; mode < modes.count; mode++) {
      next[at + first + mode] = packMode(modes.sites[mode], Math.min(1, modes.probabilities[mode]));
    }
  }

  /** Places a user, leaving the result in `choice`, `modes` and `lifts`. False when there is no evidence at all. */
  answer(evidence: Evidence, row: number, beliefs: Int32Array): boolean {
    const { mixture, scorer, choice, lifts } = this;
    scorer.score(mixture, evidence, row, beliefs, -1);
    const hasClaims = entriesOf(evidence.firstClaim, row) > 0;
    if (mixture.size === 0 && !mixture.hasText && !hasClaims) return false;
    scorer.scoreReaches(mixture, hasClaims ? 0 : LEAST_WEIGHT);
    const hasOwn = hasOwnEvidence(evidence, row);
    if (hasOwn) this.rememberVotes();
    this.addOwnEvidence(evidence, row);
    this.modes.find(mixture, MODES, LEAST_WEIGHT);
    choice.choose(mixture, this.modes);
    choice.foresee(mixture.atlas.extentKm);
    lifts[0] = 1;
    lifts[1] = lifts[2] = lifts[3] = 0;
    if (!hasOwn) return true;
    const votes = this.liftOfVotes(choice.site);
    const landmarkShare = scorer.ballot.total > 0 ? Math.min(1, scorer.ballot.landmarkTotal / scorer.ballot.total) : 0;
    lifts[0] = votes * (1 - landmarkShare);
    lifts[1] = votes * landmarkShare + Math.max(0, Math.log(mixture.textRatioAt(choice.site)));
    if (mixture.textTells) lifts[1] += 0.01;
    if (hasClaims) lifts.set(this.claims.liftsAt(mixture, evidence, row, choice.site), 2);
    return true;
  }

  /** The kind of evidence that did most for the last answer. */
  source(): 'ties' | 'words' | 'own-places' | 'own-profile' | 'prior' {
    const { lifts, mixture } = this;
    if (mixture.size === 0) return mixture.textTells ? 'words' : 'prior';
    let most = this.scorer.ballot.friends > 0 ? 0 : 1;
    for (let kind = 1; kind < lifts.length; kind++) if (lifts[kind] > lifts[most]) most = kind;
    return SOURCES[most];
  }

  /** The logarithm of the last answer's radius, as the model itself sees it. */
  logRadius(): number {
    return this.choice.logRadius(COVERAGE);
  }

  /** Whether the last answer is so much less sure than the held-out seeds were that their errors would understate its own. */
  isBeyondProbes(): boolean {
    return this.logRadius() > this.widestProbed + Math.LN2;
  }

  /** Writes what predicts the last answer's error, its `logRadius` first. */
  describe(features: Float32Array, row: number): void {
    const at = row * CALIBRATION_FEATURES;
    features[at] = this.logRadius();
    features[at + 1] = this.choice.logError;
    for (let i = 0; i < 4; i++) features[at + 2 + i] = logOdds(this.choice.within[2 + i]);
    features[at + 6] = roughLog(1 + this.scorer.ballot.friends);
    features[at + 7] = logOdds(this.mixture.elsewhere);
    features[at + 8] = this.mixture.hasText ? 1 : 0;
  }

  private addOwnEvidence(evidence: Evidence, row: number): void {
    if (entriesOf(evidence.firstClaim, row) > 0) this.claims.weigh(this.mixture, evidence, row);
    else this.mixture.liftRegions();
  }

  /** Keeps the candidates' weights as they were before the user's own evidence changed them. */
  private rememberVotes(): void {
    this.candidates = this.mixture.size;
    for (let spot = 0; spot < this.candidates; spot++) this.candidateWeights[spot] = this.mixture.weights[spot];
  }

  private liftOfVotes(site: number): number {
    const { mixture } = this;
    let ratio = 0;
    for (let spot = 0; spot < this.candidates; spot++) {
      for (let scale = 0; scale < SCALES; scale++) {
        const reach = mixture.reaches[spot * SCALES + scale];
        ratio += this.candidateWeights[spot] * reach * mixture.closeness(mixture.sites[spot], site, scale);
      }
    }
    return Math.log(1 + (ratio * mixture.atlas.seeds) / mixture.textRatioAt(site));
  }
}
