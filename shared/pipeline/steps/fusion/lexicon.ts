import { regionOf } from '../../../fusion/atlas.ts';
import type { Lexicon } from '../../../fusion/clues.ts';
import { toCorpus } from '../../../fusion/corpus.ts';
import { findLandmarks } from '../../../fusion/landmarks.ts';
import { bestSharpness, fitTextModel, trySharpnesses } from '../../../fusion/text-model.ts';
import { scorerOf } from '../../../fusion/text-scorer.ts';
import { loadCensus, loadSeeds } from '../../../run/load.ts';
import type { Run, StepWork } from '../../../run/step.ts';
import { readParts } from '../../../run/store.ts';
import { isHidden, loadAtlas } from './lanes.ts';
import { load, loadPlan, recall, save } from './plan.ts';
import type { Documents } from './survey.ts';

/** Terms times regions. */
const MOST_SCORES = 32_000_000;
const MOST_TERMS = 400_000;

/** Fits one lane's lexicon to the seeds that it sees, and tries it on those that it hides. */
export const learnLexicon: StepWork = async (run, lane) => {
  const [{ shards }, seeds, { lanes }, atlas] = await Promise.all([
    loadCensus(run),
    loadSeeds(run),
    loadPlan(run),
    loadAtlas(run, lane),
  ]);
  const documents = (await readParts(shards, (shard) => load<Documents>(run, `documents/${shard}`)))
    .flatMap(({ seeds: own, draws, firstTerm, terms }) =>
      Array.from(own, (seed, at) => ({
        draw: draws[at],
        isHidden: isHidden(seeds, seed, lane, lanes),
        home: seeds.points[seed],
        terms: terms.subarray(firstTerm[at], firstTerm[at + 1]),
      })),
    )
    .sort((a, b) => a.draw - b.draw);
  const mostTerms = Math.min(MOST_TERMS, Math.floor(MOST_SCORES / atlas.priors.length));
  const corpus = toCorpus(
    documents.filter((document) => !document.isHidden),
    mostTerms,
  );
  const lexicon: Lexicon = { ...fitTextModel(corpus, atlas), ...findLandmarks(corpus, atlas) };
  const [scorer, scores] = [scorerOf(lexicon), new Float64Array(atlas.priors.length)];
  const trial: number[] = [];
  for (const { home, terms } of documents.filter((document) => document.isHidden)) {
    scorer.score(scorer.know(terms), scores);
    trySharpnesses(scores, atlas.priors, regionOf(atlas, home), trial);
  }
  await save(run, `lexicon/${lane}`, lexicon);
  await save(run, `sharpness/${lane}`, { trial });
  const landmarks = lexicon.termSites.filter((site) => site >= 0).length;
  return { terms: lane === lanes ? lexicon.keys.length : 0, landmarks: lane === lanes ? landmarks : 0 };
};

export const loadLexicon = (run: Run, lane: number): Promise<Lexicon> => recall(run, `lexicon/${lane}`);

export async function loadSharpness(run: Run): Promise<number> {
  const { lanes } = await loadPlan(run);
  return bestSharpness(
    await readParts(lanes, async (lane) => (await recall<{ trial: number[] }>(run, `sharpness/${lane}`)).trial),
  );
}
