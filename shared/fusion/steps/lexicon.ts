import { merged } from '../../bytes/merged.ts';
import { lowerBound } from '../../bytes/search.ts';
import { loadCensus } from '../../run/load.ts';
import { scopedKey, workingObject } from '../../run/objects.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { layOutText } from '../apply/lay-out.ts';
import { scorerOf } from '../evidence/text-scorer.ts';
import { type Corpus, toCorpus } from '../fit/corpus.ts';
import { findLandmarks, type Landmarks } from '../fit/landmarks.ts';
import { bestInverseTemperature, fitTextModel, type TextModel, tryTemperatures } from '../fit/text-model.ts';
import type { TextReading } from '../model.ts';
import { regionOf, shareRegions } from '../prior/spatial-prior.ts';
import { textFoldOf } from '../schedule.ts';
import { homesIn, loadPrior } from './folds.ts';
import { FUSION_PLACES, LABELS, loadPlan } from './objects.ts';
import { loadEarlierModel } from './recall.ts';
import { DOCUMENTS } from './survey.ts';

/** Terms times regions. */
const MOST_SCORES = 32_000_000;
const MOST_TERMS = 400_000;

const CORPORA = workingObject<Corpus>('trial', 'corpus');
const TEXT_MODELS = workingObject<TextModel>('trial', 'text-model');
const LANDMARKS = workingObject<Landmarks>('trial', 'landmarks');
/** For each inner fold, how likely its held-out users' regions were at each of a few temperatures. */
const TEMPERATURE_TRIALS = workingObject<{ trial: number[] }>('trial', 'temperature-trial');

/** Fits one fold's text model to the labelled users that it sees, and tries it on those that it hides. */
export const learnTerms: StepWork = async (run, fold) => {
  const [{ shards }, labels, plan, places] = await Promise.all([
    loadCensus(run),
    LABELS.recall(run),
    loadPlan(run),
    FUSION_PLACES.recall(run),
  ]);
  const regionShares = shareRegions(places, homesIn(labels, fold));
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
  const mostTerms = Math.min(MOST_TERMS, Math.floor(MOST_SCORES / regionShares.length));
  const corpus = toCorpus(
    documents.filter((document) => !document.isHidden),
    mostTerms,
  );
  const model = fitTextModel(corpus, places, regionShares);
  const scorer = scorerOf(model);
  const trial: number[] = [];
  for (const { home, confidence, terms } of documents.filter((document) => document.isHidden)) {
    scorer.read(new Int32Array(terms.map(scorer.find)).filter((term) => term >= 0));
    tryTemperatures(scorer, regionOf(places, home), confidence, trial);
  }
  await CORPORA.save(run, corpus, fold);
  await TEXT_MODELS.save(run, model, fold);
  await TEMPERATURE_TRIALS.save(run, { trial }, fold);
  return { terms: fold === textFoldOf(plan, plan.folds) ? model.keys.length : 0 };
};

export const learnLandmarks: StepWork = async (run, fold) => {
  const [plan, corpus, prior] = await Promise.all([loadPlan(run), CORPORA.load(run, fold), loadPrior(run, fold)]);
  const found = findLandmarks(corpus, prior);
  await LANDMARKS.save(run, found, fold);
  return { landmarks: fold === textFoldOf(plan, plan.folds) ? found.termSites.filter((site) => site >= 0).length : 0 };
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
    return { terms: merged(await TEXT_MODELS.load(run, own), await LANDMARKS.load(run, own)), inverseTemperature };
  });
}
