import { loadAreas } from '../output/steps/load.ts';
import { localityAt } from '../places/locality.ts';
import { ownerAt } from '../places/polygons.ts';
import type { Run } from '../run/step.ts';
import { SCORED_LEVELS, type ScoredLevel } from './evaluation.ts';
import { byNames, type Grouping } from './metrics/breakdown.ts';
import type { Subjects } from './subjects.ts';

const MOST_DISTRICTS = 1000;

/** The areas that the subjects truly live in. */
export interface TrueAreas {
  /** One for each of `SCORED_LEVELS`. */
  readonly groupings: readonly Grouping[];
  /** Bit `i` is set if a place lies in the subject's own area of level `i`. */
  matches(subject: number, lat: number, lon: number): number;
}

export async function findTrueAreas(run: Run, { lat, lon }: Subjects): Promise<TrueAreas> {
  const districts = await loadAreas(run);

  // Names carry the larger area, since many regions and counties share theirs.
  function namesAt(atLat: number, atLon: number): Record<ScoredLevel, string> {
    const { country, countryCode, region, county } = localityAt(atLat, atLon);
    return {
      country,
      region: region && `${region}, ${countryCode}`,
      county: county && `${county}, ${region}`,
      area: districts?.names[ownerAt(districts, atLat, atLon)] ?? '',
    };
  }

  const groupings = byNames(lat.length, SCORED_LEVELS.length, (subject) => {
    const names = namesAt(lat[subject], lon[subject]);
    return SCORED_LEVELS.map((level) => names[level]);
  });
  return {
    // Whoever brings their own districts wants to see each.
    groupings: groupings.map((grouping, level) =>
      SCORED_LEVELS[level] === 'area' ? { ...grouping, mostGroups: MOST_DISTRICTS } : grouping,
    ),
    matches(subject, atLat, atLon) {
      const estimated = namesAt(atLat, atLon);
      return groupings.reduce(
        (bits, { codes, names }, level) =>
          bits | (+(names[codes[subject]] === estimated[SCORED_LEVELS[level]]) << level),
        0,
      );
    },
  };
}
