import { sphereKm } from '../geo/distance.ts';
import type { LatLon } from '../geo/vectors.ts';
import { LEVEL } from './area-levels.ts';
import { areaAt, loadAreaTree, WORLD, widenTo } from './area-tree.ts';
import { nameKey } from './name-key.ts';
import { entitiesNamed, NAMING } from './names.ts';
import { loadTowns } from './towns.ts';
import { loadZones, zoneOf } from './zones.ts';

/** In degrees. `west` is greater than `east` where the box crosses the date line. */
export interface Box {
  readonly south: number;
  readonly west: number;
  readonly north: number;
  readonly east: number;
}

/** A platform's place. */
export interface Tag extends Box {
  readonly name?: string;
  readonly type?: string;
}

/** Two boxes are one area's when they share this much of the larger; with the name to go by, less will do. */
const [SAME_BOX, SAME_NAMED_BOX] = [0.75, 0.1];
/** A box with no name must be this high, in degrees, to be taken for a county, a region or a country. */
const LEAST_ZONE_DEGREES = 0.7;

export const widthOf = ({ west, east }: Box): number => east - west + (east < west ? 360 : 0);

export function boxOfZone(zone: number): Box {
  const [south, west, north, east] = loadZones().boxes.subarray(4 * zone, 4 * zone + 4);
  return { south, west, north, east };
}

export function centreOf(box: Box): LatLon {
  const lon = box.west + widthOf(box) / 2;
  return { lat: (box.south + box.north) / 2, lon: lon > 180 ? lon - 360 : lon };
}

/** A town's centre may lie this many degrees outside the box that a platform draws for it. */
const SLACK = 0.05;
const holds = (box: Box, { lat, lon }: LatLon): boolean =>
  lat >= box.south - SLACK &&
  lat <= box.north + SLACK &&
  (lon - box.west + SLACK + 360) % 360 <= widthOf(box) + 2 * SLACK;

/** The share of the larger box that lies in both. */
function overlap(a: Box, b: Box): number {
  const high = Math.min(a.north, b.north) - Math.max(a.south, b.south);
  const shift = ((b.west - a.west + 540) % 360) - 180;
  const wide = Math.min(widthOf(a), shift + widthOf(b)) - Math.max(0, shift);
  const larger = Math.max((a.north - a.south) * widthOf(a), (b.north - b.south) * widthOf(b));
  return high > 0 && wide > 0 ? (high * wide) / larger : 0;
}

function bestZone(box: Box, zones: Iterable<number>, least: number): number {
  let [best, most] = [-1, least];
  for (const zone of zones) {
    const shared = overlap(box, boxOfZone(zone));
    if (shared > most) [best, most] = [zone, shared];
  }
  return best < 0 ? -1 : loadAreaTree().zoneNodes[best];
}

function areaNamed(box: Tag, name: string): number {
  const { lat, lon, population, isSection } = loadTowns();
  const tree = loadAreaTree();
  const entities = entitiesNamed(nameKey(name.split(',')[0]))
    .filter(({ naming }) => naming !== NAMING.code)
    .map(({ entity }) => entity);
  const zones = entities.filter((entity) => entity >= lat.length).map((entity) => entity - lat.length);
  // A country's box may take in its far islands, or leave them out.
  const country = zones.map((zone) => tree.zoneNodes[zone]).find((node) => tree.levels[node] === LEVEL.country);
  if (country !== undefined && box.type === 'country') return country;
  const [town] = entities
    .filter((town) => town < lat.length && holds(box, { lat: lat[town], lon: lon[town] }))
    .sort((a, b) => population[b] - population[a]);
  const isTown = town !== undefined && !isSection[town] && tree.places[tree.townNodes[town]] === town;
  if (box.type === 'city') return isTown ? tree.townNodes[town] : -1;
  const zone = bestZone(box, zones, isTown && box.type !== 'admin' ? SAME_BOX : SAME_NAMED_BOX);
  return zone < 0 && isTown && box.north - box.south < LEAST_ZONE_DEGREES ? tree.townNodes[town] : zone;
}

/** The town, county, region or country that a tag stands for: by its name and type, else by its box; else -1. */
export function areaOfTag(box: Tag): number {
  if (box.type === 'poi' || box.type === 'neighborhood') return -1;
  const named = box.name ? areaNamed(box, box.name) : -1;
  if (named >= 0 || box.type === 'city' || box.north - box.south < LEAST_ZONE_DEGREES) return named;
  return bestZone(box, loadZones().parents.keys(), SAME_BOX);
}

/** Only a region at least this high, in degrees, is given a round point for its own. */
const LEAST_ROUNDED_DEGREES = 1.5;
/** How far from a region's middle its stand-in may be, as a share of its box's diagonal; and from a tag's centre, in km. */
const [MIDDLE_SHARE, CENTRE_KM] = [0.08, 1];

const isRound = (degrees: number): boolean => Math.abs(2 * degrees - Math.round(2 * degrees)) < 0.002;

/**
 * Apps that are told only a state attach the point that an atlas gives for it, such as (36, -86) for Tennessee. This
 * gives that state, or -1 for a real point. `tagged` is the area of the post's own tag, if any.
 */
export function areaOfStandIn(point: LatLon, box: Tag | undefined, tagged: number): number {
  const kmFrom = ({ lat, lon }: LatLon): number => sphereKm(lat, lon, point.lat, point.lon);
  const isRoundPoint = isRound(point.lat) && isRound(point.lon);
  if (box !== undefined) {
    const isWide = tagged >= 0 && box.north - box.south >= LEAST_ROUNDED_DEGREES;
    return isWide && (isRoundPoint || kmFrom(centreOf(box)) < CENTRE_KM) ? tagged : -1;
  }
  if (!isRoundPoint) return -1;
  const tree = loadAreaTree();
  const region = widenTo(tree, areaAt(point.lat, point.lon), LEVEL.region);
  // Without a tag this is only a guess, so it is made only where such apps are known.
  if (region === WORLD || zoneOf(tree.zones[region]).countryCode !== 'US') return -1;
  const own = boxOfZone(tree.zones[region]);
  const isMiddle = kmFrom(centreOf(own)) < MIDDLE_SHARE * sphereKm(own.south, own.west, own.north, own.east);
  return isMiddle && own.north - own.south >= LEAST_ROUNDED_DEGREES ? region : -1;
}
