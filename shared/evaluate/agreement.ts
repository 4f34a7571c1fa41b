import { pick } from '../bytes/columns.ts';
import { hashFraction, mixHashes } from '../bytes/hash.ts';
import { countingNumbers } from '../bytes/order.ts';
import { REPORT_GROUPS } from '../fusion/evidence/report-kinds.ts';
import { placeOfSite } from '../fusion/prior/sites.ts';
import { FUSION_PLACES, LABELS } from '../fusion/steps/objects.ts';
import { sphereKm } from '../geo/distance.ts';
import type { LatLon } from '../geo/vectors.ts';
import { loadLocated } from '../output/steps/located.ts';
import { FUSION_LABEL_STAGES } from '../pipeline/fusion-stages.ts';
import { LOCATE, SEED_STAGES } from '../pipeline/stages.ts';
import { AREA_LEVELS } from '../places/area-levels.ts';
import type { Driver } from '../run/driver.ts';
import { loadCensus } from '../run/load.ts';
import { percentAt } from '../run/rows.ts';
import { SOURCES } from '../run/shards.ts';
import type { Trial } from '../run/step.ts';
import { hideUsers } from '../run/visible.ts';
import { median } from '../stats/descriptive.ts';
import type { Agreement, AgreementGroup } from './evaluation.ts';
import { MIN_GROUP } from './metrics/breakdown.ts';
import { errorKm } from './metrics/error.ts';
import { eachInShard } from './subjects.ts';

// Most users of a real capture have no known home, and are unlike those who do. They are tested by hiding one kind of
// what they say of themselves, where that names a town, and predicting it from everything else.

const USERS_WANTED = 2000;
/** Hiding more at once would leave fusion too little to learn from. */
const MOST_HIDDEN = 0.25;
const SALT = 0x61677265;
const FAR_KM = 161;

interface Tested {
  readonly hidden: string;
  readonly source: string;
  readonly level: string;
  readonly town: LatLon;
  readonly km: number;
  readonly radiusKm: number;
}

const countNear = (tested: readonly Tested[], { lat, lon }: LatLon): number =>
  tested.filter(({ town }) => sphereKm(town.lat, town.lon, lat, lon) <= FAR_KM).length;

/** The best that a guess can do which knows nothing of the user. */
function bestTown(tested: readonly Tested[]): LatLon {
  const towns = [
    ...new Map(tested.map(({ town }) => [`${town.lat.toFixed(1)} ${town.lon.toFixed(1)}`, town])).values(),
  ];
  const counts = towns.map((town) => countNear(tested, town));
  return towns[counts.indexOf(Math.max(...counts))];
}

function summarise(group: string, tested: readonly Tested[], oneTown: LatLon): AgreementGroup {
  const located = tested.filter(({ km }) => Number.isFinite(km));
  const withRadius = located.filter(({ radiusKm }) => radiusKm > 0);
  return {
    group,
    users: tested.length,
    median_km: located.length >= MIN_GROUP ? median(Float64Array.from(located, ({ km }) => km)) : null,
    within_161_km: located.filter(({ km }) => km <= FAR_KM).length / tested.length,
    one_town_within_161_km: countNear(tested, oneTown) / tested.length,
    in_radius:
      withRadius.length >= MIN_GROUP
        ? withRadius.filter(({ km, radiusKm }) => km <= radiusKm).length / withRadius.length
        : null,
  };
}

/** The groups that are large enough to show, the largest first. */
function splitBy(tested: readonly Tested[], field: 'hidden' | 'source' | 'level'): [string, Tested[]][] {
  const groups = [...new Set(tested.map((user) => user[field]))]
    .sort()
    .map((name): [string, Tested[]] => [name, tested.filter((user) => user[field] === name)]);
  return groups.filter(([, members]) => members.length >= MIN_GROUP).sort((a, b) => b[1].length - a[1].length);
}

/** Nothing where too few users name a town. */
export async function measureAgreement(driver: Driver): Promise<Agreement[]> {
  const whole: Trial = { method: 'fusion' };
  await driver.walk([...SEED_STAGES, ...FUSION_LABEL_STAGES], whole);
  const view = driver.view(whole);
  const [census, labels, { sites }] = await Promise.all([
    loadCensus(view),
    LABELS.load(view),
    FUSION_PLACES.load(view),
  ]);
  const anchors = countingNumbers(labels.users.length).filter((label) => !labels.isSeed[label]);
  if (anchors.length < MIN_GROUP) return [];
  const share = Math.min(MOST_HIDDEN, USERS_WANTED / anchors.length);
  const trials = Math.min(1 / MOST_HIDDEN, Math.ceil(USERS_WANTED / 2 / (share * anchors.length)));
  const tested: Tested[] = [];
  for (let number = 0; number < trials; number++) {
    const hidden = anchors.filter(
      (label) =>
        Math.floor(hashFraction(mixHashes(labels.users[label], SALT + view.job.options.seed)) / share) === number,
    );
    const [users, run] = [
      pick(labels.users, hidden),
      driver.view({ ...whole, fold: `agreement-${number + 1}-of-${trials}` }),
    ];
    await hideUsers(run, users, pick(labels.groups, hidden));
    await driver.walk(LOCATE, run.trial);
    for (let shard = 0; shard < census.shards; shard++) {
      const { lat, lon, sources, radiusKm, percents } = await loadLocated(run, shard);
      eachInShard(users, census, shard, (entry, row) => {
        const [town, isLocated] = [placeOfSite(sites, labels.sites[hidden[entry]]), !Number.isNaN(lat[row])];
        tested.push({
          hidden: REPORT_GROUPS[labels.groups[hidden[entry]]],
          source: isLocated ? SOURCES[sources[row]] : 'not located',
          level: AREA_LEVELS.findLast((_, level) => percentAt(percents[row], level) > 0) ?? 'none',
          town,
          km: isLocated ? errorKm(town.lat, town.lon, lat[row], lon[row]) : Number.POSITIVE_INFINITY,
          radiusKm: radiusKm[row],
        });
      });
    }
  }
  return splitBy(tested, 'hidden').map(([hidden, members]) => {
    const town = bestTown(members);
    const by = (field: 'source' | 'level'): AgreementGroup[] =>
      splitBy(members, field).map((group) => summarise(...group, town));
    return { ...summarise(hidden, members, town), by_source: by('source'), by_level: by('level') };
  });
}
