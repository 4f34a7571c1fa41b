import type { Geometry, Position } from 'geojson';
import type { MappedTable } from '../counts/rows.ts';
import { VERSION } from '../version.ts';
import type { Choropleth } from './data.ts';
import { renderCounts } from './html.ts';
import { labelsOfTowns } from './places.ts';

const [PAGE_POSITIONS, FINEST_DEGREES] = [400_000, 0.001];
const [LANDMARK_PEOPLE, MOST_LANDMARKS] = [15_000, 1500];

type Shape = Position[][];

/** A point is a ring of one position. */
function ringsOf(geometry: Geometry | null): Shape {
  if (geometry?.type === 'Point') return [[geometry.coordinates]];
  return geometry?.type === 'MultiPolygon' ? geometry.coordinates.flat() : [];
}

/** Snapping to one grid keeps neighbours' borders together. A shape that would vanish stays as a point. */
function snapped(shape: Shape, step: number): Shape {
  const rings = shape.map((ring) =>
    ring
      .map((position) => position.map((degrees) => Math.round(Math.round(degrees / step) * step * 1000) / 1000))
      .filter(([lon, lat], at, all) => at === 0 || lon !== all[at - 1][0] || lat !== all[at - 1][1]),
  );
  const kept = rings.filter(({ length }) => length > 3);
  return kept.length > 0 ? kept : shape.slice(0, 1).map(([first]) => [first]);
}

function thinned(shapes: readonly Shape[], mostPositions: number): Shape[] {
  const most = mostPositions + shapes.length;
  for (let step = FINEST_DEGREES; ; step *= 2) {
    const thin = shapes.map((shape) => snapped(shape, step));
    if (thin.flat().reduce((sum, { length }) => sum + length, 0) <= most) return thin;
  }
}

export async function toChoropleth({ table, shapes }: MappedTable, mostPositions: number): Promise<Choropleth> {
  const geometries = await shapes();
  const numbers = new Map([...new Set(geometries)].map((geometry, at) => [geometry, at]));
  return {
    table,
    shapes: thinned([...numbers.keys()].map(ringsOf), mostPositions),
    shapeOfRow: geometries.map((geometry) => numbers.get(geometry) as number),
  };
}

/** `match` is the pattern of a topic. The page's landmarks are the gazetteer's, and say nothing of any user. */
export async function renderChoropleth(mapped: MappedTable, match?: string): Promise<string> {
  const choropleth = await toChoropleth(mapped, PAGE_POSITIONS);
  const cellOf = (lat: number, lon: number): number => Math.floor(lat / 2) * 360 + Math.floor(lon / 2);
  const cells = new Set(choropleth.shapes.flat(2).map(([lon, lat]) => cellOf(lat, lon)));
  const labels = labelsOfTowns(LANDMARK_PEOPLE).filter(([, lat, lon]) => cells.has(cellOf(lat, lon)));
  return renderCounts({ ...choropleth, match, labels: labels.slice(0, MOST_LANDMARKS), version: VERSION });
}
