import { withRoom } from '../bytes/growing.ts';
import { isCounted } from '../counts/tally/author.ts';
import { loadTowns } from '../places/towns.ts';
import type { Rows } from '../run/rows.ts';
import { SOURCE, SOURCES } from '../run/shards.ts';
import { MAPPED_RADIUS_KM, MIN_GROUP_USERS } from './data.ts';
import { cellDegrees, cellOf } from './map-groups.ts';
import { Counter } from './tally.ts';

/** All that the report needs of the users, added up shard by shard. */
export class UserTallies {
  readonly cells = new Counter();
  /** Those who are in no cell: see `UserMap`. */
  vague = 0;
  unlocated = 0;
  readonly bySource = new Uint32Array(SOURCES.length);
  readonly byRound = new Uint32Array(256);
  /** Users by the gazetteer's numbers. */
  readonly places: Uint32Array = new Uint32Array(loadTowns().lat.length);
  /** Those of `places` that have enough users to be named. */
  readonly nameablePlaces: number[] = [];
  /** For each source, users by their radius in tenths of a km. Seeds are left out. */
  readonly radii: Uint32Array[] = SOURCES.map(() => new Uint32Array(0));

  /** Counts authors. */
  add({ lat, lon, flags, sources, rounds, radiusKm, places }: Rows, decimals: number): void {
    const cellsADegree = 1 / cellDegrees(decimals);
    const { cells, places: usersByPlace, radii } = this;
    for (let row = 0; row < lat.length; row++) {
      if (!isCounted(flags[row])) continue;
      if (Number.isNaN(lat[row])) {
        this.unlocated++;
        continue;
      }
      const source = sources[row];
      this.bySource[source]++;
      this.byRound[rounds[row]]++;
      if (source === SOURCE.prior || (places[row] < 0 && radiusKm[row] > MAPPED_RADIUS_KM)) this.vague++;
      else {
        cells.add(cellOf(lat[row], lon[row], cellsADegree), 1);
        if (places[row] >= 0 && ++usersByPlace[places[row]] === MIN_GROUP_USERS) this.nameablePlaces.push(places[row]);
      }
      const tenths = (radiusKm[row] * 10 + 0.5) | 0;
      if (source < SOURCE.ties || tenths === 0) continue;
      if (tenths >= radii[source].length) radii[source] = withRoom(radii[source], tenths + 1);
      radii[source][tenths]++;
    }
  }
}
