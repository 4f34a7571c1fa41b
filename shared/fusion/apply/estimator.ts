import { COVERAGE } from '../../calibrate/fit.ts';
import { WORLD } from '../../places/area-tree.ts';
import type { Calibration, Stratum } from '../calibration.ts';
import { calibratorOf, coverageAt, UNCALIBRATED, UNCHECKED } from '../calibration.ts';
import {
  earlierDegreeOf,
  entriesOf,
  hasOwnEvidence,
  hasOwnNews,
  isLabelledIn,
  NO_EVIDENCE,
  oneReport,
} from '../evidence/evidence.ts';
import type { Subject, View } from '../evidence/likelihood.ts';
import {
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
} from '../evidence/messages.ts';
import { REPORT } from '../evidence/report-kinds.ts';
import { Selection } from '../evidence/selection.ts';
import { SelfReports } from '../evidence/self-reports.ts';
import { Ties } from '../evidence/ties.ts';
import { Words } from '../evidence/words.ts';
import type { FusionParameters, Model } from '../model.ts';
import { defaultParameters } from '../model.ts';
import { Posterior } from '../posterior.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';
import type { EvidenceKind } from '../reasons.ts';
import { CREDIT, EVIDENCE_KINDS } from '../reasons.ts';
import { AreaPosterior } from './area-posterior.ts';
import { Decision } from './decide.ts';
import { ErrorDistribution } from './error-distribution.ts';
import { takeAround, writeModes } from './modes.ts';
import { passSettled } from './settled.ts';

const SOURCE_OF = { ties: 'ties', words: 'words', places: 'own-places', profile: 'own-profile' } as const;
const SOURCES = EVIDENCE_KINDS.map((kind) => SOURCE_OF[kind]);
export type FusionSource = (typeof SOURCE_OF)[EvidenceKind] | 'prior';

/** The whole estimator, for one user at a time. It holds a kernel and some megabytes, so a process keeps one. */
export class Estimator {
  readonly posterior: Posterior;
  readonly words = new Words();
  readonly ties: Ties;
  readonly selection = new Selection();
  readonly reports = new SelfReports();
  readonly subject: Subject = {
    evidence: NO_EVIDENCE,
    row: 0,
    messages: new Int32Array(0),
    labelShare: 0.5,
    fold: 0,
    isFinal: false,
  };
  // What `answer` leaves.
  readonly areas: AreaPosterior;
  readonly decision: Decision;
  readonly errors: ErrorDistribution;
  /** For each kind of evidence, the logarithm of how much likelier it made the answer. */
  readonly credits = new Float64Array(EVIDENCE_KINDS.length);
  source: FusionSource = 'prior';
  private calibrations: FusionParameters['calibrations'] = {};
  private calibration: Calibration | undefined;
  /** The rows to be asked for, the position of the next among them, and the positions of the batch whose ties are scored. */
  private rows: Int32Array = new Int32Array(0);
  private readonly oneRow = new Int32Array(1);
  private next = 0;
  private firstScored = 0;
  private endOfScored = 0;
  /** In a round, where the view's rows start among the messages; else -1. */
  private firstUser = -1;

  constructor(prior: SpatialPrior) {
    const { scratch } = prior.areas;
    this.ties = new Ties(scratch);
    this.areas = new AreaPosterior(scratch);
    this.decision = new Decision(scratch);
    this.errors = new ErrorDistribution(scratch);
    this.posterior = new Posterior(prior);
    this.use({ prior, parameters: defaultParameters() });
  }

  use({ prior, parameters }: Model): this {
    this.posterior.prior = prior;
    this.calibrations = parameters.calibrations;
    this.ties.use(parameters.weights);
    this.reports.errorModel = parameters.errorModel;
    this.selection.model = parameters.selection;
    this.decision.rule = parameters.rule;
    return this;
  }

  /** Turns to one row, or to many, whose ties are scored in batches. Each `focus` or `answer` then takes the next. */
  open({ evidence, messages, fold }: View, rows: Int32Array | number): this {
    const { subject } = this;
    subject.evidence = evidence;
    subject.messages = messages;
    subject.fold = fold;
    subject.isFinal = true;
    this.rows = typeof rows === 'number' ? this.oneRow.fill(rows) : rows;
    this.next = this.endOfScored = 0;
    this.firstUser = -1;
    return this;
  }

  /** The user's posterior starts as the prior. */
  focus(): Subject {
    const { subject, ties, rows } = this;
    const at = this.next++;
    if (at === this.endOfScored) {
      this.firstScored = at;
      this.endOfScored = ties.score(this.posterior.prior, subject, rows, at, subject.isFinal, this.seedSiteOf);
    }
    ties.user = at - this.firstScored;
    subject.row = rows[at];
    subject.labelShare = ties.scratch.floats.labelShares[ties.user];
    this.posterior.clear();
    return subject;
  }

  private readonly seedSiteOf = (row: number): number => {
    const { messages } = this.subject;
    const own = (this.firstUser + row) * MESSAGE;
    return this.firstUser >= 0 && isSeed(messages[own + MODES]) ? siteOf(messages[own]) : -1;
  };

  /** Each kind of evidence multiplies the posterior in turn. */
  private infer(): void {
    const { words, posterior, subject } = this;
    words.update(posterior, subject);
    this.ties.update(posterior);
    words.splitTelling(posterior, subject);
    this.selection.update(posterior, subject);
    this.reports.update(posterior, subject);
  }

  /** Writes each row's next message into `next`, which starts as zeros. In `messages`, the rows start at `firstUser`. */
  passMessages(view: View, firstUser: number, next: Int32Array): void {
    const rows = passSettled(view, firstUser, next);
    this.open(view, rows).firstUser = firstUser;
    this.subject.isFinal = false;
    for (let left = rows.length; left > 0; left--) {
      const home = this.seedSiteOf(this.focus().row);
      if (home >= 0) this.passSeed(home, next);
      else this.passGuess(next);
    }
  }

  private passSeed(home: number, next: Int32Array): void {
    const { posterior, subject } = this;
    const { row, evidence } = subject;
    const degree = entriesOf(evidence.offsets, row);
    next[row * MESSAGE + MODES] = packTraits(Math.max(degree, earlierDegreeOf(evidence, row) - 1), 0, 1);
    plantSeed(next, row, home, subject.labelShare);
    if (degree < 2) return;
    this.ties.update(posterior);
    next[row * MESSAGE] = packMode(home, Math.min(1, takeAround(posterior, home) + UNTESTED * posterior.remainder));
    writeModes(this.posterior, next, row * MESSAGE + 1, MODES - 1);
  }

  private passGuess(next: Int32Array): void {
    const { evidence, row, fold, labelShare } = this.subject;
    const degree = evidence.offsets[row + 1] - evidence.offsets[row];
    const at = row * MESSAGE;
    const earlier = earlierDegreeOf(evidence, row);
    this.infer();
    const { ties } = this;
    next[at + MODES] =
      packTraits(Math.max(degree, earlier - 1), hasOwnNews(evidence, row, fold) ? 1 : ties.hops(), ties.votes() || 1) |
      packLabelShare(isLabelledIn(evidence, row, fold), labelShare) |
      (Number(this.reports.isTelling) << TRAIT.isReporter);
    writeModes(this.posterior, next, at, MODES);
  }

  /** Places a user. False when there is no evidence at all. */
  answer(): boolean {
    const { posterior, decision, credits } = this;
    const { evidence, row, fold } = this.focus();
    this.infer();
    const hasVotes = this.ties.votes() > 0;
    if (!hasVotes && !this.reports.isTelling && entriesOf(evidence.firstLogRatio, row) === 0) return false;
    this.words.splitRest(posterior);
    const calibration = this.calibrations[this.stratum()];
    // It is guesses that repeat each other, and a seed's home is no guess.
    const isBesideSeed = hasVotes && this.ties.hops() === 1;
    this.decide(calibration ?? (isBesideSeed ? UNCALIBRATED : UNCHECKED[this.stratum()]));
    // An error model has defaults that were measured, and the weights of ties and words have none that hold for every graph.
    if (calibration === undefined && !this.reports.isTelling) this.calibration = undefined;
    credits.fill(0);
    if (hasOwnEvidence(evidence, row, fold)) {
      this.words.credit(credits, posterior, decision.site);
      this.ties.credit(credits, posterior, decision.site);
      this.reports.credit(credits, posterior, decision.site, decision.area);
    } else credits[CREDIT.ties] = 1;
    let most = 0;
    for (let kind = 1; kind < credits.length; kind++) if (credits[kind] > credits[most]) most = kind;
    this.source = credits[most] > 0 ? SOURCES[most] : 'prior';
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

  private decide(calibration: Calibration): void {
    const { posterior, areas, decision } = this;
    this.calibration = calibration;
    areas.summarise(posterior, calibratorOf(calibration));
    decision.choose(posterior, areas);
    // The answer must not be less likely than a runner-up, however the areas are cut.
    if (areas.namedZone === WORLD && areas.likeliestCountry !== WORLD && !areas.leadsAtSomeLevel(decision.area)) {
      areas.namedZone = areas.likeliestCountry;
      decision.choose(posterior, areas);
    }
    this.errors.measure(decision.blobs.count, posterior.prior.extentKm);
  }

  stratum(): Stratum {
    return this.reports.isTelling && this.reports.isFirm ? 'reporting' : 'inferred';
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
