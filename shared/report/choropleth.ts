import type { Geometry, Position } from 'geojson';
import type { MappedTable } from '../counts/table/rows.ts';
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

/** Visits the positions of a ring on a grid, without repeats. One grid for all keeps neighbours' borders together. */
function snap(ring: readonly Position[], step: number, visit: (column: number, row: number) => void): void {
  let [lastColumn, lastRow] = [Number.NaN, Number.NaN];
  for (const position of ring) {
    const column = Math.round(position[0] / step);
    const row = Math.round(position[1] / step);
    if (column !== lastColumn || row !== lastRow) visit(column, row);
    lastColumn = column;
    lastRow = row;
  }
}

function lengthAt(ring: readonly Position[], step: number): number {
  let length = 0;
  snap(ring, step, () => length++);
  return length > 3 ? length : 0;
}

/** On the finest grid that leaves few enough positions. A shape that would vanish stays as a point. */
function thinned(shapes: readonly Shape[], mostPositions: number): Shape[] {
  const rings = shapes.flat();
  let step = FINEST_DEGREES;
  while (rings.reduce((sum, ring) => sum + lengthAt(ring, step), 0) > mostPositions) step *= 2;
  const degreesOf = (steps: number): number => Math.round(steps * step * 1000) / 1000;
  return shapes.map((shape) => {
    const kept = shape.filter((ring) => lengthAt(ring, step) > 0);
    if (kept.length === 0) return shape.slice(0, 1).map(([first]) => [first]);
    return kept.map((ring) => {
      const thin: Position[] = [];
      snap(ring, step, (column, row) => thin.push([degreesOf(column), degreesOf(row)]));
      return thin;
    });
  });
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
