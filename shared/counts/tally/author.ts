import { LEVEL } from '../../places/area-levels.ts';
import { SOURCE, USER } from '../../run/shards.ts';
import { levelOf } from './geography.ts';

/** A posterior's own areas, and the pieces of districts that are drawn from them. */
const MOST_LISTED = 64;

/** Less than half, since a faint report is confirmed more often where the collection's friends and words point anyway. */
const LEAST_REPORTED = 30;

/** One row of a run, as counts see it. Readers fill the same object again and again. */
export class Author {
  /** `USER` bits. */
  flags = 0;
  posts = 0;
  /** Of the account's key. */
  hash = 0;
  /** A `SOURCE` code, or -1 if the user is not located. */
  source = -1;
  /** Rounded, as they are stored. */
  lat = Number.NaN;
  lon = Number.NaN;
  radiusKm = Number.NaN;
  /** What the row names, by the run's numbers; -1 for none. */
  place = -1;
  zone = -1;
  district = -1;
  /** Without one, the row is taken as it stands: an exact home, or the answer of one of the papers' methods. */
  hasPosterior = false;
  /** The first `size` entries are the posterior's. An area comes before its parts. */
  size = 0;
  readonly areas = new Float64Array(MOST_LISTED);
  readonly percents = new Int32Array(MOST_LISTED);
  /** The percent that is where no seed lives. */
  unseeded = 0;

  list(area: number, percent: number): void {
    this.areas[this.size] = area;
    this.percents[this.size++] = percent;
  }

  /** The entry of the region that the author's own profile or tags name, or else of such a country; or -1. */
  reported(): number {
    let named = -1;
    if (this.source !== SOURCE['own-places'] && this.source !== SOURCE['own-profile']) return named;
    for (let at = 0, most = LEAST_REPORTED; at < this.size; at++) {
      const level = levelOf(this.areas[at]);
      const percent = this.percents[at];
      if (level === LEVEL.region && percent > most) {
        named = at;
        most = percent;
      } else if (level === LEVEL.country && percent > 50 && most === LEAST_REPORTED) named = at;
    }
    return named;
  }
}

/** People who wrote or did something: no feed, no account that was only mentioned, no second account. */
export const isCounted = (flags: number): boolean => (flags & (USER.author | USER.feed | USER.alias)) === USER.author;
