import { COVERAGE } from '../calibrate/fit.ts';
import { DEFAULT_RULE, Decision, type DecisionRule } from './decide.ts';
import { type Evidence, entriesOf, hasOwnEvidence } from './evidence/evidence.ts';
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
} from './evidence/messages.ts';
import { MOST_CANDIDATES } from './evidence/scratch.ts';
import { type Effort, THOROUGH, TieScorer } from './evidence/tie-scorer.ts';
import { defaultWeights } from './features.ts';
import { Modes } from './modes.ts';
import { Posterior } from './posterior.ts';
import { roughLog, SCALES } from './prior/scales.ts';
import type { SpatialPrior } from './prior/spatial-prior.ts';
import { ClaimWeigher, learnTrust } from './train/error-model.ts';

/** All that a run has learnt, but for its text model. */
export interface Parameters {
  readonly weights: Float64Array;
  readonly trust: Float64Array;
  readonly effort: Effort;
  readonly aim: DecisionRule;
  /** The logarithm of a radius, as the model sees it, that few held-out seeds passed. Absent where none were placed. */
  readonly widestProbed?: number;
}

export function defaultParameters(): Parameters {
  return { weights: defaultWeights(), trust: learnTrust([]), effort: THOROUGH, aim: DEFAULT_RULE };
}

export const CALIBRATION_FEATURES = 9;

const LEAST_WEIGHT = 0.02;
const SOURCES = ['ties', 'words', 'own-places', 'own-profile'] as const;

const logOdds = (chance: number): number => roughLog((chance + 0.005) / (1.005 - Math.min(1, chance)));

/** The whole estimator for one user at a time: from evidence and neighbours' beliefs to a belief or an answer. */
export class Estimator {
  readonly posterior: Posterior;
  readonly scorer: TieScorer;
  readonly modes: Modes;
  readonly decision: Decision;
  /** What each of `EVIDENCE_KINDS` said for the last answer: the logarithm of how much likelier it made it. */
  readonly lifts = new Float64Array(4);
  private readonly claims: ClaimWeigher;
  private readonly effort: Effort;
  private readonly widestProbed: number;
  private candidates = 0;
  private readonly candidateWeights = new Float64Array(MOST_CANDIDATES);

  constructor(prior: SpatialPrior, { weights, trust, effort, aim, widestProbed }: Parameters) {
    this.widestProbed = widestProbed ?? Number.POSITIVE_INFINITY;
    this.effort = effort;
    this.posterior = new Posterior(prior);
    this.scorer = new TieScorer(weights, effort);
    this.modes = new Modes(prior.extentKm);
    this.decision = new Decision(aim);
    this.claims = new ClaimWeigher(trust);
  }

  /** Writes each row's next belief into `next`, which starts as zeros. In `beliefs`, the rows start at `firstUser`. */
  believeAll(evidence: Evidence, firstUser: number, beliefs: Int32Array, next: Int32Array): void {
    for (let row = 0; row < evidence.hashes.length; row++) this.believe(evidence, row, firstUser + row, beliefs, next);
  }

  private believe(evidence: Evidence, row: number, user: number, beliefs: Int32Array, next: Int32Array): void {
    const { posterior, modes, scorer } = this;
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
    scorer.score(posterior, evidence, row, beliefs, home);
    if (home >= 0) {
      next[at] = packMode(home, Math.min(1, modes.takeAround(posterior, home) + UNTESTED * posterior.elsewhere));
    } else {
      if (entriesOf(evidence.firstClaim, row) > 0) scorer.scoreReaches(posterior, 0);
      this.addOwnEvidence(evidence, row);
      next[at + MODES] = packTraits(degree, hasOwn ? 1 : scorer.ballot.hops, scorer.ballot.total || 1);
    }
    const first = home >= 0 ? 1 : 0;
    modes.find(posterior, MODES - first, this.effort.leastMode);
    for (let mode = 0; mode < modes.count; mode++) {
      next[at + first + mode] = packMode(modes.sites[mode], Math.min(1, modes.probabilities[mode]));
    }
  }

  /** Places a user, leaving the result in `decision`, `modes` and `lifts`. False when there is no evidence at all. */
  answer(evidence: Evidence, row: number, beliefs: Int32Array): boolean {
    const { posterior, scorer, decision, lifts } = this;
    scorer.score(posterior, evidence, row, beliefs, -1);
    const hasClaims = entriesOf(evidence.firstClaim, row) > 0;
    if (posterior.size === 0 && !posterior.hasText && !hasClaims) return false;
    scorer.scoreReaches(posterior, hasClaims ? 0 : LEAST_WEIGHT);
    const hasOwn = hasOwnEvidence(evidence, row);
    if (hasOwn) this.rememberVotes();
    this.addOwnEvidence(evidence, row);
    this.modes.find(posterior, MODES, LEAST_WEIGHT);
    decision.choose(posterior, this.modes);
    decision.foresee(posterior.prior.extentKm);
    lifts[0] = 1;
    lifts[1] = lifts[2] = lifts[3] = 0;
    if (!hasOwn) return true;
    const votes = this.liftOfVotes(decision.site);
    const landmarkShare = scorer.ballot.total > 0 ? Math.min(1, scorer.ballot.landmarkTotal / scorer.ballot.total) : 0;
    lifts[0] = votes * (1 - landmarkShare);
    lifts[1] = votes * landmarkShare + Math.max(0, Math.log(posterior.textRatioAt(decision.site)));
    if (posterior.textTells) lifts[1] += 0.01;
    if (hasClaims) lifts.set(this.claims.liftsAt(posterior, evidence, row, decision.site), 2);
    return true;
  }

  /** The kind of evidence that did most for the last answer. */
  source(): 'ties' | 'words' | 'own-places' | 'own-profile' | 'prior' {
    const { lifts, posterior } = this;
    if (posterior.size === 0) return posterior.textTells ? 'words' : 'prior';
    let most = this.scorer.ballot.friends > 0 ? 0 : 1;
    for (let kind = 1; kind < lifts.length; kind++) if (lifts[kind] > lifts[most]) most = kind;
    return SOURCES[most];
  }

  /** The logarithm of the last answer's radius, as the model itself sees it. */
  logRadius(): number {
    return this.decision.logRadius(COVERAGE);
  }

  /** Whether the last answer is so much less sure than the held-out seeds were that their errors would understate its own. */
  isBeyondProbes(): boolean {
    return this.logRadius() > this.widestProbed + Math.LN2;
  }

  /** Writes what predicts the last answer's error, its `logRadius` first. */
  describe(features: Float32Array, row: number): void {
    const at = row * CALIBRATION_FEATURES;
    features[at] = this.logRadius();
    features[at + 1] = this.decision.logError;
    for (let i = 0; i < 4; i++) features[at + 2 + i] = logOdds(this.decision.within[2 + i]);
    features[at + 6] = roughLog(1 + this.scorer.ballot.friends);
    features[at + 7] = logOdds(this.posterior.elsewhere);
    features[at + 8] = this.posterior.hasText ? 1 : 0;
  }

  private addOwnEvidence(evidence: Evidence, row: number): void {
    if (entriesOf(evidence.firstClaim, row) > 0) this.claims.weigh(this.posterior, evidence, row);
    else this.posterior.liftRegions();
  }

  /** Keeps the candidates' weights as they were before the user's own evidence changed them. */
  private rememberVotes(): void {
    this.candidates = this.posterior.size;
    for (let spot = 0; spot < this.candidates; spot++) this.candidateWeights[spot] = this.posterior.weights[spot];
  }

  private liftOfVotes(site: number): number {
    const { posterior } = this;
    let ratio = 0;
    for (let spot = 0; spot < this.candidates; spot++) {
      for (let scale = 0; scale < SCALES; scale++) {
        const reach = posterior.reaches[spot * SCALES + scale];
        ratio += this.candidateWeights[spot] * reach * posterior.closeness(posterior.sites[spot], site, scale);
      }
    }
    return Math.log(1 + (ratio * posterior.prior.seeds) / posterior.textRatioAt(site));
  }
}
