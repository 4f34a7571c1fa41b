import { packChunks } from '../../../bytes/pack.ts';
import { MODEL_FILE, publish } from '../../../fusion/published.ts';
import { NO_TEXT_MODEL } from '../../../fusion/text-model.ts';
import type { StepWork } from '../../../run/step.ts';
import { loadRadiusModel } from '../calibrate/model.ts';
import { loadAtlas } from './lanes.ts';
import { loadParameters } from './learn.ts';
import { loadLexicon, loadSharpness } from './lexicon.ts';
import { loadPlan } from './plan.ts';

export const saveModel: StepWork = async (run) => {
  const { lanes, hasTerms } = await loadPlan(run);
  const [atlas, parameters, radius, text, sharpness] = await Promise.all([
    loadAtlas(run, lanes),
    loadParameters(run),
    loadRadiusModel(run),
    hasTerms ? loadLexicon(run, lanes) : NO_TEXT_MODEL,
    hasTerms ? loadSharpness(run) : 0,
  ]);
  const model = publish({ atlas, parameters, text, sharpness, radius }, run.job.options.decimals);
  await run.store.putResult(MODEL_FILE, packChunks(model));
  return { terms: model.keys.length, regions: model.priors.length };
};
