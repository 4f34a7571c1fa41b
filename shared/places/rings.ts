/** Positions as in GeoJSON: longitude, then latitude. */
export type Ring = readonly (readonly number[])[];

/** Takes each edge the short way round, so that a ring across the date line runs on past ±180°. */
function unwrap(ring: Ring): number[][] {
  const isGlobalBox = ring.every(([lon]) => Math.abs(lon) === 180);
  let shift = 0;
  return ring.map(([lon, lat], at) => {
    const [lastLon, lastLat] = ring[Math.max(at - 1, 0)];
    const runsAlongPole = Math.abs(lat) === 90 && lat === lastLat;
    if (Math.abs(lon - lastLon) > 180 && !isGlobalBox && !runsAlongPole) shift -= Math.sign(lon - lastLon) * 360;
    return [lon + shift, lat];
  });
}

/** Closed rings on the plane that together cover, between -180° and 180°, what a ring covers on the globe. */
export function flattenRing(ring: Ring): Ring[] {
  const closed = [...ring, ring[0]];
  if (ring.every((position, at) => Math.abs(position[0]) <= 180 && Math.abs(position[0] - closed[at + 1][0]) <= 180)) {
    return [closed];
  }
  const flat = unwrap(closed);
  const [[firstLon, firstLat], [lastLon]] = [flat[0], flat[flat.length - 1]];
  if (firstLon !== lastLon) {
    const pole = firstLat < 0 ? -90 : 90;
    flat.push([lastLon, pole], [firstLon, pole], flat[0]);
  }
  const shifts = [360, -360].filter((shift) => flat.some(([lon]) => lon * Math.sign(shift) < -180));
  return [flat, ...shifts.map((shift) => flat.map(([lon, lat]) => [lon + shift, lat]))];
}

/** What a closed ring encloses, in square degrees; positive if it runs anticlockwise (the shoelace formula). */
export function signedArea(ring: Ring): number {
  const [x0, y0] = ring[0];
  let sum = 0;
  for (let at = 2; at < ring.length; at++) {
    sum += (ring[at - 1][0] - x0) * (ring[at][1] - y0) - (ring[at][0] - x0) * (ring[at - 1][1] - y0);
  }
  return sum / 2;
}
