import { packChunks } from '../../bytes/pack.ts';
import type { StepWork } from '../../run/step.ts';
import { NO_TEXT_MODEL } from '../fit/text-model.ts';
import { MODEL_FILE, publish } from '../published.ts';
import { loadPrior } from './folds.ts';
import { loadInverseTemperature, loadTermModel } from './lexicon.ts';
import { loadPlan, PARAMETERS, REPORT_MODEL } from './objects.ts';

export const saveModel: StepWork = async (run) => {
  const { folds, hasTerms } = await loadPlan(run);
  const [prior, counts, parameters, text, inverseTemperature] = await Promise.all([
    loadPrior(run, folds),
    REPORT_MODEL.recall(run),
    PARAMETERS.recall(run),
    hasTerms ? loadTermModel(run, folds) : NO_TEXT_MODEL,
    hasTerms ? loadInverseTemperature(run) : 0,
  ]);
  const model = publish({ prior, counts, parameters, text, inverseTemperature }, run.job.options.decimals);
  await run.store.putResult(MODEL_FILE, packChunks(model));
  return { terms: model.keys.length, regions: model.regionShares.length };
};
