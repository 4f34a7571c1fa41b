import { merged } from '../../bytes/merged.ts';
import { loadCensus } from '../../run/load.ts';
import { scopedKey, workingObject } from '../../run/objects.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { layOutText } from '../apply/lay-out.ts';
import { scorerOf } from '../evidence/text-scorer.ts';
import { type Corpus, chooseTerms, type Document, toCorpus } from '../fit/corpus.ts';
import { findLandmarks, type Landmarks } from '../fit/landmarks.ts';
import { bestInverseTemperature, fitTextModel, type TextModel, tryTemperatures } from '../fit/text-model.ts';
import type { TextReading } from '../model.ts';
import type { SeedDensity } from '../prior/seed-density.ts';
import type { Sites } from '../prior/sites.ts';
import { regionOf, shareRegions } from '../prior/spatial-prior.ts';
import { textFoldOf } from '../schedule.ts';
import { homesIn, loadPrior } from './folds.ts';
import { FUSION_PLACES, LABELS, loadPlan } from './objects.ts';
import { loadEarlierModel } from './recall.ts';
import { DOCUMENTS } from './survey.ts';

/** Terms times regions. */
const MOST_SCORES = 32_000_000;
const MOST_TERMS = 400_000;

/** By fold, and then by whether it sees those users or hides them. */
const CORPORA = workingObject<Corpus>('trial', 'corpus');
const TEXT_MODELS = workingObject<TextModel>('trial', 'text-model');
const LANDMARKS = workingObject<Landmarks>('trial', 'landmarks');
/** For each inner fold, how likely its held-out users' regions were at each of a few temperatures. */
const TEMPERATURE_TRIALS = workingObject<{ trial: number[] }>('trial', 'temperature-trial');

/** Chooses one fold's terms by the labelled users that it sees. */
export const gatherCorpus: StepWork = async (run, fold) => {
  const [{ shards }, labels, { regions }] = await Promise.all([loadCensus(run), LABELS.recall(run), loadPlan(run)]);
  const [seen, hidden]: (Document & { draw: number })[][] = [[], []];
  let label = 0;
  for (const { users, draws, firstTerm, terms } of await DOCUMENTS.loadAll(run, shards)) {
    users.forEach((user, at) => {
      while (labels.users[label] < user) label++;
      (labels.folds[label] === fold ? hidden : seen).push({
        draw: draws[at],
        home: labels.sites[label],
        confidence: labels.confidences[label],
        terms: terms.subarray(firstTerm[at], firstTerm[at + 1]),
      });
    });
  }
  seen.sort((a, b) => a.draw - b.draw);
  const keys = chooseTerms(seen, Math.min(MOST_TERMS, Math.floor(MOST_SCORES / regions)));
  await CORPORA.save(run, toCorpus(seen, keys), fold, 'seen');
  await CORPORA.save(
    run,
    toCorpus(
      hidden.sort((a, b) => a.draw - b.draw),
      keys,
    ),
    fold,
    'held-out',
  );
  return {};
};

/** Fits one fold's text model, and tries it on the users that the fold hides. */
export const learnTerms: StepWork = async (run, fold) => {
  const [labels, plan, places, corpus, { homes, confidences, firstTerm, terms }] = await Promise.all([
    LABELS.recall(run),
    loadPlan(run),
    FUSION_PLACES.recall(run),
    CORPORA.load(run, fold, 'seen'),
    CORPORA.load(run, fold, 'held-out'),
  ]);
  const model = fitTextModel(corpus, places, shareRegions(places, homesIn(labels, fold)));
  const scorer = scorerOf(model);
  const trial: number[] = [];
  homes.forEach((home, at) => {
    scorer.read(terms.subarray(firstTerm[at], firstTerm[at + 1]));
    tryTemperatures(scorer, regionOf(places, home), confidences[at], trial);
  });
  await TEXT_MODELS.save(run, model, fold);
  await TEMPERATURE_TRIALS.save(run, { trial }, fold);
  return { terms: fold === textFoldOf(plan, plan.folds) ? model.keys.length : 0 };
};

/** Finds a fold's landmarks, and counts them. */
export async function saveLandmarks(run: Run, fold: number, prior: Sites & SeedDensity): Promise<number> {
  const landmarks = findLandmarks(await CORPORA.load(run, fold, 'seen'), prior);
  await LANDMARKS.save(run, landmarks, fold);
  return landmarks.termSites.reduce((count, site) => count + Number(site >= 0), 0);
}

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
