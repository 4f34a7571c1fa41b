import type { Position } from 'geojson';
import type { Extent } from './extent.ts';
import { type View, worldX, worldY } from './view.ts';

// The world's outlines have half a million points. Each view draws only those that it can tell apart, which keeps
// zooming smooth and a saved SVG small.

const LEAST_STEP_PX = 0.9;

export interface Outline extends Extent {
  /** World coordinates, x and y by turns. */
  readonly points: Float32Array;
}

/** An outline that crosses the date line carries on past the world's edge. */
export function toOutline(line: readonly Position[]): Outline {
  const points = new Float32Array(line.length * 2);
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  let x = worldX(line[0][0]);
  line.forEach(([lon, lat], at) => {
    x = worldX(lon) + Math.round(x - worldX(lon));
    points[2 * at] = x;
    points[2 * at + 1] = worldY(lat);
    left = Math.min(left, x);
    right = Math.max(right, x);
    top = Math.min(top, points[2 * at + 1]);
    bottom = Math.max(bottom, points[2 * at + 1]);
  });
  return { points, left, right, top, bottom };
}

function trace(points: Float32Array, { width, height, scale, originY }: View, originX: number): string {
  // A point is needless when it and its neighbours all lie beyond the same edge of the view.
  const edgesBeyond = (x: number, y: number): number =>
    +(x < -2) | (+(x > width + 2) << 1) | (+(y < -2) << 2) | (+(y > height + 2) << 3);
  let path = '';
  let [lastX, lastY, lastEdges] = [0, 0, 0];
  for (let at = 0; at < points.length; at += 2) {
    const x = points[at] * scale + originX;
    const y = points[at + 1] * scale + originY;
    if (at > 0 && at < points.length - 2) {
      if (Math.abs(x - lastX) + Math.abs(y - lastY) < LEAST_STEP_PX) continue;
      const nextEdges = edgesBeyond(points[at + 2] * scale + originX, points[at + 3] * scale + originY);
      if (lastEdges & edgesBeyond(x, y) & nextEdges) continue;
    }
    path += `${at === 0 ? 'M' : 'L'}${Math.round(x * 10) / 10},${Math.round(y * 10) / 10}`;
    [lastX, lastY, lastEdges] = [x, y, edgesBeyond(x, y)];
  }
  return path;
}

/** The `d` of a path through those of the rings or lines that are in view. */
export function pathOf(outlines: readonly Outline[], view: View): string {
  const { width, height, scale, originX, originY } = view;
  let path = '';
  for (const { points, left, right, top, bottom } of outlines) {
    const isSpeck = (right - left + bottom - top) * scale < 2;
    if (isSpeck || bottom * scale + originY < 0 || top * scale + originY > height) continue;
    for (let copy = Math.ceil(-originX / scale - right); (left + copy) * scale + originX < width; copy++) {
      path += trace(points, view, originX + copy * scale);
    }
  }
  return path;
}
