import { sphereKm } from '../../geo/distance.ts';
import type { PlaceBox, PlaceTag, Point } from '../../input/records.ts';
import { resolveProfile } from '../../places/resolve-profile.ts';

const KM_PER_DEGREE = 111.2;
/** How far from its centre a point may lie in a place of each type that the gazetteer does not know. */
const REACH_KM: Readonly<Record<string, number>> = { poi: 0, neighborhood: 5, city: 25 };
/** A point this far from a town, or three times its radius, shows that the tag meant another of that name. */
const NAMESAKE_KM = 80;

/** The square whose corners are `reachKm` from a point. */
function boxAbout({ lat, lon }: Point, reachKm: number, { name, type }: PlaceTag): PlaceBox {
  const halfLat = Math.min(90 - Math.abs(lat), reachKm / Math.SQRT2 / KM_PER_DEGREE);
  const halfLon = Math.min(179, halfLat / Math.cos((lat * Math.PI) / 180));
  const wrapped = (degrees: number): number => (Math.abs(degrees) > 180 ? degrees - Math.sign(degrees) * 360 : degrees);
  return {
    south: lat - halfLat,
    west: wrapped(lon - halfLon),
    north: lat + halfLat,
    east: wrapped(lon + halfLon),
    name,
    type,
  };
}

/** Gives a box to tags that came without one: that of the place with their id, or one around what their name means. */
export function tagResolver(places: ReadonlyMap<string, PlaceBox>): (tag: PlaceTag) => PlaceBox | undefined {
  return (tag) => {
    const { id = '', name, type = '', near } = tag;
    if (places.has(id) || name === undefined) return places.get(id);
    const place = type === 'poi' ? undefined : resolveProfile(name);
    // Twitter writes a city as "New York, NY", and a state as "New York, USA".
    const isWiderThanMeant = place?.level === 'town' && (type === 'country' || name.endsWith(', USA'));
    const isNamesake =
      place && near && sphereKm(place.lat, place.lon, near.lat, near.lon) > Math.max(NAMESAKE_KM, 3 * place.radiusKm);
    if (place && !isWiderThanMeant && !isNamesake) return boxAbout(place, place.radiusKm, tag);
    return near && Object.hasOwn(REACH_KM, type) ? boxAbout(near, REACH_KM[type], tag) : undefined;
  };
}
