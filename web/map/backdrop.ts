import { geoDistance, geoMercator } from 'd3';
import KDBush from 'kdbush';
import type { PlaceLabel } from '../../shared/report/data.ts';
import { loadBasemap } from './basemap.ts';
import type { Layer } from './view.ts';
import { EARTH_RADIUS_KM } from './view.ts';

/** The world's large cities, which the build puts here so that any view has names. */
declare const LANDMARKS: readonly PlaceLabel[];

/** What every map of a page shares. */
export interface Backdrop {
  readonly basemap: Layer;
  /** The most important first. */
  readonly labels: readonly PlaceLabel[];
  /** The most important town within `reach` of a point, on a Mercator map of scale 1; or else one of the nearest beyond. */
  townNear(lat: number, lon: number, reach: number): { town: PlaceLabel; km: number; isInReach: boolean };
}

export async function loadBackdrop(own: readonly PlaceLabel[]): Promise<Backdrop> {
  const labels = [...own, ...LANDMARKS];
  const mercator = geoMercator().scale(1);
  const flat = (lat: number, lon: number) => mercator([lon, Math.max(-85, Math.min(85, lat))]) as [number, number];
  const index = new KDBush(labels.length);
  for (const [, lat, lon] of labels) index.add(...flat(lat, lon));
  index.finish();
  const townNear: Backdrop['townNear'] = (lat, lon, reach) => {
    const [x, y] = flat(lat, lon);
    for (let radius = reach; ; radius *= 2) {
      const found = index.within(x, y, radius);
      if (found.length === 0) continue;
      const town = labels[found.reduce((a, b) => Math.min(a, b))];
      const km = geoDistance([lon, lat], [town[2], town[1]]) * EARTH_RADIUS_KM;
      return { town, km, isInReach: radius === reach };
    }
  };
  return { basemap: await loadBasemap(), labels, townNear };
}
