import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { COVERAGE } from '../../calibrate/fit.ts';
import { liesWithin } from '../../places/area-tree.ts';
import type { DecisionRule } from '../apply/decide.ts';
import { DEFAULT_RULE, LEAST_TOLERANCE_KM, MOST_TOLERANCE_KM } from '../apply/decide.ts';
import type { Estimator } from '../apply/estimator.ts';
import type { Stratum } from '../calibration.ts';
import { STRATA, UNCALIBRATED } from '../calibration.ts';
import { entriesOf, NO_REPORTS } from '../evidence/evidence.ts';
import type { FusionParameters } from '../model.ts';
import { SITE } from '../prior/sites.ts';
import type { Check } from './calibrate.ts';
import { calibrate } from './calibrate.ts';
import { startAtHome } from './error-model.ts';
import type { Case, Example } from './learn.ts';
import { learnWeights } from './learn.ts';
import { learnSelection } from './selection.ts';

const [PASSES, MOST_VISITS] = [5, 6000];
const DRIFTS = [0, 0.5, 1];
const [FEWEST_FOR_A_RULE, CHECKS_WANTED] = [200, 200];
/** Draws of a home that is known only loosely. */
const DRAWS = 4;

const halfOf = ({ evidence, row }: Example): number => (evidence.hashes[row] >>> 7) & 1;

/** Answers each example with the weights of its half, and gives what `look` makes of each that had an answer. */
function predict<T>(
  estimator: Estimator,
  examples: readonly Example[],
  halves: readonly FusionParameters[],
  look: (example: Example) => T,
): T[] {
  return halves.flatMap((parameters, half) => {
    estimator.use({ prior: estimator.posterior.prior, parameters });
    return examples.flatMap((example) => {
      estimator.posterior.prior = example.prior;
      return halfOf(example) === half && estimator.open(example, example.row).answer() ? [look(example)] : [];
    });
  });
}

const squaredFrom = (point: Float32Array, places: ArrayLike<number>, at: number): number =>
  (point[0] - places[at]) ** 2 + (point[1] - places[at + 1]) ** 2 + (point[2] - places[at + 2]) ** 2;

/**
 * Holds the last answer against its label, which is as loose as its site. An anchor's label may be wrong, but an answer
 * from friends and words may not excuse itself by that, and claims no more than it can be seen to get right. Between
 * two self-reports neither is the judge, so there the home is the posterior with the hidden one put back.
 */
function checker(estimator: Estimator): (example: Example) => Check & { stratum: Stratum } {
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
    return {
      stratum: estimator.stratum(),
      group,
      logRadius: errors.logQuantile(COVERAGE),
      ranks: Array.from({ length: DRAWS }, (_, draw) => rankOf(draw)),
      areas: Array.from(areas.nodes.subarray(0, areas.size), (node, at) => ({
        level: tree.levels[node],
        prior: prior.areas.prior.shares[node],
        predicted: areas.percents[at] / 100,
        observed: isExact
          ? Number(liesWithin(tree, prior.siteAreas[label], node))
          : Math.min(1, areas.all.masses[node]),
      })),
    };
  };
}

/** `errorsKmWith` gives, for each example, its error under each of some rules. */
function chooseRule(errorsKmWith: (rules: DecisionRule[]) => number[][]): DecisionRule {
  const errorsKm = Float64Array.from(errorsKmWith([DEFAULT_RULE]).flat()).sort();
  if (errorsKm.length < FEWEST_FOR_A_RULE) return DEFAULT_RULE;
  const toleranceKm = Math.max(LEAST_TOLERANCE_KM, Math.min(MOST_TOLERANCE_KM, errorsKm[errorsKm.length >> 1]));
  const rules = DRIFTS.map((drift) => ({ toleranceKm, drift }));
  const tried = errorsKmWith(rules);
  const losses = rules.map((_, at) => tried.reduce((sum, km) => sum + Math.log(km[at] + toleranceKm / 5), 0));
  return rules[losses.indexOf(Math.min(...losses))];
}

export interface Tuned {
  readonly parameters: FusionParameters;
  /** The held-out users that the calibration rests on. */
  readonly checked: Readonly<Record<'seeds' | 'anchors', number>>;
}

const AS_IT_IS = { reporting: UNCALIBRATED, inferred: UNCALIBRATED };

/** Calibrates each stratum that has at least `fewest` checks. */
function check(
  estimator: Estimator,
  examples: readonly Example[],
  halves: readonly FusionParameters[],
  fewest: number,
): Pick<FusionParameters, 'calibrations'> & Pick<Tuned, 'checked'> {
  const checks = predict(estimator, examples, halves, checker(estimator));
  const seeds = checks.filter(({ group }) => !group).length;
  const checked = { seeds, anchors: checks.length - seeds };
  // Where nearly every label has a self-report too, the same users without theirs stand in for those who have none.
  if (checks.filter(({ stratum }) => stratum === 'inferred').length < CHECKS_WANTED) {
    const silent = examples
      .filter(({ group, evidence, row }) => !group && entriesOf(evidence.firstReport, row) > 0)
      .map((example) => ({ ...example, evidence: { ...example.evidence, firstReport: NO_REPORTS.firstReport } }));
    checks.push(...predict(estimator, silent, halves, checker(estimator)));
  }
  const calibrations = STRATA.map((stratum) => {
    const own = checks.filter((check) => check.stratum === stratum);
    return [stratum, own.length < fewest ? undefined : calibrate(stratum, own)];
  });
  return { calibrations: Object.fromEntries(calibrations.filter(([, calibration]) => calibration)), checked };
}

/** An earlier run's parameters, calibrated anew where the new input has enough labels. */
export function recheck(estimator: Estimator, earlier: FusionParameters, examples: readonly Example[]): Tuned {
  const plain = { ...earlier, calibrations: AS_IT_IS };
  const { calibrations, checked } = check(estimator, examples, [plain, plain], CHECKS_WANTED);
  const parameters = { ...earlier, calibrations: { ...earlier.calibrations, ...calibrations } };
  return { parameters, checked: calibrations.inferred ? checked : { seeds: 0, anchors: 0 } };
}

/**
 * Learns the parameters of the last pass from examples in order of user. For the calibration to be honest, each half of
 * them is answered with weights learnt afresh on the other half. Everybody else gets the mean of the two, which is as
 * accurate as one fit to all, and no surer of itself than the weights that were checked.
 */
export function tune(
  estimator: Estimator,
  start: FusionParameters,
  examples: readonly Example[],
  unlabelled: readonly Case[],
): Tuned {
  const halves = [1, 0].map((other) => {
    const taught = examples.filter((example) => halfOf(example) === other);
    return learnWeights(estimator, start.weights, taught, Math.min(MOST_VISITS, PASSES * taught.length));
  });
  const withRule = (rule: DecisionRule): FusionParameters[] =>
    halves.map((weights) => ({
      ...start,
      weights,
      rule,
      calibrations: AS_IT_IS,
    }));
  const { decision, posterior, areas } = estimator;
  const rule = chooseRule((rules) =>
    predict(estimator, examples, withRule(rules[0]), ({ prior, label }) =>
      rules.map((tried, at) => {
        decision.rule = tried;
        if (at > 0) decision.choose(posterior, areas);
        decision.rule = rules[0];
        return Math.sqrt(squaredFrom(decision.point, prior.sites, label * SITE));
      }),
    ),
  );
  const { calibrations, checked } = check(estimator, examples, withRule(rule), 0);
  const parameters: FusionParameters = {
    ...start,
    weights: halves[0].map((weight, at) => (weight + halves[1][at]) / 2),
    rule,
    selection: learnSelection(estimator, examples, unlabelled),
    calibrations,
  };
  return { parameters, checked };
}
