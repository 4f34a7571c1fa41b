import { worldX, worldY } from './view.ts';

/** A part of the world to show, in world coordinates. `right` passes 1 where it crosses the date line. */
export interface Extent {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

export const INHABITED_WORLD: Extent = { left: worldX(-160), right: worldX(180), top: worldY(68), bottom: worldY(-50) };

export type WeightedPoint = readonly [lat: number, lon: number, weight: number, ...unknown[]];

type Weighted = [value: number, weight: number];

/** The shortest stretch of these ascending values that holds `needed` of their weight. */
function shortestSpan(line: readonly Weighted[], needed: number): [from: number, to: number] {
  let best: [number, number] = [line[0][0], line[line.length - 1][0]];
  for (let first = 0, last = 0, held = 0; last < line.length; last++) {
    held += line[last][1];
    while (held - line[first][1] >= needed) held -= line[first++][1];
    if (held >= needed && line[last][0] - line[first][0] < best[1] - best[0]) best = [line[first][0], line[last][0]];
  }
  return best;
}

/** Where the points are, less the share `leftOut` of their weight, so that a few strays do not shrink the rest. */
export function extentOf(points: readonly WeightedPoint[], leftOut = 0): Extent {
  if (points.length === 0) return INHABITED_WORLD;
  const needed = points.reduce((sum, [, , weight]) => sum + weight, 0) * (1 - leftOut);
  const along = (axis: (point: WeightedPoint) => number): Weighted[] =>
    points.map((point): Weighted => [axis(point), point[2]]).sort((a, b) => a[0] - b[0]);
  const [across, down] = [along(([, lon]) => worldX(lon)), along(([lat]) => worldY(lat))];
  const wrapping = shortestSpan([...across, ...across.map(([x, weight]): Weighted => [x + 1, weight])], needed);
  // Data from all over the world gets the familiar map, even where one centred on the Pacific would be narrower.
  const [left, right] = wrapping[1] - wrapping[0] < 0.5 ? wrapping : shortestSpan(across, needed);
  const [top, bottom] = shortestSpan(down, needed);
  return { left, right, top, bottom };
}

export const sizeOf = ({ left, right, top, bottom }: Extent): number => Math.max(right - left, bottom - top);

export function pointsAround(points: readonly WeightedPoint[], extent: Extent): WeightedPoint[] {
  const [middleX, middleY] = [(extent.left + extent.right) / 2, (extent.top + extent.bottom) / 2];
  const reach = sizeOf(extent) * 0.8;
  return points.filter(([lat, lon]) => {
    const east = worldX(lon) - middleX;
    return Math.abs(east - Math.round(east)) <= reach && Math.abs(worldY(lat) - middleY) <= reach;
  });
}

function weightIn(points: readonly WeightedPoint[], { left, right, top, bottom }: Extent): number {
  const isInside = (x: number, y: number): boolean => (x < left ? x + 1 : x) <= right && y >= top && y <= bottom;
  return points.reduce((sum, [lat, lon, weight]) => sum + (isInside(worldX(lon), worldY(lat)) ? weight : 0), 0);
}

/**
 * A part of `whole`, under a third of its size, that holds over half of `total`; such as one island of a country.
 * `total` also counts the weight that has no point.
 */
export function crowdedPart(
  points: readonly WeightedPoint[],
  whole: Extent,
  total: number,
): (Extent & { readonly share: number }) | undefined {
  for (const leftOut of [0.1, 0.2, 0.3, 0.4, 0.5]) {
    const around = pointsAround(points, extentOf(points, leftOut));
    const part = extentOf(around, 0.01);
    const share = weightIn(points, part) / total;
    if (around.length > 10 && sizeOf(part) < sizeOf(whole) / 3 && share > 0.5) return { ...part, share };
  }
  return undefined;
}
