import KDBush from 'kdbush';

/** Finds points by their longitude and latitude. */
export function indexPoints(points: readonly { readonly lat: number; readonly lon: number }[]): KDBush {
  const index = new KDBush(points.length);
  for (const { lat, lon } of points) index.add(lon, lat);
  return index.finish();
}
