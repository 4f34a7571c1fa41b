import { toStringTable } from '../../shared/bytes/string-table.ts';
import type { PolygonIndex } from '../../shared/places/polygons.ts';
import type { Towns } from '../../shared/places/towns.ts';
import type { Zones } from '../../shared/places/zones.ts';
import { type Box, boxOf } from './atlas.ts';
import { groupBy } from './group-by.ts';
import { findIsoCodes } from './iso-codes.ts';
import type { Land } from './lands.ts';
import { countPeople } from './population.ts';
import { lineage, type ZoneList } from './zone-list.ts';

/** The box around some boxes. It leaves out the widest gap between their longitudes, wherever on the globe that is. */
function boxAround(boxes: readonly Box[]): Box {
  const [south, first, north, last] = boxOf(
    boxes.flatMap(([south, west, north, east]) => [
      [west, south],
      [east, north],
    ]),
  );
  let [west, east, gap, reached] = [first, last, first + 360 - last, first];
  for (const box of boxes.toSorted((a, b) => a[1] - b[1])) {
    if (box[1] - reached > gap) [west, east, gap] = [box[1], reached, box[1] - reached];
    reached = Math.max(reached, box[3]);
  }
  return [south, west, north, east];
}

/** Each zone's box holds all its land and all its towns. */
function findBoxes(list: ZoneList, { lat, lon, polygons, owners }: PolygonIndex, towns: Towns): Float32Array {
  const outlines = Array.from(owners, (): number[][] => []);
  polygons.forEach((polygon, vertex) => {
    // The index lets Antarctica's ring run on past the date line.
    outlines[polygon].push([Math.max(-180, Math.min(180, lon[vertex])), lat[vertex]]);
  });
  const parts = [
    ...outlines.map((positions, polygon) => ({ zone: owners[polygon], box: boxOf(positions) })),
    ...Array.from(towns.zones, (zone, town) => ({ zone, box: boxOf([[towns.lon[town], towns.lat[town]]]) })),
  ];
  const partsOf = groupBy(parts, ({ zone }) => lineage(list, zone));
  return Float32Array.from(list.zones.flatMap((_, zone) => boxAround(partsOf.get(zone)?.map(({ box }) => box) ?? [])));
}

export function buildZones(list: ZoneList, lands: readonly Land[], borders: PolygonIndex, towns: Towns): Zones {
  const { zones, counties, parents } = list;
  const realms = zones.map((zone) => (zone.countryCode === 'US' ? `US.${zone.regionCode}` : zone.countryCode));
  const distinct = [...new Set(realms)];
  const isoCodes = findIsoCodes(list, lands);
  return {
    ...toStringTable(zones.map((zone) => JSON.stringify(zone))),
    ...countPeople(list, lands, isoCodes, towns),
    counties,
    realms: Uint16Array.from(realms, (realm) => distinct.indexOf(realm)),
    parents,
    boxes: findBoxes(list, borders, towns),
    isoCodes,
  };
}
