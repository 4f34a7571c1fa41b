import { packChunks } from '../../../bytes/pack.ts';
import { MODEL_FILE, publish } from '../../../fusion/published.ts';
import { NO_TEXT_MODEL } from '../../../fusion/train/text-model.ts';
import type { StepWork } from '../../../run/step.ts';
import { loadRadiusModel } from '../calibrate/model.ts';
import { loadPrior } from './folds.ts';
import { loadParameters } from './learn.ts';
import { loadSharpness, loadTermModel } from './lexicon.ts';
import { loadPlan } from './plan.ts';

export const saveModel: StepWork = async (run) => {
  const { folds, hasTerms } = await loadPlan(run);
  const [prior, parameters, radius, text, sharpness] = await Promise.all([
    loadPrior(run, folds),
    loadParameters(run),
    loadRadiusModel(run),
    hasTerms ? loadTermModel(run, folds) : NO_TEXT_MODEL,
    hasTerms ? loadSharpness(run) : 0,
  ]);
  const model = publish({ prior, parameters, text, sharpness, radius }, run.job.options.decimals);
  await run.store.putResult(MODEL_FILE, packChunks(model));
  return { terms: model.keys.length, regions: model.regionShares.length };
};
