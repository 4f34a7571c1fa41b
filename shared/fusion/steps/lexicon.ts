import { lowerBound } from '../../bytes/search.ts';
import { loadCensus } from '../../run/load.ts';
import { scopedKey, workingObject } from '../../run/objects.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { layOutText } from '../apply/lay-out.ts';
import type { TermModel } from '../evidence/read-texts.ts';
import { scorerOf } from '../evidence/text-scorer.ts';
import { toCorpus } from '../fit/corpus.ts';
import { findLandmarks } from '../fit/landmarks.ts';
import { bestInverseTemperature, fitTextModel, tryTemperatures } from '../fit/text-model.ts';
import type { TextReading } from '../model.ts';
import { regionOf } from '../prior/spatial-prior.ts';
import { textFoldOf } from '../schedule.ts';
import { loadPrior } from './folds.ts';
import { LABELS, loadPlan, TERM_MODELS } from './objects.ts';
import { loadEarlierModel } from './recall.ts';
import { DOCUMENTS } from './survey.ts';

/** Terms times regions. */
const MOST_SCORES = 32_000_000;
const MOST_TERMS = 400_000;

/** For each inner fold, how likely its held-out users' regions were at each of a few temperatures. */
const TEMPERATURE_TRIALS = workingObject<{ trial: number[] }>('trial', 'temperature-trial');

/** Fits one fold's term model to the labelled users that it sees, and tries it on those that it hides. */
export const learnTerms: StepWork = async (run, fold) => {
  const [{ shards }, labels, plan, prior] = await Promise.all([
    loadCensus(run),
    LABELS.recall(run),
    loadPlan(run),
    loadPrior(run, fold),
  ]);
  const documents = (await DOCUMENTS.loadAll(run, shards))
    .flatMap(({ users, draws, firstTerm, terms }) =>
      Array.from(users, (user, at) => {
        const label = lowerBound(labels.users, user);
        const own = terms.subarray(firstTerm[at], firstTerm[at + 1]);
        return {
          draw: draws[at],
          isHidden: labels.folds[label] === fold,
          home: labels.sites[label],
          confidence: labels.confidences[label],
          terms: own,
        };
      }),
    )
    .sort((a, b) => a.draw - b.draw);
  const mostTerms = Math.min(MOST_TERMS, Math.floor(MOST_SCORES / prior.regionShares.length));
  const corpus = toCorpus(
    documents.filter((document) => !document.isHidden),
    mostTerms,
  );
  const model: TermModel = { ...fitTextModel(corpus, prior), ...findLandmarks(corpus, prior) };
  const scorer = scorerOf(model);
  const trial: number[] = [];
  for (const { home, confidence, terms } of documents.filter((document) => document.isHidden)) {
    scorer.read(new Int32Array(terms.map(scorer.find)).filter((term) => term >= 0));
    tryTemperatures(scorer, regionOf(prior, home), confidence, trial);
  }
  await TERM_MODELS.save(run, model, fold);
  await TEMPERATURE_TRIALS.save(run, { trial }, fold);
  const landmarks = model.termSites.filter((site) => site >= 0).length;
  return fold === textFoldOf(plan, plan.folds) ? { terms: model.keys.length, landmarks } : { terms: 0, landmarks: 0 };
};

/** How a fold reads text, if the run has any. */
export async function loadTextReading(run: Run, fold: number): Promise<TextReading | undefined> {
  const plan = await loadPlan(run);
  if (!plan.hasTerms) return undefined;
  const earlier = await loadEarlierModel(run);
  const own = earlier ? 0 : textFoldOf(plan, fold);
  return run.remember(`fusion-terms-${own}`, scopedKey(run, 'trial'), async () => {
    if (earlier) return layOutText(earlier, await loadPrior(run, 0));
    const trials = await TEMPERATURE_TRIALS.loadAll(run, plan.folds);
    const inverseTemperature = bestInverseTemperature(trials.map(({ trial }) => trial));
    return { terms: await TERM_MODELS.load(run, own), inverseTemperature };
  });
}
