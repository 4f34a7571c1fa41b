import { withRoom } from '../bytes/growing.ts';
import { loadTowns } from '../geo/gazetteer/towns.ts';
import { loadZones } from '../geo/gazetteer/zones.ts';
import type { Rows } from '../run/rows.ts';
import { SOURCE, SOURCES, USER } from '../run/shards.ts';
import { MIN_GROUP_USERS } from './data.ts';
import { cellDegrees, cellOf } from './map-groups.ts';
import { Counter } from './tally.ts';

/** All that the report needs of the users, added up shard by shard. */
export class UserTallies {
  readonly cells = new Counter();
  /** Users by the gazetteer's numbers. */
  readonly places: Uint32Array = new Uint32Array(loadTowns().lat.length);
  readonly zones: Uint32Array = new Uint32Array(loadZones().realms.length);
  /** Those of `places` that have enough users to be named. */
  readonly nameablePlaces: number[] = [];
  /** For each source, users by their radius in tenths of a km. Seeds are left out. */
  readonly radii: Uint32Array[] = SOURCES.map(() => new Uint32Array(0));

  /** Counts located people: feeds are not people, and a person's further accounts are not more of them. */
  add({ lat, lon, flags, sources, radiusKm, places, zones }: Rows, decimals: number): void {
    const cellsADegree = 1 / cellDegrees(decimals);
    const { cells, places: usersByPlace, zones: usersByZone, radii } = this;
    for (let row = 0; row < lat.length; row++) {
      if (Number.isNaN(lat[row]) || flags[row] & (USER.feed | USER.alias)) continue;
      cells.add(cellOf(lat[row], lon[row], cellsADegree), 1);
      if (places[row] >= 0 && ++usersByPlace[places[row]] === MIN_GROUP_USERS) this.nameablePlaces.push(places[row]);
      if (zones[row] >= 0) usersByZone[zones[row]]++;
      const source = sources[row];
      const tenths = (radiusKm[row] * 10 + 0.5) | 0;
      if (source < SOURCE.ties || tenths === 0) continue;
      if (tenths >= radii[source].length) radii[source] = withRoom(radii[source], tenths + 1);
      radii[source][tenths]++;
    }
  }
}
