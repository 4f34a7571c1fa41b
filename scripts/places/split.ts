import { Delaunay } from 'd3';
import type { Position } from 'geojson';
import clipping, { type MultiPolygon } from 'polygon-clipping';
import { narrowingAt } from '../../shared/places/cells.ts';
import { boxOf, dissolve, type Parts, type Piece, toAtlas } from './atlas.ts';
import { indexPoints } from './point-index.ts';

export interface Site {
  readonly lat: number;
  readonly lon: number;
  readonly zone: number;
}

/** Natural Earth's positions have five decimals. A point of a cut, rounded alike, is the same from both its sides. */
const GRID = 1e5;
const snap = ([lon, lat]: Position): [number, number] => [Math.round(lon * GRID) / GRID, Math.round(lat * GRID) / GRID];

/** Gives each point of the land to the zone of the nearest site. */
export function splitByNearest(parts: Parts, sites: readonly Site[]): Piece[] {
  const narrowing = narrowingAt(sites[0].lat);
  const [south, west, north, east] = boxOf(parts.flat(2));
  const voronoi = Delaunay.from(
    sites,
    ({ lon }) => lon * narrowing,
    ({ lat }) => lat,
  ).voronoi([(west - 1) * narrowing, south - 1, (east + 1) * narrowing, north + 1]);
  const cells = Array.from(voronoi.cellPolygons(), (cell) => ({
    zone: sites[cell.index].zone,
    parts: [[cell.map(([x, y]) => snap([x / narrowing, y]))]],
  }));
  return dissolve(toAtlas(cells)).map(({ zone, parts: claim }) => {
    const common = clipping.intersection(parts as MultiPolygon, claim as MultiPolygon);
    return { zone, parts: common.map((rings) => rings.map((ring) => ring.map(snap))) };
  });
}

/** The nodes that lie on an edge, in their order along it. */
function between([x0, y0]: Position, [x1, y1]: Position, nodes: readonly Position[]): Position[] {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = ([x, y]: Position): number => ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy);
  const off = ([x, y]: Position): number => Math.abs((x - x0) * dy - (y - y0) * dx) / Math.hypot(dx, dy);
  return nodes
    .filter((node) => off(node) < 1 / GRID && along(node) > 0 && along(node) < 1)
    .sort((a, b) => along(a) - along(b));
}

/**
 * Makes a function that adds to a ring those of the nodes that lie on its edges. Where a cut ends on a neighbour's
 * border, the neighbour needs that point too, or the two would no longer share an edge.
 */
export function createNoder(nodes: readonly Position[]): (ring: Position[]) => Position[] {
  const index = indexPoints(nodes.map(([lon, lat]) => ({ lon, lat })));
  return (ring) => {
    const noded = [ring[0]];
    for (let at = 1; at < ring.length; at++) {
      const [south, west, north, east] = boxOf([ring[at - 1], ring[at]]);
      const near = index.range(west, south, east, north).map((node) => nodes[node]);
      if (near.length > 0) noded.push(...between(ring[at - 1], ring[at], near));
      noded.push(ring[at]);
    }
    return noded;
  };
}
