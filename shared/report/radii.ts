import { SOURCES } from '../run/shards.ts';
import { sumOf } from '../stats/sums.ts';
import { MIN_GROUP_USERS, type RadiusSpread } from './data.ts';

const BINS_A_DECADE = 6;

const edgeTenths = (bin: number): number => 10 ** (bin / BINS_A_DECADE);

/** A histogram on a log axis, by source, without its bars of too few users; and the (lower) median. See `UserTallies.radii`. */
export function spreadOfRadii(bySource: readonly Uint32Array[]): RadiusSpread | null {
  const all: RadiusSpread['bins'][number][] = [];
  for (let bin = 0; bySource.some(({ length }) => edgeTenths(bin) < length); bin++) {
    const [from, to] = [edgeTenths(bin), edgeTenths(bin + 1)];
    bySource.forEach((usersByTenths, source) => {
      const users = usersByTenths.subarray(Math.ceil(from), Math.ceil(to)).reduce((sum, count) => sum + count, 0);
      all.push({ source: SOURCES[source], fromKm: from / 10, toKm: to / 10, users });
    });
  }
  const bins = all.filter(({ users }) => users >= MIN_GROUP_USERS);
  if (bins.length === 0) return null;
  let [tenths, left] = [0, sumOf(all, ({ users }) => users) / 2];
  while (left > 0) {
    tenths++;
    for (const usersByTenths of bySource) if (tenths < usersByTenths.length) left -= usersByTenths[tenths];
  }
  return { medianKm: tenths / 10, bins };
}
