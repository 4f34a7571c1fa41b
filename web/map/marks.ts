import { geoCircle, geoPath } from 'd3';
import type { Polygon } from 'geojson';
import { svg } from '../dom.ts';
import type { KeyEntry } from '../key.ts';
import { PALE_RED, RED } from '../theme.ts';
import { INHABITED_WORLD } from './extent.ts';
import { EARTH_RADIUS_KM, type Layer, type LonLat, RADIANS_PER_DEGREE, toScreen } from './view.ts';

const KM_A_DEGREE = EARTH_RADIUS_KM * RADIANS_PER_DEGREE;

interface Point {
  readonly lat: number;
  readonly lon: number;
}

/** All the ground within that distance, which a Mercator map does not show as a circle. */
const discOf = ({ lat, lon }: Point, radiusKm: number): Polygon =>
  geoCircle()
    .center([lon, lat])
    .radius(Math.min(radiusKm / KM_A_DEGREE, 179.9))
    .precision(2)();

/** Points that a map must hold to show all within that distance. A disc that nears a pole spans every longitude. */
export function rimOf(centre: Point, radiusKm: number): LonLat[] {
  if (Math.abs(centre.lat) + radiusKm / KM_A_DEGREE >= 85) return [[centre.lon, centre.lat], ...INHABITED_WORLD];
  return discOf(centre, radiusKm).coordinates[0] as LonLat[];
}

export function radiusLayer(centre: Point, radiusKm: number, name: string): Layer {
  const disc = discOf(centre, radiusKm);
  return ({ projection }) => {
    const path = geoPath(projection).digits(1);
    const rim = path({ type: 'MultiLineString', coordinates: disc.coordinates });
    return {
      shapes: svg(
        'g',
        {},
        svg('path', { class: 'radius', d: path(disc) ?? '', fill: RED, 'fill-opacity': 0.12 }),
        svg('path', { d: rim ?? '', fill: 'none', stroke: RED }),
      ),
      key: [{ name, colour: PALE_RED, mark: 'box' }],
    };
  };
}

export interface Pin extends Point {
  /** What it says when pointed at. */
  readonly label: string;
  /** What is written beside it. */
  readonly name?: string | null;
  readonly radiusPx?: number;
}

/** Pins of one kind, drawn as their entry in the key is. */
export function pinLayer(pins: readonly Pin[], kind: KeyEntry): Layer {
  const { colour, mark, dashes = 'none' } = kind;
  const paint =
    mark === 'ring'
      ? { fill: 'white', 'fill-opacity': 0.15, stroke: colour }
      : { fill: colour, 'fill-opacity': 1, stroke: 'white' };
  return (view) => {
    const shapes = pins.map(({ lat, lon, label, radiusPx = 4.5 }) => {
      const [cx, cy] = toScreen(view, lat, lon);
      return svg('circle', { class: 'pin', cx, cy, r: radiusPx, 'data-label': label });
    });
    return {
      shapes: svg('g', { 'stroke-width': 1.5, 'stroke-dasharray': dashes, ...paint }, ...shapes),
      key: pins.length > 0 ? [kind] : [],
      names: pins.flatMap(({ name, lat, lon }) => (name ? [[name, lat, lon] as const] : [])),
    };
  };
}
