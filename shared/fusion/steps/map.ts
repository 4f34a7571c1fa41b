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
import { distinct } from '../evidence/terms.ts';
import { fitAreaPrior } from '../prior/area-prior.ts';
import { cutIntoCells } from '../prior/cells.ts';
import { findRegions, MOST_REGIONS, nearestRegion } from '../prior/regions.ts';
import type { Sites } from '../prior/sites.ts';
import { emptySites, SITE, setSite, siteOfKey } from '../prior/sites.ts';
import type { Places } from '../prior/spatial-prior.ts';
import type { PublishedModel } from '../published.ts';
import { scheduleFor } from '../schedule.ts';
import { loadAreaShapes } from './folds.ts';
import type { Labels } from './objects.ts';
import { CELL_TREE, FUSION_PLACES, FUSION_PLAN, LABELS, REPORT_MODEL, SITE_KEYS } from './objects.ts';
import { keepsCalibration, loadEarlierModel } from './recall.ts';
import type { SeedPlaces } from './reports.ts';
import { SEED_PLACES } from './reports.ts';
import type { ShardSummary } from './survey.ts';
import { SHARD_SUMMARIES } from './survey.ts';
import { hasTerms } from './terms.ts';

const SAMPLED_HOMES = 8000;
const MOST_DRAWS = 4;
const PLAIN_REGIONS = 32;
/**
 * Regions are as many as the text can teach, which grows ever more slowly with its documents, and past half of the most
 * with their terms too; and as fit in this many multiplications a pass.
 */
const [DOCUMENTS_A_REGION, TEXT_WORK, ALWAYS_AFFORDABLE] = [16, 4e8, 64];

function regionCount(labels: number, documents: number, terms: number): number {
  const forText = Math.min(
    documents / DOCUMENTS_A_REGION,
    2 * Math.sqrt(documents),
    Math.max(MOST_REGIONS / 2, Math.sqrt(terms) / 5),
    Math.max(ALWAYS_AFFORDABLE, TEXT_WORK / (terms + 1)),
  );
  return Math.ceil(Math.min(MOST_REGIONS, Math.max(forText, Math.min(PLAIN_REGIONS, labels / 2))));
}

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

/** Numbers the sites, cuts the map into text regions, and plans the rounds. */
export const mapLabels: StepWork = async (run) => {
  const [census, seeds, model] = await Promise.all([loadCensus(run), loadSeeds(run), REPORT_MODEL.recall(run)]);
  const [summaries, seedPlaces] = await Promise.all([
    SHARD_SUMMARIES.loadAll(run, census.shards),
    SEED_PLACES.loadAll(run, census.shards),
  ]);
  const total = (name: 'ties' | 'documents' | 'terms' | 'postingLabelled' | 'postingOthers'): number =>
    summaries.reduce((sum, summary) => sum + summary[name], 0);
  const joined = <Name extends keyof Omit<Labels, 'sites'> | 'labelKeys' | 'siteKeys'>(
    name: Name,
  ): ShardSummary[Name] => concatenate(summaries.map((summary) => summary[name]));
  const [keys, labelKeys, isSeed, wantedFolds] = [
    distinct(joined('siteKeys').sort()),
    joined('labelKeys'),
    joined('isSeed'),
    joined('folds'),
  ];
  const schedule = scheduleFor({
    users: census.users,
    ties: total('ties'),
    labels: isSeed.length,
    posts: census.postsWithText,
    writers: census.postsWithText > 0 ? total('postingOthers') : 0,
    heldOut: wantedFolds.reduce((count, fold) => count + Number(fold >= 0 && fold < model.folds), 0),
    folds: model.folds,
    isCalibrated: await keepsCalibration(run),
    rounds: run.job.options.rounds,
    largeSize: run.job.largeRunSize,
  });
  let seed = -1;
  const labels: Labels = {
    users: joined('users'),
    sites: Int32Array.from(labelKeys, (key, label) => {
      seed += isSeed[label];
      return Number.isNaN(key) ? seeds.points[seed] : seeds.lat.length + lowerBound(keys, key);
    }),
    confidences: joined('confidences'),
    isSeed,
    groups: joined('groups'),
    folds: wantedFolds.map((fold) => (fold < schedule.folds ? fold : ALWAYS_SHOWN)),
    degrees: joined('degrees'),
  };
  const allSeeds = {
    areas: concatenate(seedPlaces.map(({ areas }) => areas)),
    keys: concatenate(seedPlaces.map((own) => own.keys)),
  };
  const earlier = await loadEarlierModel(run);
  const regions = earlier?.lat.length ?? regionCount(isSeed.length, total('documents'), total('terms'));
  const table = numberSites(seeds, allSeeds, keys, regions);
  const places = earlier
    ? await layOutEarlier(run, earlier, table, labels)
    : await mapRegions(run, table, labels, regions);
  const odds = (posting: number, all: number): number => (posting + 1) / (all - posting + 1);
  const lean =
    odds(total('postingOthers'), census.users - isSeed.length) / odds(total('postingLabelled'), isSeed.length);
  const writerDraws = Math.max(1, Math.min(MOST_DRAWS, Math.round(lean)));
  await Promise.all([
    FUSION_PLACES.save(run, places),
    SITE_KEYS.save(run, { keys }),
    LABELS.save(run, labels),
    FUSION_PLAN.save(run, {
      ...schedule,
      writerDraws,
      hasTerms: hasTerms(census) && (earlier === undefined || regions > 0),
      firstKeyedSite: seeds.lat.length,
    }),
  ]);
  return { sites: places.siteAreas.length, regions: places.regionSites.length, innerFolds: schedule.folds };
};
