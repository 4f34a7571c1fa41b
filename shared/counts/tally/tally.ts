import { LEVEL } from '../../places/area-levels.ts';
import { liesWithin, loadAreaTree, WORLD } from '../../places/area-tree.ts';
import { SOURCE } from '../../run/shards.ts';
import { type Author, isCounted } from './author.ts';
import { levelOf, nodeOf } from './geography.ts';
import { Sums } from './sums.ts';

// All that counts need of a run's authors, as sums by area. Tallies of shards add up to the run's, and an erased user
// is taken out of one by subtraction, so no count has to read every user.

/** Seeds known only to a box or a town; those whose own profile or tags name an area; the others; and those whom no evidence placed. */
export const STRATUM = { seeds: 0, reporting: 1, inferred: 2, prior: 3 } as const;
export type Stratum = (typeof STRATUM)[keyof typeof STRATUM];
const STRATA = Object.keys(STRATUM).length;

/** For the users whose posteriors list an area: Σ p, Σ p², Σ p · posts, and how many are named in it. A row has p in percent. */
const SUM = { listed: 0, squared: 1, posts: 2, named: 3 } as const;
export type Totals = Readonly<Record<keyof typeof SUM, number>>;
const NOBODY: Totals = { listed: 0, squared: 0, posts: 0, named: 0 };

/** The authors without a posterior whose rows name the same areas. */
export type Home = Readonly<Record<'place' | 'zone' | 'district' | 'authors' | 'posts', number>>;

export interface PackedTally extends Record<'areaKeys' | 'areaSums' | 'homeKeys' | 'homeSums', Float64Array> {
  readonly others: Tally['others'];
}

const [PLACES, ZONES] = [2 ** 19, 2 ** 14];
/** A report that is no sharper than this, and names nothing smaller, says only which region it is. */
const LOCAL_KM = 100;

export const homeKey = ({ district, zone, place }: Author): number =>
  ((district + 1) * ZONES + zone + 1) * PLACES + place + 1;

export class Tally {
  /** Authors who are in no sum, by reason; and those in the sums whom no evidence placed. */
  readonly others = { unlocated: 0, unsure: 0, unseededPercents: 0, byPrior: 0 };
  private readonly areaSums = new Sums(Object.keys(SUM).length);
  private readonly homeSums = new Sums(2);
  readonly maxRadiusKm: number | undefined;

  constructor(maxRadiusKm?: number) {
    this.maxRadiusKm = maxRadiusKm;
  }

  /** A `sign` of -1 takes the author out again. False for one who counts in no area. */
  add(author: Author, sign = 1): boolean {
    const { source, areas, percents } = author;
    if (!isCounted(author.flags)) return false;
    const isUnsure = this.maxRadiusKm !== undefined && !(author.radiusKm <= this.maxRadiusKm);
    if (source < 0 || isUnsure) {
      this.others[source < 0 ? 'unlocated' : 'unsure'] += sign;
      return false;
    }
    if (source === SOURCE.prior) this.others.byPrior += sign;
    const reported = author.reported();
    if (!author.hasPosterior) this.addHome(author, sign);
    else if (reported >= 0) this.addReporter(author, reported, sign);
    else {
      const stratum = source < SOURCE.ties ? STRATUM.seeds : source === SOURCE.prior ? STRATUM.prior : STRATUM.inferred;
      this.others.unseededPercents += sign * author.unseeded;
      this.addArea(WORLD, stratum, 100 - author.unseeded, author, sign);
      for (let at = 0; at < author.size; at++) this.addArea(areas[at], stratum, percents[at], author, sign);
    }
    return true;
  }

  /** Σ p. */
  sum(stratum: Stratum, area: number): number {
    return this.areaSums.get(area * STRATA + stratum, SUM.listed) / 100;
  }

  totals(strata: readonly Stratum[], area: number): Totals {
    const { values } = this.areaSums;
    let totals = NOBODY;
    for (let at = 0; at < strata.length; at++) {
      const start = this.areaSums.find(area * STRATA + strata[at]);
      if (values[start + SUM.listed] === 0) continue;
      totals = {
        listed: totals.listed + values[start + SUM.listed] / 100,
        squared: totals.squared + values[start + SUM.squared] / 1e4,
        posts: totals.posts + values[start + SUM.posts] / 100,
        named: totals.named + values[start + SUM.named],
      };
    }
    return totals;
  }

  /** The gazetteer's nodes that any sum is of. */
  nodes(): number[] {
    return Array.from(this.areaSums.pack().keys, (key) => nodeOf(Math.floor(key / STRATA)));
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
    const [areas, homes, { others }] = [this.areaSums.pack(), this.homeSums.pack(), this];
    return { areaKeys: areas.keys, areaSums: areas.values, homeKeys: homes.keys, homeSums: homes.values, others };
  }

  /** `current` gives today's number for a node that was stored. */
  merge(packed: PackedTally, current = (node: number): number => node): this {
    this.areaSums.merge({ keys: packed.areaKeys, values: packed.areaSums }, (key) => {
      const node = nodeOf(Math.floor(key / STRATA));
      return key + (current(node) - node) * STRATA;
    });
    this.homeSums.merge({ keys: packed.homeKeys, values: packed.homeSums });
    for (const reason of Object.keys(this.others) as (keyof Tally['others'])[])
      this.others[reason] += packed.others[reason];
    return this;
  }

  private addHome(author: Author, sign: number): void {
    const start = this.homeSums.rowOf(homeKey(author));
    this.homeSums.values[start] += sign;
    this.homeSums.values[start + 1] += sign * author.posts;
  }

  /**
   * A reporter counts wholly in the area that they name. Some of them live elsewhere, but as many who live there name
   * somewhere else, and moving each one's doubt to where the prior puts it would only draw the table toward the prior.
   */
  private addReporter(author: Author, reported: number, sign: number): void {
    const { areas, percents, size } = author;
    const tree = loadAreaTree();
    const named = areas[reported];
    const whole = percents[reported];
    const isInside = (at: number): boolean => areas[at] !== named && liesWithin(tree, nodeOf(areas[at]), named);
    let isLocal = author.radiusKm <= LOCAL_KM;
    for (let at = 0; at < size && !isLocal; at++)
      isLocal = 2 * percents[at] > whole && levelOf(areas[at]) > LEVEL.region && isInside(at);
    for (let area = named; area !== WORLD; area = tree.parents[area])
      this.addArea(area, STRATUM.reporting, 100, author, sign);
    this.addArea(WORLD, STRATUM.reporting, 100, author, sign);
    for (let at = 0; at < size && isLocal; at++)
      if (isInside(at))
        this.addArea(areas[at], STRATUM.reporting, Math.floor((100 * percents[at]) / whole), author, sign);
  }

  private addArea(area: number, stratum: Stratum, percent: number, { posts }: Author, sign: number): void {
    const start = this.areaSums.rowOf(area * STRATA + stratum);
    const { values } = this.areaSums;
    values[start + SUM.listed] += sign * percent;
    values[start + SUM.squared] += sign * percent * percent;
    values[start + SUM.posts] += sign * percent * posts;
    if (percent > 50) values[start + SUM.named] += sign;
  }
}
