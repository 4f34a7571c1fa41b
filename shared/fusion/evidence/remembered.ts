import type { LatLon } from '../../geo/vectors.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { loadAreaTree } from '../../places/area-tree.ts';
import { sumOf } from '../../stats/sums.ts';
import { keyOfArea, keyOfPlace } from '../prior/sites.ts';
import type { StoredPosterior } from '../reasons.ts';
import type { FoundReport } from './find-reports.ts';
import { REPORT } from './report-kinds.ts';

// What an earlier run knew of a user is evidence like any other. A known home stays a home. A posterior becomes reports
// whose odds give that posterior back. They share a factor with the group that had told most, so that a profile which is
// read again does not count twice.

/** A located user's row in an earlier run. */
export interface Remembered extends LatLon {
  readonly source: string;
  readonly radiusKm?: number;
  /** How many ties they had. */
  readonly degree: number;
  /** In today's nodes. Only fusion gives one. */
  readonly posterior?: StoredPosterior;
}

const KINDS: Readonly<Record<string, number>> = {
  'own-places': REPORT.earlierPlaces,
  'own-profile': REPORT.earlierProfile,
  words: REPORT.earlierWords,
  'friend-words': REPORT.earlierTies,
  ties: REPORT.earlierTies,
};

export const isKnownHome = ({ source }: Remembered): boolean => !(source in KINDS) && source !== 'prior';

const [LEAST_PERCENT, LEAST_REST] = [3, 1];
/** A point that is no home is known to about a town's width. */
const POINT_REACH_KM = 8;
/** Where there is no posterior, a guess with this radius is taken to be in the right town about half the time. */
const EVEN_ODDS_KM = 150;

/** For a user whose home was not known. */
export function reportsOfRemembered({
  lat,
  lon,
  source,
  radiusKm = EVEN_ODDS_KM,
  posterior,
}: Remembered): FoundReport[] {
  const [kind, point] = [KINDS[source], keyOfPlace(lat, lon, Math.min(radiusKm, POINT_REACH_KM))];
  if (kind === undefined) return [];
  if (posterior === undefined) return [{ kind, key: point, strength: EVEN_ODDS_KM / radiusKm }];
  const { areas, percents, own } = posterior;
  const { parents, levels } = loadAreaTree();
  // Each area keeps what its listed parts leave of it, and one that keeps little gives that to the area around it.
  const left = [...percents];
  const reports: { key: number; percent: number }[] = [];
  for (let at = areas.length - 1; at >= 0; at--) {
    const [parent, isKept] = [areas.indexOf(parents[areas[at]]), left[at] >= LEAST_PERCENT];
    const isPoint = at === own && levels[areas[at]] === LEVEL.place;
    if (isKept) reports.push({ key: isPoint ? point : keyOfArea(areas[at]), percent: left[at] });
    if (parent >= 0) left[parent] -= percents[at] - (isKept ? 0 : left[at]);
  }
  const rest = Math.max(LEAST_REST, 100 - sumOf(reports, ({ percent }) => percent));
  return reports.map(({ key, percent }) => ({ kind, key, strength: percent / rest }));
}
