import type { Grounds, StoredPosterior } from '../fusion/reasons.ts';
import { FIRST_DISTRICT } from '../fusion/reasons.ts';
import { roundCoordinate } from '../geo/round.ts';
import type { AreaLevel } from '../places/area-levels.ts';
import { AREA_LEVELS, LEVEL } from '../places/area-levels.ts';
import type { StoredAreas } from '../places/area-tree.ts';
import { localityAt } from '../places/locality.ts';
import type { UserGroup, WordProfile } from '../words/word-table.ts';
import type { LikelyArea, Reasoning, Spot, WordUsage } from './answers.ts';
import { placeOf } from './wording.ts';

/** A point that has no row of its own, rounded and named. Only this needs the gazetteer at lookup time. */
export function spotAt({ lat, lon }: { lat: number; lon: number }, decimals: number): Spot {
  const { place, region, country } = localityAt(lat, lon);
  return {
    lat: roundCoordinate(lat, decimals),
    lon: roundCoordinate(lon, decimals),
    place: place || null,
    region: region || null,
    country: country || null,
  };
}

/** A group that is wider than this, some 75 km, is not at any one town. */
const TOWN_DEGREES = 0.7;

/** A town stands at its largest group. */
export function placesOfUse(groups: readonly UserGroup[], decimals: number): WordUsage['places'] {
  const byName = new Map<string, WordUsage['places'][number]>();
  for (const [lat, lon, users] of groups.filter(([, , , degrees]) => degrees <= TOWN_DEGREES)) {
    const spot = spotAt({ lat, lon }, decimals);
    const first = byName.get(placeOf(spot)) ?? { ...spot, users: 0 };
    if (spot.country !== null) byName.set(placeOf(spot), { ...first, users: first.users + users });
  }
  return [...byName.values()].sort((a, b) => b.users - a.users);
}

export function toUsage({ groups, rings }: WordProfile, decimals: number): WordUsage {
  return {
    places: placesOfUse(groups, decimals),
    groups: groups.map(([lat, lon, users, reach_degrees]) => ({ lat, lon, users, reach_degrees })),
    rings: rings.map(([from_km, to_km, mean_km, posts, with_word]) => ({ from_km, to_km, mean_km, posts, with_word })),
  };
}

const RUNNERS_UP = 2;

function likelyArea(
  { areaLat, areaLon, areaLevels }: StoredAreas,
  at: number,
  percent: number,
  decimals: number,
): LikelyArea {
  const [lat, lon, level] = [areaLat[at], areaLon[at], areaLevels[at]];
  const { place, county, region, country } = localityAt(lat, lon);
  const upTo = (own: number, name: string): string | null => (own <= level && name) || null;
  return {
    level: AREA_LEVELS[level],
    lat: roundCoordinate(lat, decimals),
    lon: roundCoordinate(lon, decimals),
    place: upTo(LEVEL.place, place),
    county: upTo(LEVEL.county, county),
    region: upTo(LEVEL.region, region),
    country: country || null,
    probability: percent / 100,
  };
}

/** The areas of one level, the likeliest first, with a town that spans counties as one. */
export function rivalsAt(areas: readonly LikelyArea[], level: AreaLevel): LikelyArea[] {
  const byName = new Map<string, LikelyArea>();
  for (const area of areas.filter((area) => area.level === level).sort((a, b) => b.probability - a.probability)) {
    const first = byName.get(nameOf(area));
    byName.set(
      nameOf(area),
      first ? { ...first, probability: Math.round(100 * (first.probability + area.probability)) / 100 } : area,
    );
  }
  return [...byName.values()].sort((a, b) => b.probability - a.probability);
}

const nameOf = ({ level, place, county, region, country }: LikelyArea): string =>
  `${level === 'place' ? place : county} ${region} ${country}`;

/** `positionOf` finds one of the posterior's areas in `table`. */
export function toReasoning(
  posterior: StoredPosterior,
  grounds: Grounds,
  table: StoredAreas,
  positionOf: (area: number) => number,
  decimals: number,
): Reasoning {
  const areas = posterior.areas
    .filter((area) => area < FIRST_DISTRICT)
    .map((area, at) => likelyArea(table, positionOf(area), posterior.percents[at], decimals));
  const rest = { areas, unseeded: posterior.unseeded / 100, ...grounds };
  // Going back through the list from the point's own area meets each of the areas around it.
  for (let at = posterior.own, finer: number = AREA_LEVELS.length; at >= 0; at--) {
    if (LEVEL[areas[at].level] >= finer) continue;
    finer = LEVEL[areas[at].level];
    const rivals = rivalsAt(areas, areas[at].level);
    const own = rivals.find((rival) => nameOf(rival) === nameOf(areas[at])) as LikelyArea;
    if (own.probability < rivals[0].probability) continue;
    return {
      probability: own.probability,
      runners_up: rivals.filter((rival) => rival !== own).slice(0, RUNNERS_UP),
      ...rest,
    };
  }
  // The point is at sea, or no country is likely.
  const listed = rivalsAt(areas, 'country').reduce((sum, { probability }) => sum + probability, rest.unseeded);
  return { probability: Math.max(0.01, Math.round(100 * (1 - listed)) / 100), runners_up: [], ...rest };
}
