// One atlas of all zones, simplified finely for naming points and coarsely for maps. A border is one arc, so both of
// its sides are simplified alike.
import type { Position } from 'geojson';
import { mergeArcs } from 'topojson-client';
import { planarTriangleArea, presimplify } from 'topojson-simplify';
import { toStringTable } from '../../shared/bytes/string-table.ts';
import { KM_PER_DEGREE, narrowingAt } from '../../shared/places/cells.ts';
import type { Outlines } from '../../shared/places/outlines.ts';
import { signedArea } from '../../shared/places/rings.ts';
import { type Atlas, type CensusArea, dissolve, type Piece, toAtlas } from './atlas.ts';
import { isletsOf } from './borders.ts';
import { groupBy } from './group-by.ts';
import { cutLands, type Land } from './lands.ts';
import type { Settlement } from './sources.ts';
import { lineage, type ZoneList } from './zone-list.ts';

/** Each position's third number is the area, in km², that leaving it out would move (Visvalingam's method). */
export interface WeighedAtlas extends Atlas {
  /** The zone on each side of each arc; a coast has one. */
  readonly sides: ReadonlyMap<number, readonly { readonly id: number }[]>;
  readonly zoneKm2: Float64Array;
}

const toKm2 = (squareDegrees: number, lat: number): number => squareDegrees * KM_PER_DEGREE ** 2 * narrowingAt(lat);

export function drawAtlas(
  list: ZoneList,
  counties: readonly CensusArea[],
  lands: readonly Land[],
  settlements: readonly Settlement[],
): WeighedAtlas {
  const drawn = [...counties.map(({ parts }, zone) => ({ zone, parts })), ...cutLands(lands)];
  const pieces = [...drawn, ...isletsOf(list, drawn, settlements)].filter(({ zone }) => zone >= 0);
  const zoneKm2 = new Float64Array(list.zones.length);
  for (const { zone, parts } of pieces) {
    for (const [ring] of parts) zoneKm2[zone] += toKm2(Math.abs(signedArea(ring)), ring[0][1]);
  }
  const atlas = presimplify(toAtlas(pieces), (corners) => toKm2(planarTriangleArea(corners), corners[1][1])) as Atlas;
  const sides = groupBy(atlas.objects.lands.geometries, ({ arcs }) =>
    arcs.flat(2).map((arc) => (arc < 0 ? ~arc : arc)),
  );
  return { ...atlas, sides, zoneKm2 };
}

/** Drops detail below `leastKm2`, which is given the zones beside an arc. Each island keeps at least a triangle. */
function simplifyArcs({ arcs, sides }: WeighedAtlas, leastKm2: (zones: readonly number[]) => number): Position[][] {
  return arcs.map((arc, at) => {
    const least = leastKm2(sides.get(at)?.map(({ id }) => id) ?? []);
    const kept = arc.filter((position) => position[2] >= least);
    if (kept.length >= 4) return kept;
    const fourth = arc.map((position) => position[2]).sort((a, b) => b - a)[3] ?? 0;
    return arc.filter((position) => position[2] >= fourth);
  });
}

/** Well within Natural Earth's own error. A coast needs less care, since a point just off it belongs to the land. */
const FINE_KM2 = { border: 0.3, coast: 3 };
/** The smallest detail worth keeping, as a share of the smaller zone beside it. */
const DETAIL_SHARE = { fine: 5e-4, map: 1e-4 };

const smallestKm2 = ({ zoneKm2 }: WeighedAtlas, zones: readonly number[]): number =>
  Math.min(...zones.map((zone) => zoneKm2[zone]));

/** The land of each zone. The Census Bureau's lines are kept as they are. */
export function finePieces({ counties }: ZoneList, atlas: WeighedAtlas): Piece[] {
  const arcs = simplifyArcs(atlas, (zones) => {
    if (zones[0] < counties) return 0;
    return Math.min(FINE_KM2[zones.length > 1 ? 'border' : 'coast'], DETAIL_SHARE.fine * smallestKm2(atlas, zones));
  });
  return dissolve({ ...atlas, arcs }).sort((a, b) => a.zone - b.zone);
}

export function buildOutlines(list: ZoneList, atlas: WeighedAtlas): Outlines {
  const arcs = simplifyArcs(atlas, (zones) =>
    zones.length > 1 && zones[0] === zones[1] ? Number.POSITIVE_INFINITY : DETAIL_SHARE.map * smallestKm2(atlas, zones),
  );
  const pieces = groupBy(atlas.objects.lands.geometries, ({ id }) => lineage(list, id));
  const shapes = list.zones.map((_, zone) => mergeArcs({ ...atlas, arcs }, pieces.get(zone) ?? []).arcs);
  const positions = arcs.flat();
  const firstPosition = new Int32Array(arcs.length + 1);
  arcs.forEach((arc, at) => {
    firstPosition[at + 1] = firstPosition[at] + arc.length;
  });
  return {
    ...toStringTable(shapes.map((shape) => JSON.stringify(shape))),
    firstPosition,
    lon: Float32Array.from(positions, ([lon]) => lon),
    lat: Float32Array.from(positions, ([, lat]) => lat),
  };
}
