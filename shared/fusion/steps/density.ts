import { merged } from '../../bytes/merged.ts';
import { WORLD } from '../../places/area-tree.ts';
import { loadCensus } from '../../run/load.ts';
import type { StepWork } from '../../run/step.ts';
import { regionAround } from '../evidence/destinations.ts';
import type { AreaPrior } from '../prior/area-prior.ts';
import { measureDensity } from '../prior/seed-density.ts';
import { type Places, shareRegions } from '../prior/spatial-prior.ts';
import { textFoldOf } from '../schedule.ts';
import { homesIn, loadAreaShapes } from './folds.ts';
import { saveLandmarks } from './lexicon.ts';
import { CELL_TREE, FUSION_PLACES, LABEL_SPREADS, LABELS, type Labels, loadPlan } from './objects.ts';

/** The prior's mass in the first-level regions that have no labelled user. */
function shareWithoutLabels({ siteAreas }: Places, labels: Labels, { shares }: AreaPrior): number {
  const regions = new Set(Array.from(new Set(labels.sites.map((site) => siteAreas[site])), regionAround));
  regions.delete(WORLD);
  return regions.size === 0
    ? 0
    : Math.max(
        0,
        [...regions].reduce((left, region) => left - shares[region], 1),
      );
}

/** Measures how the labels lie in one fold, and finds the terms whose users gather more closely than that. */
export const spreadLabels: StepWork = async (run, fold) => {
  const [{ users }, plan, labels, places, tree] = await Promise.all([
    loadCensus(run),
    loadPlan(run),
    LABELS.recall(run),
    FUSION_PLACES.recall(run),
    CELL_TREE.load(run),
  ]);
  const homes = homesIn(labels, fold);
  const shares = {
    regionShares: shareRegions(places, homes),
    labelledShare: homes.length / users,
    unlabelledShare: plan.hasTerms ? shareWithoutLabels(places, labels, (await loadAreaShapes(run)).prior) : 0,
  };
  const density = measureDensity(places.sites, tree, homes);
  await LABEL_SPREADS.save(run, { ...density, ...shares }, fold);
  const open = textFoldOf(plan, plan.folds);
  const landmarks = plan.hasTerms && fold <= open ? await saveLandmarks(run, fold, merged(places, density)) : 0;
  return { landmarks: fold === open ? landmarks : 0 };
};
