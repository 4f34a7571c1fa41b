import { LOCATE, TRIANGLE_STAGES } from '../pipeline/stages.ts';
import type { Driver } from '../run/driver.ts';
import { loadCensus } from '../run/load.ts';
import { GRAPH_METHODS } from '../run/methods.ts';
import { alphaByRank, languageAndProximity, placeWordDistancesKm } from '../words/steps/analyses.ts';
import type { Analyses, LayerAnalysis } from './evaluation.ts';
import type { KnownHomes } from './known-homes.ts';
import { analyseLayer, type LayerExperiment } from './layer-analysis.ts';
import type { Layers } from './layers.ts';
import { describeDistances } from './metrics/accuracy.ts';
import { analyseNearestNeighbours, analyseTriangles } from './network-analyses.ts';
import { type Evaluated, needsText, needsTies } from './settings.ts';

async function analyseNetwork(driver: Driver, truth: KnownHomes): Promise<Analyses> {
  const trial = { method: 'triangle' } as const;
  await driver.walk(TRIANGLE_STAGES, trial);
  const run = driver.view(trial);
  return {
    nearest_neighbour: await analyseNearestNeighbours(run, truth),
    triangles: await analyseTriangles(run, truth),
  };
}

async function analyseWords(driver: Driver): Promise<Analyses> {
  const trial = { method: 'words' } as const;
  await driver.walk(LOCATE, trial);
  const run = driver.view(trial);
  const placeKm = await placeWordDistancesKm(run);
  return {
    alpha: await alphaByRank(run),
    place_words: placeKm.length > 0 ? { words: placeKm.length, ...describeDistances(placeKm) } : undefined,
    language: await languageAndProximity(run),
  };
}

async function analyseLayers(driver: Driver, experiment: LayerExperiment): Promise<Analyses> {
  const layers: LayerAnalysis[] = [];
  for (const name of experiment.layers.names) {
    const analysis = await analyseLayer(driver, name, experiment);
    if (analysis) layers.push(analysis);
  }
  return layers.length > 0 ? { layers } : {};
}

/** Each paper's analyses, if a method of that paper is being evaluated. Nothing here feeds back into a score. */
export async function analyse(
  driver: Driver,
  methods: readonly Evaluated[],
  truth: KnownHomes,
  layers?: Layers,
): Promise<Analyses> {
  const { aliases } = await loadCensus(driver.view({ method: 'median' }));
  const method = [...GRAPH_METHODS, 'fusion' as const].find((name) => methods.includes(name));
  const analyses = {
    ...(methods.some(needsTies) && (await analyseNetwork(driver, truth))),
    ...(methods.some(needsText) && (await analyseWords(driver))),
    ...(layers && method && aliases > 0 && (await analyseLayers(driver, { layers, method, truth }))),
  };
  return Object.fromEntries(Object.entries(analyses).filter(([, analysis]) => analysis !== undefined));
}
