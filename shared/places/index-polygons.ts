import { IntList } from '../bytes/growing.ts';
import { lowerBound } from '../bytes/search.ts';
import { UserError } from '../errors.ts';
import type { PolygonIndex } from './polygons.ts';
import { flattenRing, type Ring } from './rings.ts';

export interface Polygon {
  readonly owner: number;
  /** The outline, then its holes, wound either way. */
  readonly rings: readonly Ring[];
}

const MAX_OVERLAP = 64;
const MAX_BANDS = 65_536;
/** More than the rounding of a longitude to 32 bits. */
const MARGIN_DEGREES = 1e-4;

type Vertices = Pick<PolygonIndex, 'lat' | 'lon' | 'firstVertex' | 'polygons'> & { readonly edges: Int32Array };
type Bands = Pick<PolygonIndex, 'south' | 'bandsPerDegree'> & { readonly edges: readonly number[][] };

function listVertices(shapes: readonly Polygon[]): Vertices {
  const [lat, lon]: number[][] = [[], []];
  const [polygons, edges] = [new IntList(), new IntList()];
  const firstVertex = [0];
  shapes.forEach(({ rings }, polygon) => {
    for (const ring of rings.flatMap(flattenRing)) {
      ring.forEach(([x, y], at) => {
        if (at > 0 && x === ring[at - 1][0] && y === ring[at - 1][1]) return;
        if (at > 0) edges.push(lat.length - 1);
        lat.push(y);
        lon.push(x);
        polygons.push(polygon);
      });
      firstVertex.push(lat.length);
    }
  });
  return {
    lat: new Float32Array(lat),
    lon: new Float32Array(lon),
    firstVertex: new Int32Array(firstVertex),
    polygons: polygons.view(),
    edges: edges.view(),
  };
}

/** A band is twice as tall as the mean edge, so the edges are listed one and a half times each, whatever they are. */
function sortIntoBands({ lat, edges }: Vertices): Bands {
  const south = lat.reduce((least, value) => Math.min(least, value), 90);
  const span = lat.reduce((most, value) => Math.max(most, value), south) - south;
  const height = edges.reduce((sum, edge) => sum + Math.abs(lat[edge] - lat[edge + 1]), 0);
  const bandsPerDegree = height === 0 ? 1 : Math.min(edges.length / (2 * height), MAX_BANDS / span);
  const bandOf = (value: number): number => Math.floor((value - south) * bandsPerDegree);
  const bands = Array.from({ length: bandOf(south + span) + 1 }, (): number[] => []);
  for (const edge of edges) {
    const [from, to] = [bandOf(lat[edge]), bandOf(lat[edge + 1])];
    for (let band = Math.min(from, to); band <= Math.max(from, to); band++) bands[band].push(edge);
  }
  return { south, bandsPerDegree, edges: bands };
}

interface EdgeRun {
  readonly west: number;
  readonly east: number;
  /** Ascending. */
  readonly edges: number[];
}

/** Where an edge meets a latitude, or its nearer end if it falls short; a level edge gives the end that is asked for. */
function lonAt({ lat, lon }: Vertices, edge: number, atLat: number, endIfLevel: 0 | 1): number {
  const rise = lat[edge + 1] - lat[edge];
  const along = rise === 0 ? endIfLevel : Math.min(1, Math.max(0, (atLat - lat[edge]) / rise));
  return lon[edge] + along * (lon[edge + 1] - lon[edge]);
}

function findRuns(vertices: Vertices, edges: readonly number[], south: number, north: number): EdgeRun[] {
  const [wests, easts] = [new Float64Array(edges.length), new Float64Array(edges.length)];
  edges.forEach((edge, at) => {
    const from = lonAt(vertices, edge, south, 0);
    const to = lonAt(vertices, edge, north, 1);
    wests[at] = Math.min(from, to) - MARGIN_DEGREES;
    easts[at] = Math.max(from, to) + MARGIN_DEGREES;
  });
  // With starts and ends sorted apart, a gap is wherever as many edges have ended as have started.
  const [starts, ends] = [wests.toSorted(), easts.sort()];
  const runs: EdgeRun[] = [];
  for (let at = 0, first = 0; at < edges.length; at++) {
    if (at + 1 < edges.length && starts[at + 1] <= ends[at]) continue;
    runs.push({ west: starts[first], east: ends[at], edges: [] });
    first = at + 1;
  }
  const runEasts = Float64Array.from(runs, ({ east }) => east);
  edges.forEach((edge, at) => {
    runs[lowerBound(runEasts, wests[at])].edges.push(edge);
  });
  return runs;
}

/** Where polygons overlap, the earlier one wins. `name` is for the message when too many do. */
export function indexPolygons(name: string, shapes: readonly Polygon[]): PolygonIndex {
  const vertices = listVertices(shapes);
  const { lat, lon, firstVertex, polygons } = vertices;
  const { south, bandsPerDegree, edges: bands } = sortIntoBands(vertices);
  const [firstRun, firstEdge, firstHolder, runWest, runEast]: number[][] = [[0], [0], [0], [], []];
  const [edges, holders] = [new IntList(), new IntList()];
  bands.forEach((bandEdges, band) => {
    const [low, middle, high] = [0, 0.5, 1].map((share) => south + (band + share) / bandsPerDegree);
    const inside = new Set<number>();
    for (const run of findRuns(vertices, bandEdges, low, high)) {
      if (inside.size > MAX_OVERLAP) {
        throw new UserError(`${name}: ${inside.size} polygons overlap at one spot, expected at most ${MAX_OVERLAP}.`);
      }
      for (const polygon of [...inside].sort((a, b) => a - b)) holders.push(polygon);
      for (const edge of run.edges) {
        edges.push(edge);
        if (lat[edge] > middle !== lat[edge + 1] > middle && !inside.delete(polygons[edge])) inside.add(polygons[edge]);
      }
      runWest.push(run.west);
      runEast.push(run.east);
      firstEdge.push(edges.length);
      firstHolder.push(holders.length);
    }
    firstRun.push(runWest.length);
  });
  return {
    south,
    bandsPerDegree,
    lat,
    lon,
    firstVertex,
    polygons,
    owners: Int32Array.from(shapes, ({ owner }) => owner),
    firstRun: new Int32Array(firstRun),
    runWest: new Float32Array(runWest),
    runEast: new Float32Array(runEast),
    firstEdge: new Int32Array(firstEdge),
    edges: edges.view(),
    firstHolder: new Int32Array(firstHolder),
    holders: holders.view(),
  };
}
