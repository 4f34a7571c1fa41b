import type { PlaceLabel } from '../../shared/report/data.ts';
import type { KeyEntry } from '../key.ts';

// Maps are Mercator, which keeps shapes true at any zoom. "World" coordinates run from 0 to 1, east and south.

export const EQUATOR_KM = 40_075;
const RADIANS = Math.PI / 180;

export const worldX = (lon: number): number => lon / 360 + 0.5;

export function worldY(lat: number): number {
  return 0.5 - Math.asinh(Math.tan(Math.max(-85, Math.min(85, lat)) * RADIANS)) / (2 * Math.PI);
}

/** What is on the screen: a world point is drawn at `point * scale + origin`. */
export interface View {
  readonly width: number;
  readonly height: number;
  /** The world's width in pixels. */
  readonly scale: number;
  readonly originX: number;
  readonly originY: number;
}

export interface Drawing {
  /** Any shape in it with a `data-label` shows that text when it is pointed at, tapped or reached by keyboard. */
  readonly shapes: SVGElement;
  /** What the shapes stand for. It is set under the map. */
  readonly key?: readonly KeyEntry[];
  /** The places that the shapes are about, the most important first. They are named before any other. */
  readonly names?: readonly PlaceLabel[];
}

/** Draws something on the map, anew for each view. */
export type Layer = (view: View) => Drawing;

/** The world repeats sideways: this is the copy of the point that lies nearest the middle of the view. */
export function screenX({ width, scale, originX }: View, x: number): number {
  return (x + Math.round((width / 2 - originX) / scale - x)) * scale + originX;
}

export const screenY = ({ scale, originY }: View, y: number): number => y * scale + originY;

export function toScreen(view: View, lat: number, lon: number): [x: number, y: number] {
  return [screenX(view, worldX(lon)), screenY(view, worldY(lat))];
}

/** The width of the world in km, at that distance down the map. */
export const parallelKm = (y: number): number => EQUATOR_KM / Math.cosh((0.5 - y) * 2 * Math.PI);
