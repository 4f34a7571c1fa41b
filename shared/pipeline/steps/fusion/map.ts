import { mixHashes } from '../../../bytes/hash.ts';
import { UserError } from '../../../errors.ts';
import { MOST_SITES } from '../../../fusion/evidence/messages.ts';
import { latOfKey, lonOfKey } from '../../../fusion/evidence/self-reports.ts';
import { distinct } from '../../../fusion/evidence/terms.ts';
import { findRegions, MOST_REGIONS, nearestRegion } from '../../../fusion/prior/regions.ts';
import { measureDensity } from '../../../fusion/prior/seed-density.ts';
import { cutIntoCells, toSites } from '../../../fusion/prior/sites.ts';
import { type Places, shareRegions } from '../../../fusion/prior/spatial-prior.ts';
import { scheduleFor } from '../../../fusion/schedule.ts';
import { learnTrust } from '../../../fusion/train/error-model.ts';
import { loadCensus, loadSeeds } from '../../../run/load.ts';
import type { StepWork } from '../../../run/step.ts';
import { readParts } from '../../../run/store.ts';
import { isHidden } from './folds.ts';
import { type FusionPlan, load, save } from './plan.ts';
import type { ShardSummary } from './survey.ts';
import { hasTerms } from './terms.ts';

const SAMPLED_HOMES = 8000;
const MOST_DRAWS = 4;
const PLAIN_REGIONS = 32;
/** Regions are as many as the text can teach, and as fit in this many multiplications a pass. */
const [DOCUMENTS_A_REGION, TEXT_WORK, ALWAYS_AFFORDABLE] = [16, 4e8, 64];

function joined<T extends Float64Array | Uint32Array>(type: new (length: number) => T, parts: readonly T[]): T {
  const whole = new type(parts.reduce((sum, part) => sum + part.length, 0));
  let filled = 0;
  for (const part of parts) {
    whole.set(part, filled);
    filled += part.length;
  }
  return whole;
}

function regionCount(seeds: number, documents: number, terms: number): number {
  const forText = Math.min(documents / DOCUMENTS_A_REGION, Math.max(ALWAYS_AFFORDABLE, TEXT_WORK / (terms + 1)));
  return Math.ceil(Math.min(MOST_REGIONS, Math.max(forText, Math.min(PLAIN_REGIONS, seeds / 2))));
}

/** An even sample of the homes, in an order that has nothing to do with the users' ids. */
function sampleHomes(points: Int32Array): Int32Array {
  const count = Math.min(SAMPLED_HOMES, points.length);
  return Int32Array.from({ length: count }, (_, i) => Math.floor((i * points.length) / count))
    .sort((a, b) => mixHashes(a, 0) - mixHashes(b, 0))
    .map((seed) => points[seed]);
}

/** Numbers the sites, cuts the map into regions, measures how seeds crowd in each fold, and plans the rounds. */
export const mapSeeds: StepWork = async (run) => {
  const [census, seeds] = await Promise.all([loadCensus(run), loadSeeds(run)]);
  const surveys = await readParts(census.shards, (shard) => load<ShardSummary>(run, `survey/${shard}`));
  const total = (of: (survey: ShardSummary) => number): number => surveys.reduce((sum, survey) => sum + of(survey), 0);
  const placeKeys = distinct(
    joined(
      Float64Array,
      surveys.map((survey) => survey.placeKeys),
    ).sort(),
  );
  const siteCount = seeds.lat.length + placeKeys.length;
  if (siteCount > MOST_SITES) {
    throw new UserError(
      `Got ${siteCount} distinct homes and places, expected at most ${MOST_SITES}: round them, or use --method median.`,
    );
  }
  const sites = toSites(
    joined(Float64Array, [seeds.lat, placeKeys.map(latOfKey)]),
    joined(Float64Array, [seeds.lon, placeKeys.map(lonOfKey)]),
  );
  const tree = cutIntoCells(sites);
  const wanted = regionCount(
    seeds.users.length,
    total((survey) => survey.documents),
    total((survey) => survey.terms),
  );
  const regions = findRegions(sites, sampleHomes(seeds.points), wanted);
  const cellRegions = Uint8Array.from(tree.cellSites, (site) => nearestRegion(regions.centres, sites, site));
  const places: Places = { ...regions, sites, cellRegions };

  const ties = total((survey) => survey.ties);
  const schedule = scheduleFor({
    users: census.users,
    ties,
    seeds: seeds.users.length,
    heldOut: seeds.heldOutGroups.reduce((count, group) => count + Number(group >= 0), 0),
    heldOutGroups: seeds.heldOutGroupCount,
    rounds: run.job.options.rounds,
    largeSize: run.job.largeRunSize,
  });
  for (let fold = 0; fold <= schedule.folds; fold++) {
    const homes = seeds.points.filter((_, seed) => !isHidden(seeds, seed, fold, schedule.folds));
    await save(run, `crowds/${fold}`, {
      ...measureDensity(sites, tree, homes),
      regionShares: shareRegions(places, homes),
    });
  }
  const trust = learnTrust(surveys[0].outcomes.map((_, at) => total((survey) => survey.outcomes[at])));
  const odds = (posting: number, all: number): number => (posting + 1) / (all - posting + 1);
  const lean =
    odds(
      total((survey) => survey.postingOthers),
      census.users - seeds.users.length,
    ) /
    odds(
      total((survey) => survey.postingSeeds),
      seeds.users.length,
    );
  const writerDraws = Math.max(1, Math.min(MOST_DRAWS, Math.round(lean)));
  const plan: FusionPlan = { ...schedule, writerDraws, hasTerms: hasTerms(census), trust };
  await save(run, 'places', places);
  await save(run, 'place-keys', { placeKeys });
  await save(run, 'seed-degrees', {
    degrees: joined(
      Uint32Array,
      surveys.map((survey) => survey.seedDegrees),
    ),
  });
  await save(run, 'plan', plan);
  return { sites: siteCount, regions: regions.regionSites.length, innerFolds: schedule.folds };
};
