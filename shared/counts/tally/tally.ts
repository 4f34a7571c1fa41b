import { MOST_AREAS } from '../../fusion/apply/area-posterior.ts';
import { FIRST_DISTRICT } from '../../fusion/reasons.ts';
import { loadAreaTree, WORLD } from '../../places/area-tree.ts';
import { SOURCE, USER } from '../../run/shards.ts';
import { Sums } from './sums.ts';

// All that counts need of a run's authors, as sums by area. Tallies of shards add up to the run's, and an erased user
// is taken out of one by subtraction, so no count has to read every user.

/** One row of a run. Callers may reuse the object. */
export interface Author {
  /** `USER` bits. */
  flags: number;
  posts: number;
  /** A `SOURCE` code, or -1 if the user is not located. */
  source: number;
  radiusKm: number;
  /** What the row names, by the run's numbers; -1 for none. */
  place: number;
  zone: number;
  district: number;
  /** If there is a posterior, its areas and percents lie in these from `first` up to `end`. */
  hasPosterior: boolean;
  areas: ArrayLike<number>;
  percents: ArrayLike<number>;
  first: number;
  end: number;
  unseeded: number;
}

export const blankAuthor = (): Author => ({
  ...{ flags: 0, posts: 0, source: -1, radiusKm: Number.NaN, place: -1, zone: -1, district: -1 },
  ...{ hasPosterior: false, areas: [], percents: [], first: 0, end: 0, unseeded: 0 },
});

/** Seeds known only to a box or a town; users placed by their own tags and profiles; and all others. */
export const STRATUM = { seeds: 0, reporting: 1, inferred: 2 } as const;
export type Stratum = (typeof STRATUM)[keyof typeof STRATUM];
const STRATA = 3;

export function stratumOf(source: number): Stratum {
  if (source < SOURCE.ties) return STRATUM.seeds;
  return source === SOURCE['own-places'] || source === SOURCE['own-profile'] ? STRATUM.reporting : STRATUM.inferred;
}

/**
 * For the users whose posteriors list an area, with p in percent: Σ p, Σ p², Σ p · posts, how many are named in it, and
 * the sum of what their posteriors leave unlisted in the area around it, none of which can be in this one.
 */
export const SUM = { listed: 0, squared: 1, posts: 2, named: 3, barred: 4 } as const;

/** The part of the world that is in none of the districts of `--areas`. */
export const NO_DISTRICT = FIRST_DISTRICT - 1;

/** Authors whose row is taken as it stands: exact homes, and every answer of a method that has no posterior. */
export interface Home {
  readonly place: number;
  readonly zone: number;
  readonly district: number;
  readonly authors: number;
  readonly posts: number;
}

export interface PackedTally {
  readonly areaKeys: Float64Array;
  readonly areaSums: Float64Array;
  readonly priorKeys?: Float64Array;
  readonly priorSums?: Float64Array;
  readonly homeKeys: Float64Array;
  readonly homeSums: Float64Array;
  readonly others: Tally['others'];
}

const [PLACES, ZONES] = [2 ** 19, 2 ** 14];

/** People who wrote or did something: no feed, no account that was only mentioned, no second account. */
export const isCounted = (flags: number): boolean => (flags & (USER.author | USER.feed | USER.alias)) === USER.author;

export class Tally {
  /** Authors who are in no sum, by reason; and those in the sums whom no evidence placed. */
  readonly others = { unlocated: 0, unsure: 0, unseededPercents: 0, byPrior: 0 };
  /** Whether the sums are given without the authors whom no evidence placed. */
  omitsPrior = false;
  private readonly areaSums = new Sums(Object.keys(SUM).length);
  /** Those of the inferred stratum whom only the prior placed are summed apart, so that they can be left out. */
  private readonly priorSums = new Sums(Object.keys(SUM).length);
  private readonly homeSums = new Sums(2);
  private readonly hasDistricts: boolean;
  private readonly maxRadiusKm: number | undefined;
  private readonly parentEntries = new Int32Array(MOST_AREAS);
  private readonly unlisted = new Int32Array(MOST_AREAS + 1);

  constructor(hasDistricts: boolean, maxRadiusKm?: number) {
    this.hasDistricts = hasDistricts;
    this.maxRadiusKm = maxRadiusKm;
  }

  /** A `sign` of -1 takes the author out again. False for one who counts in no area. */
  add(author: Author, sign = 1): boolean {
    if (!isCounted(author.flags)) return false;
    const isUnsure = this.maxRadiusKm !== undefined && !(author.radiusKm <= this.maxRadiusKm);
    if (author.source < 0 || isUnsure) {
      this.others[author.source < 0 ? 'unlocated' : 'unsure'] += sign;
      return false;
    }
    if (author.source === SOURCE.prior) this.others.byPrior += sign;
    if (author.hasPosterior) this.addPosterior(author, sign);
    else {
      const { homeSums } = this;
      const start = homeSums.rowOf(((author.district + 1) * ZONES + author.zone + 1) * PLACES + author.place + 1);
      homeSums.values[start] += sign;
      homeSums.values[start + 1] += sign * author.posts;
    }
    return !(this.omitsPrior && author.source === SOURCE.prior);
  }

  /** In users, and for `SUM.posts` in posts. */
  sum(stratum: Stratum, area: number, column: number): number {
    const unit = column === SUM.named ? 1 : column === SUM.squared ? 1e4 : 100;
    const key = area * STRATA + stratum;
    return (this.areaSums.get(key, column) + (this.omitsPrior ? 0 : this.priorSums.get(key, column))) / unit;
  }

  /** How many authors are left out for want of telling evidence. */
  unplaced(): number {
    return this.omitsPrior ? this.others.byPrior : 0;
  }

  /** How many authors seem to live where no seed does. */
  unseeded(): number {
    const { unseededPercents, byPrior } = this.others;
    return (unseededPercents - (this.omitsPrior ? 100 * byPrior - this.priorPercents() : 0)) / 100;
  }

  /** Of the authors who are in some area, the share whom only the prior placed. */
  priorShare(): number {
    const listed = Object.values(STRATUM).map((stratum) => this.areaSums.get(WORLD * STRATA + stratum, SUM.listed));
    const percents = [...listed, ...this.homes().map(({ authors }) => 100 * authors)];
    return this.priorPercents() / (percents.reduce((sum, part) => sum + part, this.priorPercents()) || 1);
  }

  /** The nodes of the area tree that any posterior lists. */
  nodes(): number[] {
    const keys = [...this.areaSums.pack().keys, ...this.priorSums.pack().keys];
    return keys.map((key) => Math.floor(key / STRATA)).filter((area) => area < NO_DISTRICT);
  }

  homes(): Home[] {
    const { keys, values } = this.homeSums.pack();
    return Array.from(keys, (key, row) => ({
      place: (key % PLACES) - 1,
      zone: (Math.floor(key / PLACES) % ZONES) - 1,
      district: Math.floor(key / PLACES / ZONES) - 1,
      authors: values[2 * row],
      posts: values[2 * row + 1],
    }));
  }

  pack(): PackedTally {
    const [areas, homes] = [this.areaSums.pack(), this.homeSums.pack()];
    const [prior, { others }] = [this.priorSums.pack(), this];
    return {
      areaKeys: areas.keys,
      areaSums: areas.values,
      priorKeys: prior.keys,
      priorSums: prior.values,
      homeKeys: homes.keys,
      homeSums: homes.values,
      others,
    };
  }

  /** `nodeOf` gives today's number for a node that was stored. */
  merge(packed: PackedTally, nodeOf = (area: number): number => area): this {
    const rename = (key: number): number => nodeOf(Math.floor(key / STRATA)) * STRATA + (key % STRATA);
    this.areaSums.merge({ keys: packed.areaKeys, values: packed.areaSums }, rename);
    const { priorKeys: keys, priorSums: values } = packed;
    if (keys && values) this.priorSums.merge({ keys, values }, rename);
    this.homeSums.merge({ keys: packed.homeKeys, values: packed.homeSums });
    for (const reason of Object.keys(this.others) as (keyof Tally['others'])[])
      this.others[reason] += packed.others[reason];
    return this;
  }

  private priorPercents(): number {
    return this.priorSums.get(WORLD * STRATA + STRATUM.inferred, SUM.listed);
  }

  private addPosterior({ source, posts, areas, percents, first, end, unseeded }: Author, sign: number): void {
    const { parentEntries, unlisted } = this;
    const { parents } = loadAreaTree();
    // Entry 0 is the world, and the posterior's own areas follow.
    unlisted[0] = 100 - unseeded;
    let [at, inNoDistrict] = [first, 100 - unseeded];
    for (; at < end && areas[at] < FIRST_DISTRICT; at++) {
      let parent = at - 1;
      while (parent >= first && areas[parent] !== parents[areas[at]]) parent--;
      parentEntries[at - first] = parent - first + 1;
      unlisted[at - first + 1] = percents[at];
      unlisted[parent - first + 1] -= percents[at];
    }
    const firstDistrict = at;
    this.addArea(WORLD, source, 100 - unseeded, posts, 0, sign);
    this.others.unseededPercents += sign * unseeded;
    for (at = first; at < end; at++) {
      const barred = at < firstDistrict ? Math.max(0, unlisted[parentEntries[at - first]]) : 0;
      this.addArea(areas[at], source, percents[at], posts, barred, sign);
      if (at >= firstDistrict) inNoDistrict -= percents[at];
    }
    // A user whom only the prior placed has no districts drawn.
    if (this.hasDistricts && source !== SOURCE.prior && inNoDistrict > 0)
      this.addArea(NO_DISTRICT, source, inNoDistrict, posts, 0, sign);
  }

  private addArea(area: number, source: number, percent: number, posts: number, barred: number, sign: number): void {
    const sums = source === SOURCE.prior ? this.priorSums : this.areaSums;
    const start = sums.rowOf(area * STRATA + stratumOf(source));
    const { values } = sums;
    values[start + SUM.listed] += sign * percent;
    values[start + SUM.squared] += sign * percent * percent;
    values[start + SUM.posts] += sign * percent * posts;
    values[start + SUM.barred] += sign * barred;
    if (percent > 50) values[start + SUM.named] += sign;
  }
}
