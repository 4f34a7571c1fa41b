import { groupPositions } from '../../bytes/order.ts';
import { lowerBound } from '../../bytes/search.ts';
import { recallDistricts } from '../../counts/steps/tally.ts';
import type { LatLon } from '../../geo/vectors.ts';
import { latLonOf } from '../../geo/vectors.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { areaAt, WORLD, widenTo } from '../../places/area-tree.ts';
import { ESTIMATES, loadCensus, loadSeeds, VERDICTS } from '../../run/load.ts';
import { percentAt } from '../../run/rows.ts';
import type { Seeds } from '../../run/shards.ts';
import { emptyEstimates, emptyVerdicts, SOURCE } from '../../run/shards.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { readParts } from '../../run/store.ts';
import type { Estimator } from '../apply/estimator.ts';
import { type Reading, ReasonWriter } from '../apply/explain.ts';
import { entriesOf } from '../evidence/evidence.ts';
import type { View } from '../evidence/likelihood.ts';
import { MESSAGE, siteOf } from '../evidence/messages.ts';
import type { TextReading } from '../model.ts';
import { cellOf } from '../prior/sites.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';
import { loadEvidence } from './evidence.ts';
import { labelsByRow, loadEstimator, loadMessages } from './folds.ts';
import { loadTextReading } from './lexicon.ts';
import { loadModel } from './model.ts';
import { LABELS, loadPlan, REASONS } from './objects.ts';
import { loadTermReaders, loadTexts } from './terms.ts';

/** The last answer's point. One that is a site keeps that site's own digits. */
function pointOf({ decision: { point, site, isOnSite } }: Estimator, seeds: Seeds): LatLon {
  if (isOnSite && site < seeds.lat.length) return { lat: seeds.lat[site], lon: seeds.lon[site] };
  return latLonOf(point[0], point[1], point[2]);
}

/** The rows that are no seed's, with those who seem to live near each other together: their areas and towns then stay in the processor's cache. */
function orderByPlace(
  { evidence, messages }: View,
  firstUser: number,
  prior: SpatialPrior,
  isSeed: (row: number) => boolean,
): Int32Array {
  const { offsets, neighbours, firstTelling, tellingRegions } = evidence;
  const cells = new Int32Array(offsets.length - 1);
  for (let row = 0; row < cells.length; row++) {
    const friend = offsets[row + 1] > offsets[row] ? neighbours[offsets[row]] : firstUser + row;
    const told = entriesOf(firstTelling, row) > 0 ? prior.regionSites[tellingRegions[firstTelling[row]]] : 0;
    const site = siteOf(messages[(firstUser + row) * MESSAGE] || messages[friend * MESSAGE]) || told;
    cells[row] = isSeed(row) ? -1 : site && cellOf(prior.sites, site);
  }
  return groupPositions(cells, prior.cellRegions.length + 1).members;
}

/** The shard's texts, with the models that read them. */
async function loadReading(run: Run, shard: number, folds: number): Promise<Reading | undefined> {
  const [texts, open] = await Promise.all([loadTexts(run, shard), loadTextReading(run, folds)]);
  if (texts === undefined || open === undefined) return undefined;
  const foldModels = await readParts(folds, async (fold) => ((await loadTextReading(run, fold)) as TextReading).terms);
  return { texts, model: open.terms, foldModels, readerWith: await loadTermReaders(run, shard) };
}

/** Places a shard's users, and says how likely each area is for those whose homes are known only loosely. */
export const answer: StepWork = async (run, shard) => {
  const [{ folds, rounds }, { firstUser }] = await Promise.all([loadPlan(run), loadCensus(run)]);
  const [evidence, messages, labelOf, labels, seeds, reading, districts] = await Promise.all([
    loadEvidence(run, folds, shard),
    loadMessages(run, folds, rounds),
    labelsByRow(run, shard),
    LABELS.recall(run),
    loadSeeds(run),
    loadReading(run, shard, folds),
    recallDistricts(run),
  ]);
  const rows = labelOf.length;
  const { parameters } = await loadModel(run);
  const reasons = new ReasonWriter(rows, reading);
  const estimator = await loadEstimator(run, folds, parameters);
  const { tree } = estimator.areas;
  const [estimates, verdicts] = [emptyEstimates(rows, 0), emptyVerdicts(rows)];

  const settle = (row: number, { lat, lon }: LatLon, area: number): void => {
    estimates.points[row] = seeds.lat.length + row;
    estimates.extraLat[row] = lat;
    estimates.extraLon[row] = lon;
    const percents = estimator.areas.namedPercents(area);
    verdicts.percents[row] = percents;
    verdicts.places[row] = percentAt(percents, LEVEL.place) > 0 ? tree.places[area] : -1;
    let zone = widenTo(tree, area, LEVEL.county);
    while (zone !== WORLD && percentAt(percents, tree.levels[zone]) === 0) zone = tree.parents[zone];
    verdicts.zones[row] = tree.zones[zone];
    if (districts)
      verdicts.areas[row] = districts.namedAt({ lat, lon, radiusKm: estimator.radiusKm() }, estimator.areas);
    reasons.writePosterior(row, estimator, area);
  };

  const describeSeed = (row: number, site: number): void => {
    const seed = lowerBound(seeds.users, firstUser[shard] + row);
    estimator.answerAtHome(site, seeds.kinds[seed] === SOURCE.profile);
    const home = { lat: seeds.lat[seeds.points[seed]], lon: seeds.lon[seeds.points[seed]] };
    // The centre of a town's box may lie in another town, or at sea.
    const area = areaAt(home.lat, home.lon);
    if (estimator.areas.allows(area) || !estimator.posterior.prior.siteIsArea[site]) settle(row, home, area);
    else settle(row, pointOf(estimator, seeds), estimator.decision.area);
  };

  const describeGuess = (row: number): void => {
    const { source, ties, reports } = estimator;
    settle(row, pointOf(estimator, seeds), estimator.decision.area);
    verdicts.radiusKm[row] = estimator.radiusKm();
    estimates.sources[row] = SOURCE[source];
    estimates.rounds[row] = source === 'ties' ? ties.hops() : 0;
    estimates.support[row] =
      ties.informants() + reasons.writeEvidence(row, estimator) + Math.round(reports.placedPosts);
  };

  const isSeed = (row: number): boolean => labelOf[row] >= 0 && labels.isSeed[labelOf[row]] === 1;
  for (let row = 0; row < rows; row++)
    if (isSeed(row) && labels.sites[labelOf[row]] >= seeds.lat.length) describeSeed(row, labels.sites[labelOf[row]]);
  const view = { evidence, messages, fold: folds };
  const guessed = orderByPlace(view, firstUser[shard], estimator.posterior.prior, isSeed);
  estimator.open(view, guessed);
  for (let at = 0; at < guessed.length; at++) {
    if (estimator.answer()) describeGuess(guessed[at]);
    else reasons.writeCause(estimator.subject);
  }
  await Promise.all([
    REASONS.save(run, reasons.finish(), shard),
    ESTIMATES.save(run, estimates, shard),
    VERDICTS.save(run, verdicts, shard),
  ]);
  return {};
};
