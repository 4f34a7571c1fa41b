import { SOURCES } from '../run/shards.ts';
import type { RadiusSpread } from './data.ts';

const BINS_A_DECADE = 6;

const edgeTenths = (bin: number): number => 10 ** (bin / BINS_A_DECADE);

function usersBetween(usersByTenths: Uint32Array, from: number, to: number): number {
  let users = 0;
  for (let tenths = from; tenths < Math.min(to, usersByTenths.length); tenths++) users += usersByTenths[tenths];
  return users;
}

/** A histogram on a log axis, by source, and the (lower) median. See `UserTallies.radii`. */
export function spreadOfRadii(bySource: readonly Uint32Array[]): RadiusSpread | null {
  const bins: RadiusSpread['bins'][number][] = [];
  for (let bin = 0; bySource.some(({ length }) => edgeTenths(bin) < length); bin++) {
    const [from, to] = [edgeTenths(bin), edgeTenths(bin + 1)];
    bySource.forEach((usersByTenths, source) => {
      const users = usersBetween(usersByTenths, Math.ceil(from), Math.ceil(to));
      if (users > 0) bins.push({ source: SOURCES[source], fromKm: from / 10, toKm: to / 10, users });
    });
  }
  if (bins.length === 0) return null;
  let [tenths, left] = [0, bins.reduce((sum, { users }) => sum + users, 0) / 2];
  while (left > 0) {
    tenths++;
    for (const usersByTenths of bySource) if (tenths < usersByTenths.length) left -= usersByTenths[tenths];
  }
  return { medianKm: tenths / 10, bins };
}
