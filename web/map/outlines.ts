import { geoArea, geoPath } from 'd3';
import type { Position } from 'geojson';
import { RADIANS_PER_DEGREE, type View } from './view.ts';

// The world's outlines have half a million points. Each view projects only those that it can tell apart, which keeps
// zooming smooth and a saved SVG small.

export interface Outline {
  readonly line: readonly Position[];
  /** Unit vectors, and the longest chord from the first of them. */
  readonly vectors: Float32Array;
  readonly reach: number;
}

function directionOf(position: Position): number[] {
  const [lon, lat] = [position[0] * RADIANS_PER_DEGREE, position[1] * RADIANS_PER_DEGREE];
  return [Math.cos(lat) * Math.cos(lon), Math.cos(lat) * Math.sin(lon), Math.sin(lat)];
}

const chord = (a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number): number =>
  Math.sqrt((a[i] - b[j]) ** 2 + (a[i + 1] - b[j + 1]) ** 2 + (a[i + 2] - b[j + 2]) ** 2);

export function toOutline(line: readonly Position[]): Outline {
  const vectors = new Float32Array(3 * line.length);
  let reach = 0;
  line.forEach((position, at) => {
    vectors.set(directionOf(position), 3 * at);
    reach = Math.max(reach, chord(vectors, 0, vectors, 3 * at));
  });
  return { line, vectors, reach };
}

/** Those near the view, with points a pixel apart inside it, and the fewer the farther they are outside. */
function thinned(outlines: readonly Outline[], { width, height, projection, middle, pixel }: View): Position[][] {
  // No projection here shrinks a distance by more than a third.
  const [centre, radius] = [directionOf(middle), (0.75 * Math.hypot(width, height)) / projection.scale()];
  return outlines
    .filter(({ vectors, reach }) => reach > pixel && chord(vectors, 0, centre, 0) < radius + reach)
    .map(({ line, vectors }) => {
      let last = 0;
      return line.filter((_, at) => {
        const isEnd = at === 0 || at === line.length - 1;
        const step = Math.max(1.2 * pixel, (chord(vectors, last, centre, 0) - radius) / 2);
        if (!isEnd && chord(vectors, last, vectors, 3 * at + 3) < step) return false;
        last = 3 * at;
        return true;
      });
    });
}

export const pathOfLines = (lines: readonly Outline[], view: View): string =>
  geoPath(view.projection).digits(1)({ type: 'MultiLineString', coordinates: thinned(lines, view) }) ?? '';

/** A ring encloses the smaller side of the globe, whichever way it runs. An even-odd fill makes holes of those inside others. */
export function pathOfRings(rings: readonly Outline[], view: View): string {
  const coordinates = thinned(rings, view)
    .filter(({ length }) => length > 3)
    .map((ring) => [geoArea({ type: 'Polygon', coordinates: [ring] }) > 2 * Math.PI ? ring.reverse() : ring]);
  return geoPath(view.projection).digits(1)({ type: 'MultiPolygon', coordinates }) ?? '';
}
