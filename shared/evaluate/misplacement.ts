import { positionOf } from '../bytes/columns.ts';
import { countAuthors } from '../counts/model/counts.ts';
import { HELD_OUT_ANSWERS } from '../counts/steps/held-out.ts';
import { authorReader, recallDistricts } from '../counts/steps/tally.ts';
import { type Area, TableAreas } from '../counts/table/areas.ts';
import { Tally } from '../counts/tally/tally.ts';
import { REASONS } from '../fusion/steps/objects.ts';
import { loadNaming, loadRows } from '../output/steps/load.ts';
import { stepNamed } from '../pipeline/stages.ts';
import { localityIdsAt } from '../places/locality.ts';
import { ownerAt } from '../places/polygons.ts';
import type { Driver } from '../run/driver.ts';
import { loadCensus } from '../run/load.ts';
import { SOURCE } from '../run/shards.ts';
import type { Run, Trial } from '../run/step.ts';
import { mean } from '../stats/descriptive.ts';
import { addTo } from '../stats/sums.ts';
import { type Misplacement, SCORED_LEVELS } from './evaluation.ts';
import type { KnownHomes } from './known-homes.ts';
import { MIN_GROUP } from './metrics/breakdown.ts';
import { misplacedShare } from './metrics/misplaced.ts';

/** The located authors whose home is known, hidden or not: as the trial tallies them, as they are, and the seeds among them. */
async function tallyKnown(run: Run, truth: KnownHomes): Promise<Record<'estimated' | 'actual' | 'seeds', Tally>> {
  const [{ shards, firstUser }, districts] = await Promise.all([loadCensus(run), recallDistricts(run)]);
  const [estimated, actual, seeds] = [0, 1, 2].map(() => new Tally());
  for (let shard = 0; shard < shards; shard++) {
    const [rows, reasons] = await Promise.all([loadRows(run, shard), REASONS.load(run, shard)]);
    const authorAt = authorReader(rows, reasons);
    for (let row = 0; row < rows.flags.length; row++) {
      const [home, isSeed] = [positionOf(truth.users, firstUser[shard] + row), rows.sources[row] < SOURCE.profile];
      const author = authorAt(row);
      if (home < 0 && !isSeed) continue;
      districts?.place(author);
      if (!estimated.add(author)) continue;
      if (home >= 0 || author.hasPosterior) {
        const [lat, lon] = home < 0 ? [rows.lat[row], rows.lon[row]] : [truth.lat[home], truth.lon[home]];
        [author.hasPosterior, author.place, author.zone] = [false, -1, localityIdsAt(lat, lon).zone];
        author.district = districts ? ownerAt(districts.areas, lat, lon) : -1;
      }
      actual.add(author);
      if (isSeed) seeds.add(author);
    }
  }
  return { estimated, actual, seeds };
}

/** Makes the tables of `aggregate` from a finished trial of fusion, and compares them with the true homes. */
export async function measureMisplacement(driver: Driver, trial: Trial, truth: KnownHomes): Promise<Misplacement[]> {
  await driver.walk([stepNamed('write')], trial);
  const run = driver.view(trial);
  const [tallies, naming, districts] = await Promise.all([
    tallyKnown(run, truth),
    loadNaming(run),
    recallDistricts(run),
  ]);
  const heldOut = (await HELD_OUT_ANSWERS.load(run)).answers.map((answer) => ({ ...answer, key: `${answer.user}` }));
  return SCORED_LEVELS.filter((by) => by !== 'area' || naming.areaNames.length > 0).flatMap((by) => {
    const areas = new TableAreas({ by }, naming, districts);
    const [estimated, actual, seeds] = Object.values(tallies).map((tally) => {
      const table = new Map<Area, number>();
      const { byArea } = countAuthors({ tally, heldOut, maxRadiusKm: run.job.options.maxRadius }, areas, false);
      for (const [area, { authors }] of byArea) if (area.kind === by) addTo(table, area, authors);
      return table;
    });
    const users = [...actual.values()].reduce((sum, people) => sum + people, 0);
    if (users < MIN_GROUP || actual.size < 2 || estimated.size === 0) return [];
    const alone = seeds.size > 0 ? misplacedShare(seeds, actual) : null;
    return [{ by, users, misplaced: misplacedShare(estimated, actual), seeds_alone: alone }];
  });
}

/** The mean over folds, for each level. */
export function meanMisplacement(all: readonly Misplacement[]): Misplacement[] {
  return SCORED_LEVELS.flatMap((by) => {
    const folds = all.filter((fold) => fold.by === by);
    if (folds.length === 0) return [];
    const alone = folds.flatMap(({ seeds_alone }) => seeds_alone ?? []);
    return {
      by,
      users: Math.round(mean(folds.map(({ users }) => users))),
      misplaced: mean(folds.map(({ misplaced }) => misplaced)),
      seeds_alone: alone.length > 0 ? mean(alone) : null,
    };
  });
}
