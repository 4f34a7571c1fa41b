import { merged } from '../../bytes/merged.ts';
import { loadCensus } from '../../run/load.ts';
import { scopedKey, workingObject } from '../../run/objects.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { layOutText } from '../apply/lay-out.ts';
import { scorerOf } from '../evidence/text-scorer.ts';
import { type Corpus, chooseTerms, type Entry, seenBy, toCorpus } from '../fit/corpus.ts';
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

const CORPUS = workingObject<Corpus>('trial', 'corpus');
const TEXT_MODELS = workingObject<TextModel>('trial', 'text-model');
const LANDMARKS = workingObject<Landmarks>('trial', 'landmarks');
/** For each inner fold, how likely its held-out users' regions were at each of a few temperatures. */
const TEMPERATURE_TRIALS = workingObject<{ trial: number[] }>('trial', 'temperature-trial');

/** Chooses the terms by the labelled users that the open fold's text model sees. */
export const gatherCorpus: StepWork = async (run) => {
  const [{ shards }, labels, plan] = await Promise.all([loadCensus(run), LABELS.recall(run), loadPlan(run)]);
  const parts = await DOCUMENTS.loadAll(run, shards);
  const entries: (Entry & { draw: number })[] = [];
  let label = 0;
  parts.forEach(({ users, draws }, part) => {
    users.forEach((user, document) => {
      while (labels.users[label] < user) label++;
      const [home, confidence, fold] = [labels.sites[label], labels.confidences[label], labels.folds[label]];
      entries.push({ part, document, home, confidence, fold, draw: draws[document] });
    });
  });
  entries.sort((a, b) => a.draw - b.draw);
  const seen = entries.filter(({ fold }) => fold !== textFoldOf(plan, plan.folds));
  const keys = chooseTerms(parts, seen, Math.min(MOST_TERMS, Math.floor(MOST_SCORES / plan.regions)));
  await CORPUS.save(run, toCorpus(parts, entries, keys));
  return {};
};

/** Fits one fold's text model, and tries it on the users that the fold hides. */
export const learnTerms: StepWork = async (run, fold) => {
  const [labels, plan, places, corpus] = await Promise.all([
    LABELS.recall(run),
    loadPlan(run),
    FUSION_PLACES.recall(run),
    CORPUS.load(run),
  ]);
  const model = fitTextModel(seenBy(corpus, fold), places, shareRegions(places, homesIn(labels, fold)));
  const { homes, confidences, folds, firstTerm, terms } = corpus;
  const trial: number[] = [];
  homes.forEach((home, at) => {
    if (folds[at] !== fold) return;
    const scorer = scorerOf(model);
    scorer.read(terms.subarray(firstTerm[at], firstTerm[at + 1]));
    tryTemperatures(scorer, regionOf(places, home), confidences[at], trial);
  });
  await TEXT_MODELS.save(run, model, fold);
  await TEMPERATURE_TRIALS.save(run, { trial }, fold);
  return { terms: fold === textFoldOf(plan, plan.folds) ? model.keys.length : 0 };
};

/** Finds a fold's landmarks, and counts them. */
export async function saveLandmarks(run: Run, fold: number, prior: Sites & SeedDensity): Promise<number> {
  const landmarks = findLandmarks(seenBy(await CORPUS.load(run), fold), prior);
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
