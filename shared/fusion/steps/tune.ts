import { FEWEST_TO_CALIBRATE } from '../../calibrate/fit.ts';
import { refuseMaxRadius } from '../../calibrate/steps/calibrate.ts';
import { saveHeldOut } from '../../counts/steps/held-out.ts';
import { workingObject } from '../../run/objects.ts';
import type { Run, StepWork } from '../../run/step.ts';
import type { SelectionModel } from '../evidence/selection.ts';
import { learnSelection } from '../fit/selection.ts';
import { type Half, joinHalves, tuneHalf } from '../fit/tune.ts';
import { HALVES } from '../schedule.ts';
import { loadEstimator } from './folds.ts';
import { loadCases, loadStart } from './learn.ts';
import { loadPlan, PARAMETERS } from './objects.ts';

const TUNED_HALVES = workingObject<Half>('trial', 'tuned-half');
const SELECTION = workingObject<SelectionModel>('trial', 'selection');

const loadLastCases = async (run: Run): ReturnType<typeof loadCases> =>
  loadCases(run, (await loadPlan(run)).lastHiddenRound);

export const tuneOnHalf: StepWork = async (run, half) => {
  const [start, { examples }] = await Promise.all([loadStart(run), loadLastCases(run)]);
  const tuned = tuneHalf(await loadEstimator(run, 0, start), start, examples, half, run.job.model !== undefined);
  await TUNED_HALVES.save(run, tuned, half);
  return { examples: tuned.checks.length };
};

export const checkSelection: StepWork = async (run) => {
  const [start, { examples, unlabelled }] = await Promise.all([loadStart(run), loadLastCases(run)]);
  const estimator = await loadEstimator(run, 0, start);
  const selection = run.job.model ? start.selection : learnSelection(estimator, examples, unlabelled);
  await SELECTION.save(run, selection);
  return {};
};

export const calibrateAnswers: StepWork = async (run) => {
  const [start, halves] = await Promise.all([loadStart(run), TUNED_HALVES.loadAll(run, HALVES)]);
  const { parameters, seeds, anchors } = joinHalves(start, halves, run.job.model !== undefined);
  const selection = await SELECTION.load(run);
  const isCalibrated = parameters.calibrations.inferred !== undefined;
  if (seeds + anchors < FEWEST_TO_CALIBRATE && !isCalibrated) refuseMaxRadius(run, seeds + anchors);
  await PARAMETERS.save(run, { ...parameters, selection });
  return {
    checkedOnSeeds: seeds,
    checkedByAgreement: anchors,
    calibrated: Number(isCalibrated),
    unseededShare: +selection.unseededShare.toFixed(3),
  };
};

export const answerHeldOut: StepWork = async (run) => {
  const { examples } = await loadLastCases(run);
  await saveHeldOut(run, await loadEstimator(run, 0, await PARAMETERS.recall(run)), examples);
  return {};
};
