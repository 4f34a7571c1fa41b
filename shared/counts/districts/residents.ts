import { type LatLon, latLonOf } from '../../geo/vectors.ts';
import { areaAt, loadAreaTree, SHAPE, SPREAD_OF, seatOf, WORLD } from '../../places/area-tree.ts';
import { type Areas, areaOutline } from '../../places/areas.ts';
import { ownerAt } from '../../places/polygons.ts';
import { loadBorders } from '../../places/zones.ts';
import { sumOf } from '../../stats/sums.ts';

// Where the people of a study's own districts live. The gazetteer knows the people of each town and its countryside, and
// how far they spread. They are laid out as points on a spiral, and each point is in one district or in none.

export interface Resident extends LatLon {
  readonly district: number;
  readonly people: number;
}

/** The points in all; and the fewest and the most for one leaf of the area tree. */
const [POINTS, FEWEST_POINTS, MOST_POINTS] = [100_000, 5, 4000];
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
export const KM_A_DEGREE = 111.2;
const GRID = Array.from({ length: 7 }, (_, at) => (at + 0.5) / 7);

const wrapped = (lon: number): number => ((lon + 540) % 360) - 180;
const cellOf = (lat: number, lon: number): number => 360 * Math.floor(lat) + Math.floor(wrapped(lon));

/** The cells of a degree that are in or beside the box of some polygon. */
function cellsNear({ lat, lon, firstVertex }: Areas): Set<number> {
  const cells = new Set<number>();
  for (let ring = 0; ring + 1 < firstVertex.length; ring++) {
    const [[south, north], [west, east]] = [lat, lon].map((all) => {
      const own = all.subarray(firstVertex[ring], firstVertex[ring + 1]);
      return [Math.floor(own.reduce((a, b) => Math.min(a, b))) - 1, own.reduce((a, b) => Math.max(a, b)) + 1];
    });
    for (let y = south; y <= north; y++) for (let x = west; x <= east; x++) cells.add(cellOf(y, x));
  }
  return cells;
}

function centreOf(leaf: number): LatLon {
  const { shapes } = loadAreaTree();
  return latLonOf(shapes[leaf * SHAPE], shapes[leaf * SHAPE + 1], shapes[leaf * SHAPE + 2]);
}

/** A normal spread about the leaf's centre, without the points that fall in the sea or across its own borders. */
function layOut(districts: Areas, leaf: number, count: number): Resident[] {
  const [{ shapes, zones, people }, centre] = [loadAreaTree(), centreOf(leaf)];
  const points = Array.from({ length: count }, (_, at) => {
    const degrees = Math.sqrt(-shapes[leaf * SHAPE + SPREAD_OF] * Math.log2(1 - (at + 0.5) / count)) / KM_A_DEGREE;
    const lat = centre.lat + degrees * Math.sin(at * GOLDEN_ANGLE);
    const lon = wrapped(centre.lon + (degrees * Math.cos(at * GOLDEN_ANGLE)) / Math.cos((lat * Math.PI) / 180));
    return { lat, lon, district: ownerAt(districts, lat, lon) };
  }).filter(({ lat, lon, district }) => {
    const zone = ownerAt(loadBorders(), lat, lon);
    return zone < 0 ? district >= 0 : zone === zones[leaf];
  });
  const seat = seatOf(leaf);
  if (points.length === 0) points.push({ ...seat, district: ownerAt(districts, seat.lat, seat.lon) });
  return points.map(({ lat, lon, district }) => ({ lat, lon, district, people: people[leaf] / points.length }));
}

/** A point on a district's land, or failing that a corner. */
function pointIn(districts: Areas, district: number): LatLon | undefined {
  const rings = areaOutline(districts, district).coordinates.map(([outer]) => outer);
  const largest = rings.reduce((most, ring) => (ring.length > most.length ? ring : most), []);
  const [lons, lats] = [0, 1].map((axis) => {
    const sorted = Float64Array.from(largest, (position) => position[axis]).sort();
    return GRID.map((share) => sorted[0] + share * (sorted[sorted.length - 1] - sorted[0]));
  });
  const inside = lons
    .flatMap((lon) => lats.map((lat) => [lon, lat]))
    .filter(([lon, lat]) => ownerAt(districts, lat, wrapped(lon)) === district);
  const position = inside[inside.length >> 1] ?? largest[0];
  return position && { lat: position[1], lon: wrapped(position[0]) };
}

/** By leaf. A leaf that is far from every district has no entry. */
export function findResidents(districts: Areas): Map<number, Resident[]> {
  const [{ ends, people }, cells] = [loadAreaTree(), cellsNear(districts)];
  const leaves = [...ends.keys()].filter((node) => {
    const centre = ends[node] === node + 1 ? centreOf(node) : undefined;
    return centre !== undefined && cells.has(cellOf(centre.lat, centre.lon));
  });
  const peopleAPoint = Math.max(1, sumOf(leaves, (leaf) => people[leaf]) / POINTS);
  const countFor = (leaf: number): number =>
    Math.min(MOST_POINTS, Math.max(FEWEST_POINTS, Math.round(people[leaf] / peopleAPoint)));
  const residents = new Map(leaves.map((leaf) => [leaf, layOut(districts, leaf, countFor(leaf))]));
  const peopled = new Set([...residents.values()].flatMap((points) => points.map(({ district }) => district)));
  // A district that fell between the points still has some people.
  for (const district of districts.names.keys()) {
    const point = peopled.has(district) ? undefined : pointIn(districts, district);
    const leaf = point ? areaAt(point.lat, point.lon) : WORLD;
    if (point === undefined || leaf === WORLD) continue;
    const own = residents.get(leaf) ?? [];
    own.push({ ...point, district, people: Math.min(peopleAPoint, people[leaf] / countFor(leaf)) / 2 });
    residents.set(leaf, own);
  }
  return residents;
}
