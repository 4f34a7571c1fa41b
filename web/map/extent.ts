import { geoDistance, max, sum } from 'd3';
import { type LonLat, middleOf } from './view.ts';

export type WeightedPoint = readonly [lat: number, lon: number, weight: number, ...unknown[]];

export const INHABITED_WORLD = [-160, -90, 0, 90, 180].flatMap((lon) => [-50, 68].map((lat): LonLat => [lon, lat]));

export const positionsOf = (points: readonly WeightedPoint[]): LonLat[] => points.map(([lat, lon]) => [lon, lat]);

const weightOf = (points: readonly WeightedPoint[]): number => sum(points, ([, , weight]) => weight);

/** Of points in order along an axis, the shortest stretch that holds `needed` of their weight. */
function shortestStretch(line: readonly (readonly [number, WeightedPoint])[], needed: number): Set<WeightedPoint> {
  let [from, to] = [0, line.length - 1];
  for (let first = 0, last = 0, held = 0; last < line.length; last++) {
    held += line[last][1][2];
    while (held - line[first][1][2] >= needed) held -= line[first++][1][2];
    if (held >= needed && line[last][0] - line[first][0] < line[to][0] - line[from][0]) [from, to] = [first, last];
  }
  return new Set(line.slice(from, to + 1).map(([, point]) => point));
}

/** Less the farthest share of the weight along each axis, so that a few strays do not shrink the rest. */
export function withoutStrays(points: readonly WeightedPoint[], share: number): WeightedPoint[] {
  if (points.length === 0) return [];
  // Longitudes go round twice, so that a stretch may cross the date line.
  const [down, across] = [
    points.map((point) => [point[0], point] as const),
    points.flatMap((point) => [0, 360].map((turn) => [point[1] + turn, point] as const)),
  ].map((line) =>
    shortestStretch(
      line.sort((a, b) => a[0] - b[0]),
      weightOf(points) * (1 - share),
    ),
  );
  return points.filter((point) => down.has(point) && across.has(point));
}

/** The middle of some points, and the angle from there to the farthest, in radians. */
export function discAround(points: readonly WeightedPoint[]): { middle: LonLat; radius: number } {
  const { middle } = middleOf(positionsOf(points));
  return { middle, radius: max(positionsOf(points), (point) => geoDistance(point, middle)) ?? 0 };
}

/**
 * A part of the points, under a third of their size, that holds over half of `total`; such as one island of a country.
 * `total` also counts the weight that has no point.
 */
export function crowdedPart(
  points: readonly WeightedPoint[],
  total: number,
): [WeightedPoint[], share: number] | undefined {
  for (const strays of [0.1, 0.2, 0.3, 0.4, 0.5]) {
    const { middle, radius } = discAround(withoutStrays(points, strays));
    const around = points.filter(([lat, lon]) => geoDistance([lon, lat], middle) <= 1.6 * radius);
    const part = withoutStrays(around, 0.01);
    const share = weightOf(part) / total;
    if (around.length > 10 && discAround(part).radius < discAround(points).radius / 3 && share > 0.5)
      return [part, share];
  }
  return undefined;
}
