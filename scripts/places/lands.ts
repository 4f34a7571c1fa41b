// Fits Natural Earth's provinces to GeoNames' regions, by the towns that each holds.
import { polygonContains } from 'd3';
import type { Position } from 'geojson';
import type KDBush from 'kdbush';
import { narrowingAt, squaredKm } from '../../shared/places/cells.ts';
import { commonest } from '../../shared/places/shore.ts';
import { boxOf, type Piece, type Province } from './atlas.ts';
import { groupBy } from './group-by.ts';
import { indexPoints } from './point-index.ts';
import type { Settlement } from './sources.ts';
import { createNoder, type Site, splitByNearest } from './split.ts';
import { createRegionFinder, hasCounties, statedZone, type ZoneList } from './zone-list.ts';

/** A province, and the zones that share it: first the one with the most towns there. */
export interface Land {
  readonly province: Province;
  readonly zones: readonly number[];
  /** The towns of those zones that lie in it. */
  readonly towns: readonly Resident[];
  /** Those of `zones` that have most of their towns here. */
  readonly seated: readonly number[];
}

/** A town, or a province's label. */
interface Resident extends Site {
  readonly settlement?: Settlement;
}

interface Town extends Resident {
  readonly countryCode: string;
}

function townsIn({ parts }: Province, towns: readonly Town[], index: KDBush): Town[] {
  const holds = (ring: Position[], { lon, lat }: Town): boolean =>
    polygonContains(ring as [number, number][], [lon, lat]);
  return parts.flatMap(([outer, ...holes]) => {
    const [south, west, north, east] = boxOf(outer);
    return index
      .range(west, south, east, north)
      .map((at) => towns[at])
      .filter((town) => holds(outer, town) && !holes.some((hole) => holds(hole, town)));
  });
}

/** Natural Earth's lines are often off by this much, so a town nearer to one says nothing of a moved border. */
const LINE_ERROR_KM = 5;
/** A town or two deep in another region are as likely to be errors of GeoNames'. */
const FEWEST_DEEP_TOWNS = 3;

function isDeepIn(outline: readonly Position[], { lat, lon }: Site): boolean {
  const narrowing = narrowingAt(lat);
  return outline.every(([x, y]) => squaredKm(y - lat, x - lon, narrowing) > LINE_ERROR_KM ** 2);
}

/** For each region, the province with the most of its towns. */
function findHeartlands(residents: readonly (readonly Site[])[]): Map<number, number> {
  const provinces = groupBy([...residents.keys()], (province) => residents[province].map(({ zone }) => zone));
  return new Map([...provinces].map(([zone, each]) => [zone, commonest(each) ?? -1]));
}

/** Within this, a province that has no town goes to the region of the nearest. */
const NEAR_DEGREES = 1;

/**
 * A province belongs to the country of most of its towns: Natural Earth draws Réunion as France. It belongs to the
 * region of most of them too, but shares its land with any region that has most of its own towns there, or several
 * towns deep inside: such a region was made, or its border moved, after the map was drawn. A province's
 * label counts as one town of the region of that name.
 */
export function assignProvinces(
  list: ZoneList,
  drawn: readonly Province[],
  settlements: readonly Settlement[],
): Land[] {
  const provinces = drawn.filter(({ countryCode }) => !hasCounties(countryCode));
  const towns = settlements
    .filter(({ countryCode }) => !hasCounties(countryCode))
    .map(
      (town): Town => ({
        lat: town.lat,
        lon: town.lon,
        countryCode: town.countryCode,
        zone: statedZone(list, town),
        settlement: town,
      }),
    );
  const index = indexPoints(towns);
  const hasRegion = (town: Town, country: string): boolean =>
    town.countryCode === country && list.parents[town.zone] >= 0;

  const inside = provinces.map((province) => townsIn(province, towns, index));
  const outlines = provinces.map(({ parts }) => parts.flat(2));
  const mapped = new Set(provinces.map(({ countryCode }) => countryCode));
  const countries = provinces.map(({ countryCode }, at) => {
    const isTelling = (town: Town): boolean =>
      town.countryCode === countryCode || !mapped.has(town.countryCode) || isDeepIn(outlines[at], town);
    return commonest([...inside[at].filter(isTelling).map((town) => town.countryCode), countryCode]) ?? '';
  });
  const regionNamed = createRegionFinder(list);
  const residents = provinces.map(({ lat, lon, fields }, at): Resident[] => {
    const zone = regionNamed(countries[at], [fields.name, fields.name_en, fields.gn_name]);
    return [...(zone < 0 ? [] : [{ lat, lon, zone }]), ...inside[at].filter((town) => hasRegion(town, countries[at]))];
  });
  const heartlands = findHeartlands(residents);

  const zoneNear = ({ lat, lon }: Province, country: string): number => {
    const away = (town: Town): number => squaredKm(town.lat - lat, town.lon - lon, narrowingAt(lat));
    const near = index.within(lon, lat, NEAR_DEGREES).map((at) => towns[at]);
    const [nearest] = near.filter((town) => hasRegion(town, country)).sort((a, b) => away(a) - away(b));
    return nearest?.zone ?? list.byCode.get(country) ?? -1;
  };
  return provinces.map((province, at) => {
    const stated = residents[at].map(({ zone }) => zone);
    const main = commonest(stated) ?? zoneNear(province, countries[at]);
    const deepTowns = (zone: number): number =>
      residents[at].filter((town) => town.zone === zone && isDeepIn(outlines[at], town)).length;
    const sharers = [...new Set(stated)].filter(
      (zone) => zone !== main && (heartlands.get(zone) === at || deepTowns(zone) >= FEWEST_DEEP_TOWNS),
    );
    const zones = [main, ...sharers];
    const seated = zones.filter((zone) => heartlands.get(zone) === at);
    return { province, zones, seated, towns: residents[at].filter(({ zone }) => zones.includes(zone)) };
  });
}

/** Divides each shared province by the nearest town. */
export function cutLands(lands: readonly Land[]): Piece[] {
  const nodes: Position[] = [];
  const pieces = lands.flatMap(({ province: { parts }, zones, towns }) => {
    if (zones.length === 1) return [{ zone: zones[0], parts }];
    const cut = splitByNearest(parts, towns);
    const [before, after] = [parts, cut.flatMap((piece) => piece.parts)].map(
      (each) => new Map(each.flat(2).map((position) => [position[0] * 1e8 + position[1], position])),
    );
    // The cuts add points, and the clipping drops those that lie on a straight line.
    for (const [key, position] of after) if (!before.delete(key)) nodes.push(position);
    nodes.push(...before.values());
    return cut;
  });
  const addNodes = createNoder(nodes);
  return pieces.map(({ zone, parts }) => ({ zone, parts: parts.map((rings) => rings.map(addNodes)) }));
}
