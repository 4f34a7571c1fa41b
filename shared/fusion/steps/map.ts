import { concatenate } from '../../bytes/columns.ts';
import { mixHashes } from '../../bytes/hash.ts';
import { lowerBound } from '../../bytes/search.ts';
import { UserError } from '../../errors.ts';
import { loadCensus, loadSeeds } from '../../run/load.ts';
import type { Seeds } from '../../run/shards.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { countsOf, layOutPrior, regionSitesOf } from '../apply/lay-out.ts';
import { ALWAYS_SHOWN } from '../evidence/evidence.ts';
import { MOST_SITES } from '../evidence/messages.ts';
import { fitAreaPrior } from '../prior/area-prior.ts';
import { cutIntoCells } from '../prior/cells.ts';
import { findRegions, nearestRegion } from '../prior/regions.ts';
import type { Sites } from '../prior/sites.ts';
import { emptySites, SITE, setSite, siteOfKey } from '../prior/sites.ts';
import type { Places } from '../prior/spatial-prior.ts';
import type { PublishedModel } from '../published.ts';
import { loadAreaShapes } from './folds.ts';
import type { Labels } from './objects.ts';
import { CELL_TREE, FUSION_PLACES, LABELS, loadPlan, SITE_KEYS } from './objects.ts';
import { loadEarlierModel } from './recall.ts';
import type { SeedPlaces } from './reports.ts';
import { SEED_PLACES } from './reports.ts';

const SAMPLED_HOMES = 8000;

/** An even sample of the homes, in an order that has nothing to do with the users' ids. */
function sampleHomes(sites: Int32Array): Int32Array {
  const count = Math.min(SAMPLED_HOMES, sites.length);
  return Int32Array.from({ length: count }, (_, i) => Math.floor((i * sites.length) / count))
    .sort((a, b) => mixHashes(a, 0) - mixHashes(b, 0))
    .map((label) => sites[label]);
}

/** The sites are the seeds' distinct homes, then the places that have keys, then room for the text regions. */
function numberSites(seeds: Seeds, seedPlaces: SeedPlaces, keys: Float64Array, regions: number): Sites {
  const count = seeds.lat.length + keys.length;
  if (count + regions > MOST_SITES) {
    throw new UserError(
      `Got ${count} distinct homes and places, expected at most ${MOST_SITES}: round them, or use --method median.`,
    );
  }
  const table = emptySites(count + regions);
  for (const [at, key] of keys.entries()) setSite(table, seeds.lat.length + at, siteOfKey(key));
  for (let seed = 0; seed < seeds.points.length; seed++) {
    const [point, key] = [seeds.points[seed], seedPlaces.keys[seed]];
    const [lat, lon, radiusKm] = [seeds.lat[point], seeds.lon[point], seeds.radiusKm[point]];
    setSite(table, point, { lat, lon, area: seedPlaces.areas[seed], isArea: false, spread: 0, radiusKm });
    if (Number.isNaN(key)) continue;
    const site = seeds.lat.length + lowerBound(keys, key);
    table.siteRadiiKm[site] = Math.max(table.siteRadiiKm[site], radiusKm);
  }
  return table;
}

async function mapRegions(run: Run, table: Sites, labels: Labels, wanted: number): Promise<Places> {
  const { middles, ...regions } = findRegions(table, sampleHomes(labels.sites), wanted);
  const first = table.siteAreas.length - wanted;
  for (const [at, middle] of middles.entries()) setSite(table, first + at, middle);
  const sites = table.sites.subarray(0, (first + middles.length) * SITE);
  const tree = cutIntoCells(sites);
  const cellRegions = Uint8Array.from(tree.cellSites, (site) => nearestRegion(regions.centres, sites, site));
  await CELL_TREE.save(run, tree);
  return { ...table, ...regions, cellRegions, regionSites: Int32Array.from(middles, (_, at) => first + at) };
}

/** An earlier model brings its text regions, and how its labels would lie under the new prior. That serves every fold. */
async function layOutEarlier(run: Run, earlier: PublishedModel, table: Sites, labels: Labels): Promise<Places> {
  const regions = regionSitesOf(earlier);
  for (const [at, site] of regions.entries()) setSite(table, table.siteAreas.length - regions.length + at, site);
  const { areas: _, ...laidOut } = layOutPrior(
    earlier,
    fitAreaPrior(countsOf(earlier)),
    table,
    await loadAreaShapes(run),
    labels.sites.filter((_, label) => labels.folds[label] === ALWAYS_SHOWN),
  );
  return laidOut;
}

/** Numbers the sites, and cuts the map into cells and text regions. */
export const mapPlaces: StepWork = async (run) => {
  const [{ shards }, seeds, labels, { keys }, { regions }, earlier] = await Promise.all([
    loadCensus(run),
    loadSeeds(run),
    LABELS.recall(run),
    SITE_KEYS.recall(run),
    loadPlan(run),
    loadEarlierModel(run),
  ]);
  const seedPlaces = await SEED_PLACES.loadAll(run, shards);
  const allSeeds = {
    areas: concatenate(seedPlaces.map(({ areas }) => areas)),
    keys: concatenate(seedPlaces.map((own) => own.keys)),
  };
  const table = numberSites(seeds, allSeeds, keys, regions);
  const places = earlier
    ? await layOutEarlier(run, earlier, table, labels)
    : await mapRegions(run, table, labels, regions);
  await FUSION_PLACES.save(run, places);
  return { sites: places.siteAreas.length, regions: places.regionSites.length };
};
