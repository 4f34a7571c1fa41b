import { COVERAGE } from '../calibrate/fit.ts';
import { WORLD } from '../geo/area-tree.ts';
import { AreaPosterior } from './area-posterior.ts';
import type { Calibration, Stratum } from './calibration.ts';
import { CAUTIOUS, coverageAt, tabulateCurves, UNCALIBRATED } from './calibration.ts';
import type { DecisionRule } from './decide.ts';
import { DEFAULT_RULE, Decision } from './decide.ts';
import { ErrorDistribution } from './error-distribution.ts';
import type { Evidence } from './evidence/evidence.ts';
import { entriesOf, hasOwnEvidence, NO_EVIDENCE, oneReport, UNLABELLED } from './evidence/evidence.ts';
import type { Likelihood, Subject } from './evidence/likelihood.ts';
import {
  FETCHED_ROWS,
  fetchMessages,
  friendsLabelShare,
  isSeed,
  MESSAGE,
  MODES,
  packLabelShare,
  packMode,
  packTraits,
  plantSeed,
  siteOf,
  TRAIT,
  UNTESTED,
} from './evidence/messages.ts';
import { errorModelOf, REPORT } from './evidence/report-kinds.ts';
import type { SelectionModel } from './evidence/selection.ts';
import { NO_SELECTION, Selection } from './evidence/selection.ts';
import { SelfReports } from './evidence/self-reports.ts';
import { Ties } from './evidence/ties.ts';
import { Words } from './evidence/words.ts';
import { defaultWeights } from './features.ts';
import { takeAround, writeModes } from './modes.ts';
import { Posterior } from './posterior.ts';
import type { SpatialPrior } from './prior/spatial-prior.ts';
import type { EvidenceKind } from './reasons.ts';
import { EVIDENCE_KINDS } from './reasons.ts';

/** All that a run has learnt, but for its text model and its prior. */
export interface FusionParameters {
  readonly weights: Float64Array;
  readonly errorModel: Float64Array;
  /** A round only has to find where the modes are, and does without. */
  readonly usesHiddenLayer: boolean;
  readonly rule: DecisionRule;
  readonly selection: SelectionModel;
  /** A stratum has none where too few of its users could be checked. */
  readonly calibrations: Partial<Record<Stratum, Calibration>>;
}

export function defaultParameters(): FusionParameters {
  return {
    weights: defaultWeights(),
    errorModel: errorModelOf(),
    usesHiddenLayer: true,
    rule: DEFAULT_RULE,
    selection: NO_SELECTION,
    calibrations: {},
  };
}

const SOURCE_OF = { ties: 'ties', words: 'words', places: 'own-places', profile: 'own-profile' } as const;
export type FusionSource = (typeof SOURCE_OF)[EvidenceKind] | 'prior';

/** The whole estimator, for one user at a time. It holds a kernel and some megabytes, so a process keeps one. */
export class Estimator {
  readonly posterior: Posterior;
  readonly words = new Words();
  readonly ties = new Ties();
  readonly selection = new Selection();
  readonly reports = new SelfReports();
  readonly subject: Subject = {
    evidence: NO_EVIDENCE,
    row: 0,
    messages: new Int32Array(0),
    labelShare: 0.5,
    fold: 0,
    home: -1,
    isFinal: false,
  };
  // What `answer` leaves.
  readonly areas = new AreaPosterior();
  readonly decision = new Decision(this.ties.scratch);
  readonly errors = new ErrorDistribution(this.ties.scratch);
  /** For each kind of evidence, the logarithm of how much likelier it made the answer. */
  readonly credits: Record<EvidenceKind, number> = { ties: 0.5, words: 0.5, places: 0.5, profile: 0.5 };
  source: FusionSource = 'prior';
  private readonly likelihoods: readonly Likelihood[] = [this.words, this.ties, this.selection, this.reports];
  private parameters = defaultParameters();
  private calibration: Calibration | undefined;

  constructor(prior: SpatialPrior) {
    this.posterior = new Posterior(prior);
    this.use(prior, defaultParameters());
  }

  use(prior: SpatialPrior, parameters: FusionParameters): this {
    this.posterior.prior = prior;
    this.parameters = parameters;
    this.ties.use(parameters.weights, parameters.usesHiddenLayer);
    this.reports.errorModel = parameters.errorModel;
    this.selection.model = parameters.selection;
    this.decision.rule = parameters.rule;
    return this;
  }

  /** Turns to a user, whose posterior starts as the prior. */
  focus(evidence: Evidence, row: number, messages: Int32Array, fold: number, isFinal: boolean): Subject {
    const { subject } = this;
    subject.evidence = evidence;
    subject.row = row;
    subject.messages = messages;
    subject.labelShare = friendsLabelShare(evidence, row, messages);
    subject.fold = fold;
    subject.home = -1;
    subject.isFinal = isFinal;
    this.posterior.clear();
    return subject;
  }

  private infer(): void {
    const { posterior, subject } = this;
    this.words.update(posterior, subject);
    this.ties.update(posterior, subject);
    this.words.splitTelling(posterior, subject);
    this.selection.update(posterior, subject);
    this.reports.update(posterior, subject);
  }

  /** Writes each row's next message into `next`, which starts as zeros. In `messages`, the rows start at `firstUser`. */
  passMessages(evidence: Evidence, firstUser: number, messages: Int32Array, fold: number, next: Int32Array): void {
    for (let row = 0; row < evidence.hashes.length; row++) {
      if (row % FETCHED_ROWS === 0) fetchMessages(evidence, row, messages);
      if (evidence.offsets[row + 1] === evidence.offsets[row]) continue;
      this.focus(evidence, row, messages, fold, false);
      const own = (firstUser + row) * MESSAGE;
      if (isSeed(messages[own + MODES])) this.passSeed(siteOf(messages[own]), next);
      else this.passGuess(next);
    }
  }

  private passSeed(home: number, next: Int32Array): void {
    const { posterior, subject } = this;
    const {
      row,
      evidence: { offsets },
    } = subject;
    const degree = offsets[row + 1] - offsets[row];
    next[row * MESSAGE + MODES] = packTraits(degree, 0, 1);
    plantSeed(next, row, home, subject.labelShare);
    if (degree < 2) return;
    subject.home = home;
    this.ties.update(posterior, subject);
    next[row * MESSAGE] = packMode(home, Math.min(1, takeAround(posterior, home) + UNTESTED * posterior.remainder));
    writeModes(this.ties.scratch, this.posterior, next, row * MESSAGE + 1, MODES - 1);
  }

  private passGuess(next: Int32Array): void {
    const { evidence, row, fold, labelShare } = this.subject;
    const degree = evidence.offsets[row + 1] - evidence.offsets[row];
    const at = row * MESSAGE;
    const share = packLabelShare(
      evidence.labelFolds[row] !== UNLABELLED && evidence.labelFolds[row] !== fold,
      labelShare,
    );
    const hasOwn = hasOwnEvidence(evidence, row, fold);
    // Somebody with one friend and nothing else could only tell that friend what the friend told them.
    if (degree === 1 && !hasOwn) {
      next[at + MODES] = share;
      return;
    }
    this.infer();
    const { hops, total } = this.ties.inbox;
    next[at + MODES] =
      packTraits(degree, hasOwn ? 1 : hops, total || 1) | share | (Number(this.reports.isTelling) << TRAIT.isReporter);
    writeModes(this.ties.scratch, this.posterior, next, at, MODES);
  }

  /** Places a user. False when there is no evidence at all. */
  answer(evidence: Evidence, row: number, messages: Int32Array, fold: number): boolean {
    const { posterior, decision, credits } = this;
    this.focus(evidence, row, messages, fold, true);
    this.infer();
    const hasVotes = this.ties.inbox.size > 0;
    if (!hasVotes && !this.reports.isTelling && entriesOf(evidence.firstLogRatio, row) === 0) return false;
    this.words.splitRest(posterior);
    this.decide(this.parameters.calibrations[this.stratum()] ?? this.defaultCalibration());
    for (const kind of EVIDENCE_KINDS) credits[kind] = 0;
    if (hasOwnEvidence(evidence, row, fold)) {
      for (const likelihood of this.likelihoods) likelihood.credit(credits, posterior, decision.site, decision.area);
    } else credits.ties = 1;
    let most: EvidenceKind = 'ties';
    for (const kind of EVIDENCE_KINDS) if (credits[kind] > credits[most]) most = kind;
    this.source = credits[most] > 0 ? SOURCE_OF[most] : 'prior';
    if (this.source === 'prior') this.areas.keepCountries();
    return true;
  }

  /** Describes a home that is known only loosely: to a tagged box, or from a profile, which may be wrong. */
  answerAtHome(site: number, isProfile: boolean): void {
    const { posterior } = this;
    posterior.clear();
    this.source = isProfile ? 'own-profile' : 'own-places';
    if (isProfile) this.reports.multiply(posterior, oneReport(site, REPORT.profileTown), 0, 1);
    else {
      posterior.addSite(site, 1);
      posterior.remainder = 0;
    }
    this.decide(UNCALIBRATED);
  }

  /** An error model has defaults that were measured, and the weights of ties and words have none that hold for every graph. */
  private defaultCalibration(): Calibration | undefined {
    if (!this.reports.isTelling) return undefined;
    return this.reports.isFirm ? UNCALIBRATED : CAUTIOUS;
  }

  private decide(calibration: Calibration | undefined): void {
    const { posterior, areas, decision } = this;
    this.calibration = calibration;
    areas.summarise(posterior, calibration && tabulateCurves(calibration));
    decision.choose(posterior, areas);
    // The answer must not be less likely than a runner-up, however the areas are cut.
    if (areas.namedZone === WORLD && areas.likeliestCountry !== WORLD && !areas.leadsAtSomeLevel(decision.area)) {
      areas.namedZone = areas.likeliestCountry;
      decision.choose(posterior, areas);
    }
    this.errors.measure(decision.blobs.count, posterior.prior.extentKm);
  }

  stratum(): Stratum {
    return this.reports.isTelling ? 'reporting' : 'inferred';
  }

  /** The last answer's radius; NaN where nothing says how far off such an answer is. */
  radiusKm(): number {
    const {
      errors,
      calibration,
      decision: { site },
      posterior,
    } = this;
    if (calibration === undefined) return Number.NaN;
    const coverage = coverageAt(calibration, errors.logQuantile(COVERAGE));
    return Math.max(errors.quantileKm(coverage), site < 0 ? 0 : posterior.prior.siteRadiiKm[site]);
  }
}
