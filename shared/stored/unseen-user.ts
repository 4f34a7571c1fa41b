import type { UnseenEstimate, UnseenUser } from '../fusion/apply/unseen.ts';
import type { Remembered } from '../fusion/evidence/remembered.ts';
import { roundCoordinate, roundingReachKm } from '../geo/round.ts';
import type { Attribute } from '../ingest/attributes.ts';
import { LEVEL } from '../places/area-levels.ts';
import { loadAreaTree, storeAreas } from '../places/area-tree.ts';
import { placeName } from '../places/towns.ts';
import { zoneOf } from '../places/zones.ts';
import { withProbabilities } from '../run/columns.ts';
import { percentAt, roundRadiusKm } from '../run/rows.ts';
import type { Person, UnseenAnswer } from './answers.ts';
import { toReasoning } from './describe.ts';
import { RequestError } from './request-error.ts';
import type { RunStorage } from './storage.ts';

/** Places someone by their text, their profile and by what the run knows of their friends. The model and its code load when first needed. */
export function unseenLocator(
  storage: RunStorage,
  decimals: number,
): (person: Person, friends: readonly Remembered[], hasFriends: boolean) => Promise<UnseenAnswer> {
  let opened: { hasModel: boolean; estimate: (user: UnseenUser) => UnseenEstimate | undefined } | undefined;
  return async ({ text = '', location, bio }, friends, hasFriends) => {
    const attributes = Object.entries({ location, bio }).flatMap(([name, own]) =>
      own ? [{ name: name as Attribute, text: own }] : [],
    );
    if (opened === undefined) {
      const [{ unseenEstimator, plainModel }, { openModel }, { MODEL_FILE }] = await Promise.all([
        import('../fusion/apply/unseen.ts'),
        import('../fusion/open-model.ts'),
        import('../fusion/published.ts'),
      ]);
      const bytes = await storage.readFile(MODEL_FILE);
      opened ??= { hasModel: bytes !== undefined, estimate: unseenEstimator(bytes ? openModel(bytes) : plainModel()) };
    }
    const found = opened.estimate({ text, attributes, friends });
    if (found === undefined && !opened.hasModel && text !== '' && !hasFriends) {
      throw new RequestError(409, 'This run has no model of words: give friends, or run again with --method fusion.');
    }
    return { estimate: found ? describeEstimate(found, decimals) : null, friends_located: friends.length };
  };
}

function describeEstimate(found: UnseenEstimate, decimals: number): UnseenAnswer['estimate'] {
  const { percents, posterior, grounds } = found;
  const { places, zones } = loadAreaTree();
  const { county, region, country } = zoneOf(zones[found.area]);
  const ifLikely = (level: number, name: string): string | null => (percentAt(percents, level) > 0 ? name : null);
  const estimate = {
    lat: roundCoordinate(found.lat, decimals),
    lon: roundCoordinate(found.lon, decimals),
    place: ifLikely(LEVEL.place, placeName(places[found.area])),
    county: ifLikely(LEVEL.county, county),
    region: ifLikely(LEVEL.region, region),
    country: ifLikely(LEVEL.country, country),
    radius_km: found.radiusKm === undefined ? null : roundRadiusKm(Math.max(found.radiusKm, roundingReachKm(decimals))),
    source: Object.values(grounds.weights).some(Boolean) ? found.source : 'prior',
    support: found.support,
    explanation: toReasoning(
      posterior,
      grounds,
      storeAreas(Int32Array.from(posterior.areas)),
      (area) => posterior.areas.indexOf(area),
      decimals,
    ),
  };
  return withProbabilities(estimate, percents);
}
