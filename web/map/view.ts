import {
  type GeoProjection,
  geoAzimuthalEqualArea,
  geoBounds,
  geoDistance,
  geoEqualEarth,
  geoMercator,
  geoPath,
} from 'd3';
import type { PlaceLabel } from '../../shared/report/data.ts';
import type { KeyEntry } from '../key.ts';

export const EARTH_RADIUS_KM = 6371;
export const RADIANS_PER_DEGREE = Math.PI / 180;

export type LonLat = [lon: number, lat: number];

/** What is on the screen. */
export interface View {
  readonly width: number;
  readonly height: number;
  readonly projection: GeoProjection;
  /** The view's middle, and the angle that a pixel spans there, in radians. */
  readonly middle: LonLat;
  readonly pixel: number;
  /** Whether it has left its frame. */
  readonly isMoved: boolean;
}

export interface Drawing {
  /** Any shape in it with a `data-label` shows that text when it is pointed at, tapped or reached by keyboard. */
  readonly shapes: SVGElement;
  /** What their paint refers to. A picture needs it only once. */
  readonly defs?: SVGElement;
  /** What the shapes stand for. It is set under the map. */
  readonly key?: readonly KeyEntry[];
  /** The places that the shapes are about, the most important first. They are named before any other. */
  readonly names?: readonly PlaceLabel[];
}

/** Draws something on the map, anew for each view. */
export type Layer = (view: View) => Drawing;

export const toScreen = ({ projection }: View, lat: number, lon: number): [x: number, y: number] =>
  projection([lon, lat]) as [number, number];

export const isInView = ({ width, height }: View, [x, y]: readonly number[], marginPx = 0): boolean =>
  x >= -marginPx && x <= width + marginPx && y >= -marginPx && y <= height + marginPx;

/** A map of the world is cut at the Bering Strait, opposite this meridian. */
const WORLD_MIDDLE = 11;
/** In radians from its middle, as far as an azimuthal map keeps shapes familiar. */
const WIDEST_AZIMUTHAL = 0.9;
/** In radians. A fitted view is at least some 50 km wide, so that a single spot has surroundings. */
const LEAST_SPAN = 0.009;
const ROOM_FOR_MARKS = 1.12;

/** The middle of some points, and how many degrees of longitude they span, across the date line if that is fewer. */
export function middleOf(points: readonly LonLat[]): { middle: LonLat; span: number } {
  const [[west, south], [east, north]] = geoBounds({ type: 'MultiPoint', coordinates: [...points] });
  const span = (east - west + 360) % 360;
  return { middle: [west + span / 2, (south + north) / 2], span };
}

/** A projection for some points, and the box that holds them in its plane, where the Earth's radius is 1. */
export class Frame {
  readonly projection: GeoProjection;
  readonly centre: [x: number, y: number];
  readonly width: number;
  readonly height: number;
  readonly world: [[number, number], [number, number]];

  /** Shaded areas need their true sizes. Marks need none, and Mercator keeps shapes true at any zoom. */
  constructor(points: readonly LonLat[], isEqualArea = false, leastSpan = LEAST_SPAN) {
    const { middle, span } = middleOf(points);
    const isSmall = isEqualArea && points.every((point) => geoDistance(point, middle) < WIDEST_AZIMUTHAL);
    const make = isSmall ? geoAzimuthalEqualArea : isEqualArea ? geoEqualEarth : geoMercator;
    this.projection = make()
      .rotate(isSmall ? [-middle[0], -middle[1]] : [span > 180 ? -WORLD_MIDDLE : -middle[0], 0])
      .scale(1)
      .translate([0, 0]);
    const path = geoPath(this.projection);
    const [[left, top], [right, bottom]] = path.bounds({ type: 'MultiPoint', coordinates: [...points] });
    this.centre = [(left + right) / 2, (top + bottom) / 2];
    const room = isEqualArea ? 1 : ROOM_FOR_MARKS;
    this.width = Math.max(room * (right - left), leastSpan);
    this.height = Math.max(room * (bottom - top), leastSpan / 2);
    this.world = path.bounds({ type: 'Sphere' });
  }

  /** A point of the plane is drawn at `point * k + (x, y)`. */
  view(width: number, height: number, { k, x, y }: Readonly<Record<'k' | 'x' | 'y', number>>, isMoved = false): View {
    const projection = this.projection.scale(k).translate([x, y]);
    const [middle, beside] = [0, 1].map((east) => projection.invert?.([width / 2 + east, height / 2]) as LonLat);
    return { width, height, projection, middle, isMoved, pixel: geoDistance(middle, beside) || 1 / k };
  }
}
