import type { TermModel } from '../../../fusion/evidence/text.ts';
import { scorerOf } from '../../../fusion/evidence/text-scorer.ts';
import { regionOf } from '../../../fusion/prior/spatial-prior.ts';
import { toCorpus } from '../../../fusion/train/corpus.ts';
import { findLandmarks } from '../../../fusion/train/landmarks.ts';
import { bestSharpness, fitTextModel, trySharpnesses } from '../../../fusion/train/text-model.ts';
import { loadCensus, loadSeeds } from '../../../run/load.ts';
import type { Run, StepWork } from '../../../run/step.ts';
import { readParts } from '../../../run/store.ts';
import { isHidden, loadPrior } from './folds.ts';
import { load, loadPlan, recall, save } from './plan.ts';
import type { Documents } from './survey.ts';

/** Terms times regions. */
const MOST_SCORES = 32_000_000;
const MOST_TERMS = 400_000;

/** Fits one fold's lexicon to the seeds that it sees, and tries it on those that it hides. */
export const learnLexicon: StepWork = async (run, fold) => {
  const [{ shards }, seeds, { folds }, prior] = await Promise.all([
    loadCensus(run),
    loadSeeds(run),
    loadPlan(run),
    loadPrior(run, fold),
  ]);
  const documents = (await readParts(shards, (shard) => load<Documents>(run, `documents/${shard}`)))
    .flatMap(({ seeds: own, draws, firstTerm, terms }) =>
      Array.from(own, (seed, at) => ({
        draw: draws[at],
        isHidden: isHidden(seeds, seed, fold, folds),
        home: seeds.points[seed],
        terms: terms.subarray(firstTerm[at], firstTerm[at + 1]),
      })),
    )
    .sort((a, b) => a.draw - b.draw);
  const mostTerms = Math.min(MOST_TERMS, Math.floor(MOST_SCORES / prior.regionShares.length));
  const corpus = toCorpus(
    documents.filter((document) => !document.isHidden),
    mostTerms,
  );
  const lexicon: TermModel = { ...fitTextModel(corpus, prior), ...findLandmarks(corpus, prior) };
  const [scorer, scores] = [scorerOf(lexicon), new Float64Array(prior.regionShares.length)];
  const trial: number[] = [];
  for (const { home, terms } of documents.filter((document) => document.isHidden)) {
    scorer.score(scorer.know(terms), scores);
    trySharpnesses(scores, prior.regionShares, regionOf(prior, home), trial);
  }
  await save(run, `lexicon/${fold}`, lexicon);
  await save(run, `sharpness/${fold}`, { trial });
  const landmarks = lexicon.termSites.filter((site) => site >= 0).length;
  return { terms: fold === folds ? lexicon.keys.length : 0, landmarks: fold === folds ? landmarks : 0 };
};

export const loadTermModel = (run: Run, fold: number): Promise<TermModel> => recall(run, `lexicon/${fold}`);

export async function loadSharpness(run: Run): Promise<number> {
  const { folds } = await loadPlan(run);
  return bestSharpness(
    await readParts(folds, async (fold) => (await recall<{ trial: number[] }>(run, `sharpness/${fold}`)).trial),
  );
}
