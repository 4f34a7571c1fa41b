import KDBush from 'kdbush';
import type { PlaceLabel } from '../../shared/report/data.ts';
import { loadBasemap } from './basemap.ts';
import { type Layer, parallelKm, worldX, worldY } from './view.ts';

/** The world's large cities, which the build puts here so that any view has names. */
declare const LANDMARKS: readonly PlaceLabel[];

/** What every map of a page shares. */
export interface Backdrop {
  readonly basemap: Layer;
  /** The most important first. */
  readonly labels: readonly PlaceLabel[];
  /** The most important town within `reach` of a point, in world coordinates; or else one of the nearest beyond. */
  townNear(lat: number, lon: number, reach: number): { town: PlaceLabel; km: number; isInReach: boolean };
}

export async function loadBackdrop(own: readonly PlaceLabel[]): Promise<Backdrop> {
  const labels = [...own, ...LANDMARKS];
  const index = new KDBush(labels.length);
  for (const [, lat, lon] of labels) index.add(worldX(lon), worldY(lat));
  index.finish();
  const townNear: Backdrop['townNear'] = (lat, lon, reach) => {
    const [x, y] = [worldX(lon), worldY(lat)];
    for (let radius = reach; ; radius *= 2) {
      const found = index.within(x, y, radius);
      if (found.length === 0) continue;
      const town = labels[found.reduce((a, b) => Math.min(a, b))];
      const km = Math.hypot(worldX(town[2]) - x, worldY(town[1]) - y) * parallelKm((worldY(town[1]) + y) / 2);
      return { town, km, isInReach: radius === reach };
    }
  };
  return { basemap: await loadBasemap(), labels, townNear };
}
