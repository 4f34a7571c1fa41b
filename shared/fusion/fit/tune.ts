import { concatenate } from '../../bytes/columns.ts';
import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { COVERAGE } from '../../calibrate/fit.ts';
import { liesWithin } from '../../places/area-tree.ts';
import type { DecisionRule } from '../apply/decide.ts';
import { DEFAULT_RULE, LEAST_TOLERANCE_KM, MOST_TOLERANCE_KM } from '../apply/decide.ts';
import type { Estimator } from '../apply/estimator.ts';
import { STRATA, UNCALIBRATED } from '../calibration.ts';
import { entriesOf, NO_REPORTS, toEvidence } from '../evidence/evidence.ts';
import type { FusionParameters } from '../model.ts';
import { SITE } from '../prior/sites.ts';
import { HALVES } from '../schedule.ts';
import type { Check } from './calibrate.ts';
import { calibrate, listArea } from './calibrate.ts';
import { startAtHome } from './error-model.ts';
import type { Example } from './learn.ts';
import { learnWeights } from './learn.ts';

// For the calibration to be honest, each half of the held-out users is answered with weights learnt afresh on the other
// half. Everybody else gets the mean of the two halves' weights and rules, which is as accurate as one fit to all, and no
// surer of itself than what was checked.

const [PASSES, MOST_VISITS] = [5, 6000];
const DRIFTS = [0, 0.5, 1];
const [FEWEST_FOR_A_RULE, CHECKS_WANTED] = [200, 200];
/** Draws of a home that is known only loosely. */
const DRAWS = 4;

const halfOf = ({ evidence, row }: Example): number => (evidence.hashes[row] >>> 7) & 1;

/** Answers each example, and gives what `look` makes of each that had an answer. */
function predict<T>(
  estimator: Estimator,
  examples: readonly Example[],
  parameters: FusionParameters,
  look: (example: Example) => T,
): T[] {
  const calibrations = { reporting: UNCALIBRATED, inferred: UNCALIBRATED };
  estimator.use({ prior: estimator.posterior.prior, parameters: { ...parameters, calibrations } });
  return examples.flatMap((example) => {
    estimator.posterior.prior = example.prior;
    return estimator.open(example, example.row).answer() ? [look(example)] : [];
  });
}

const squaredFrom = (point: Float32Array, places: ArrayLike<number>, at: number): number =>
  (point[0] - places[at]) ** 2 + (point[1] - places[at + 1]) ** 2 + (point[2] - places[at + 2]) ** 2;

/**
 * Holds the last answer against its label, which is as loose as its site. An anchor's label may be wrong, but an answer
 * from friends and words may not excuse itself by that, and claims no more than it can be seen to get right. Between
 * two self-reports neither is the judge, so there the home is the posterior with the hidden one put back.
 */
function checker(estimator: Estimator, listed: number[]): (example: Example) => Check {
  const home = new Float64Array(3);
  const { posterior, areas, errors, decision } = estimator;
  const { tree } = areas;
  return ({ label, group, prior, evidence, row }) => {
    const isTaken = group === undefined || estimator.stratum() === 'inferred';
    const isExact = isTaken && prior.siteSpreads[label] === 0;
    if (!isTaken) estimator.reports.reveal(posterior);
    else if (!isExact) startAtHome(posterior, label);
    if (!isExact) {
      // The answer has no more use for its masses and blobs, which now describe the truth.
      areas.all.sum(posterior);
      decision.blobs.fill(posterior, decision.rule.drift);
    }
    const rankOf = (draw: number): number => {
      if (isExact) return errors.probabilityWithin(squaredFrom(decision.point, prior.sites, label * SITE));
      const hash = mixHashes(evidence.hashes[row], draw);
      const isDrawn = decision.blobs.draw(prior.areas, (draw + hashFraction(hash)) / DRAWS, hash, home);
      return errors.probabilityWithin(isDrawn ? squaredFrom(decision.point, home, 0) : prior.extentKm ** 2);
    };
    const stratum = estimator.stratum();
    for (let at = 0; at < areas.size; at++) {
      const node = areas.nodes[at];
      const observed = isExact
        ? Number(liesWithin(tree, prior.siteAreas[label], node))
        : Math.min(1, areas.all.masses[node]);
      listArea(listed, stratum, tree.levels[node], prior.areas.prior.shares[node], areas.percents[at] / 100, observed);
    }
    const logRadius = errors.logQuantile(COVERAGE);
    const ranks: number[] = [];
    for (let draw = 0; draw < DRAWS; draw++) ranks.push(rankOf(draw));
    return { stratum, group, logRadius, ranks };
  };
}

/** Answers hedge only at the highest tolerance, so it is bounded after the halves' mean is taken, and not before. */
function bounded({ toleranceKm, drift }: DecisionRule): DecisionRule {
  return { toleranceKm: Math.max(LEAST_TOLERANCE_KM, Math.min(MOST_TOLERANCE_KM, toleranceKm)), drift };
}

/** The tolerance is the median error, not yet bounded. */
function chooseRule(estimator: Estimator, examples: readonly Example[], parameters: FusionParameters): DecisionRule {
  const { decision, posterior, areas } = estimator;
  const errorsKmWith = (rules: DecisionRule[]): number[][] =>
    predict(estimator, examples, { ...parameters, rule: rules[0] }, ({ prior, label }) =>
      rules.map((tried, at) => {
        decision.rule = tried;
        if (at > 0) decision.choose(posterior, areas);
        decision.rule = rules[0];
        return Math.sqrt(squaredFrom(decision.point, prior.sites, label * SITE));
      }),
    );
  const errorsKm = Float64Array.from(errorsKmWith([DEFAULT_RULE]).flat()).sort();
  if (errorsKm.length < FEWEST_FOR_A_RULE / HALVES) return DEFAULT_RULE;
  const rules = DRIFTS.map((drift) => ({ toleranceKm: errorsKm[errorsKm.length >> 1], drift }));
  const [tried, { toleranceKm }] = [errorsKmWith(rules.map(bounded)), bounded(rules[0])];
  const losses = rules.map((_, at) => tried.reduce((sum, km) => sum + Math.log(km[at] + toleranceKm / 5), 0));
  return rules[losses.indexOf(Math.min(...losses))];
}

/** What one half of the held-out users were answered with, and how that went. */
export interface Half extends Pick<FusionParameters, 'weights' | 'rule'> {
  readonly checks: readonly Check[];
  /** Where nearly every label has a self-report too, the same users without theirs stand in for those who have none. */
  readonly standIns: readonly Check[];
  /** The areas that both list, as `calibrate` takes them. */
  readonly listed: Float64Array;
}

/** Examples are in order of user. With `isFitted`, `start` is an earlier run's, and is only checked. */
export function tuneHalf(
  estimator: Estimator,
  start: FusionParameters,
  examples: readonly Example[],
  half: number,
  isFitted: boolean,
): Half {
  const [own, taught] = [half, 1 - half].map((wanted) => examples.filter((example) => halfOf(example) === wanted));
  const visits = Math.min(MOST_VISITS, PASSES * taught.length);
  const weights = isFitted ? start.weights : learnWeights(estimator, start.weights, taught, visits);
  const rule = isFitted ? start.rule : chooseRule(estimator, own, { ...start, weights });
  const listed: number[] = [];
  const check = (some: readonly Example[]): Check[] =>
    predict(estimator, some, { ...start, weights, rule: bounded(rule) }, checker(estimator, listed));
  const checks = check(own);
  const needsStandIns = checks.filter(({ stratum }) => stratum === 'inferred').length < CHECKS_WANTED / HALVES;
  const silent = own
    .filter(({ group, evidence, row }) => needsStandIns && !group && entriesOf(evidence.firstReport, row) > 0)
    .map((example) => ({ ...example, evidence: toEvidence({ ...example.evidence, ...NO_REPORTS }) }));
  return { weights, rule, checks, standIns: check(silent), listed: new Float64Array(listed) };
}

/**
 * The parameters of the last pass, and how many held-out users their calibration rests on. An earlier run's calibration
 * is kept for each stratum that has too few checks.
 */
export function joinHalves(
  start: FusionParameters,
  [first, second]: readonly Half[],
  isFitted: boolean,
): { parameters: FusionParameters; seeds: number; anchors: number } {
  const checks = [...first.checks, ...second.checks];
  const listed = concatenate([first.listed, second.listed]);
  const fresh: FusionParameters['calibrations'] = {};
  for (const stratum of STRATA) {
    const own = [...checks, ...first.standIns, ...second.standIns].filter((check) => check.stratum === stratum);
    const calibration = isFitted && own.length < CHECKS_WANTED ? undefined : calibrate(stratum, own, listed);
    if (calibration) fresh[stratum] = calibration;
  }
  const counted = isFitted && !fresh.inferred ? [] : checks;
  const seeds = counted.filter(({ group }) => !group).length;
  const parameters: FusionParameters = {
    ...start,
    weights: first.weights.map((weight, at) => (weight + second.weights[at]) / 2),
    rule: bounded({
      toleranceKm: (first.rule.toleranceKm + second.rule.toleranceKm) / 2,
      drift: (first.rule.drift + second.rule.drift) / 2,
    }),
    calibrations: { ...start.calibrations, ...fresh },
  };
  return { parameters, seeds, anchors: counted.length - seeds };
}
