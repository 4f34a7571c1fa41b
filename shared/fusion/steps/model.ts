import { packChunks } from '../../bytes/pack.ts';
import type { Run, StepWork } from '../../run/step.ts';
import type { Model } from '../model.ts';
import { MODEL_FILE, publish } from '../published.ts';
import { loadPrior } from './folds.ts';
import { loadTextReading } from './lexicon.ts';
import { loadPlan, PARAMETERS } from './objects.ts';

/** The model with which the run answers. */
export async function loadModel(run: Run): Promise<Model> {
  const { folds } = await loadPlan(run);
  const [prior, parameters, text] = await Promise.all([
    loadPrior(run, folds),
    PARAMETERS.recall(run),
    loadTextReading(run, folds),
  ]);
  return { prior, parameters, text };
}

export const saveModel: StepWork = async (run) => {
  const model = publish(await loadModel(run), run.job.options.decimals);
  await run.store.putResult(MODEL_FILE, packChunks(model));
  return { terms: model.keys.length, regions: model.regionShares.length };
};
