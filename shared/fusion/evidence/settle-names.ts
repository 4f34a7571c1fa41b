import { liesWithin, loadAreaTree } from '../../places/area-tree.ts';
import type { AreaPrior } from '../prior/area-prior.ts';
import { discountVisit } from './destinations.ts';
import type { FoundReport } from './find-reports.ts';
import { factorOf } from './keyed-reports.ts';
import type { NameModel } from './name-odds.ts';
import { NameOdds, sharesOf } from './name-odds.ts';
import type { NameUse, PlaceName, Sense } from './place-names.ts';
import { groupOf, oddsOf, REPORT, REPORT_GROUPS } from './report-kinds.ts';

// Turns a user's place names into reports. A name means each of its namesakes in proportion to the prior.

/** How a run's self-reports are to be read. */
export interface ReportModel {
  readonly errorModel: Float64Array;
  readonly names: NameModel;
  /** Towns with far more GPS points than residents. */
  readonly destinations: readonly number[];
}

export const [MOST_SENSES, LEAST_SENSE] = [4, 0.005];
const LEAST_STRENGTH = 0.03;
const LEAST_UNREFINED = 0.15;
export const MOST_MENTIONS = 6;
export const MOST_OF_A_FACTOR = 12;
/** A time zone is a factor apart from the language, and so is each name that is mentioned. */
export const [TIME_ZONE, FIRST_MENTION] = [REPORT_GROUPS.length, REPORT_GROUPS.length + 1];

type Share = Omit<Sense, 'weight'> & { readonly share: number };

/** What is the same for every user of a name. */
interface Meaning {
  readonly factor: number;
  /** Only for a mention of the topic. */
  readonly mostOdds: number | undefined;
  readonly senses: readonly Share[];
}

interface Weighed extends Pick<Meaning, 'senses' | 'mostOdds'> {
  readonly name: PlaceName;
  readonly strength: number;
}

const likeliestFirst = (a: Share, b: Share): number => b.share - a.share;
const strongestFirst = (a: Weighed, b: Weighed): number =>
  b.strength - a.strength || (a.name.key < b.name.key ? -1 : 1);
const byFactor = (a: FoundReport, b: FoundReport): number => factorOf(a) - factorOf(b) || b.strength - a.strength;

/** For lists of a few items, this is several times as fast as sorting. */
function insertSorted<T>(list: T[], item: T, compare: (a: T, b: T) => number): void {
  let at = list.push(item) - 1;
  for (; at > 0 && compare(item, list[at - 1]) < 0; at--) list[at] = list[at - 1];
  list[at] = item;
}

export class NameSettler {
  private readonly prior: AreaPrior;
  private readonly errorModel: Float64Array;
  private readonly odds: NameOdds;
  private readonly destinations: ReadonlySet<number>;
  private readonly known = new Map<PlaceName, Meaning>();

  constructor(prior: AreaPrior, { errorModel, names, destinations }: ReportModel) {
    this.errorModel = errorModel;
    this.prior = prior;
    this.odds = new NameOdds(names, prior);
    this.destinations = new Set(destinations);
  }

  private meaningOf(name: PlaceName): Meaning {
    let meaning = this.known.get(name);
    if (meaning === undefined) {
      const isLocale = groupOf(name.kind) === 'locale';
      const kept = isLocale ? Math.min(1, this.odds.mostOddsOf(name) / oddsOf(this.errorModel, name.kind)) : 1;
      const senses: Share[] = [];
      sharesOf(name, this.prior).forEach((share, at) => {
        const { kind, key, area } = name.senses[at];
        insertSorted(senses, { kind, key, area, share }, likeliestFirst);
      });
      while (senses.length > MOST_SENSES || (senses.length > 1 && senses[senses.length - 1].share < LEAST_SENSE))
        senses.pop();
      const isMention = name.kind === REPORT.mention;
      const mostOdds = isMention ? this.odds.mostOddsAsTopic(senses[0].area) : undefined;
      meaning = { factor: isMention ? this.odds.factorOf(name) : kept, mostOdds, senses };
      this.known.set(name, meaning);
    }
    return meaning;
  }

  /** A report of one factor for each likely sense of a name. */
  sensesOf(name: PlaceName, factor: number): FoundReport[] {
    return this.meaningOf(name).senses.map(({ kind, key, share }) => ({ kind, key, strength: share, factor }));
  }

  /** "Iowa" as the location and "Cedar Rapids" in the bio are one report, not two rivals. This is what is left of the wider. */
  private unrefined(name: PlaceName, area: number, all: readonly Weighed[]): number {
    if (groupOf(name.kind) !== 'profile') return 1;
    let refined = 0;
    for (const { name: other, senses, strength } of all) {
      if (other.kind === name.kind || groupOf(other.kind) !== 'profile') continue;
      for (const { area: inner, share } of senses)
        if (inner !== area && liesWithin(loadAreaTree(), inner, area)) refined += strength * share;
    }
    return Math.max(LEAST_UNREFINED, 1 - refined);
  }

  /** A user's reports, in the order of their factors: those that they have already, and one for each likely sense of each name. */
  settle(others: readonly FoundReport[], uses: readonly NameUse[], names: readonly PlaceName[]): FoundReport[] {
    const reports: FoundReport[] = [];
    for (const report of others) insertSorted(reports, discountVisit(report, this.destinations), byFactor);
    const weighed: Weighed[] = [];
    for (const use of uses) {
      const name = names[use.name];
      const { factor, mostOdds, senses } = this.meaningOf(name);
      const odds = name.kind === REPORT.mention ? use.strength / (1 - use.strength) : use.strength;
      insertSorted(weighed, { name, senses, mostOdds, strength: factor * odds }, strongestFirst);
    }
    let mentions = 0;
    let hasNamedTopic = false;
    for (const { name, senses, mostOdds, strength } of weighed) {
      const isMention = name.kind === REPORT.mention;
      if (strength < LEAST_STRENGTH || (isMention && mentions === MOST_MENTIONS)) continue;
      // The news of an event names several of its places at once, which tells no more than naming one.
      if (mostOdds !== undefined && hasNamedTopic) continue;
      hasNamedTopic ||= mostOdds !== undefined;
      const factor = isMention ? FIRST_MENTION + mentions++ : name.kind === REPORT.timeZone ? TIME_ZONE : undefined;
      for (const { kind, key, area, share } of senses) {
        const own = Math.min(strength, mostOdds ?? strength) * share * this.unrefined(name, area, weighed);
        insertSorted(reports, { kind, key, strength: own, factor }, byFactor);
      }
    }
    return reports.filter(
      (report, at) => at < MOST_OF_A_FACTOR || factorOf(reports[at - MOST_OF_A_FACTOR]) !== factorOf(report),
    );
  }
}
