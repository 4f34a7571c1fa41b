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

const [MOST_SENSES, LEAST_SENSE] = [4, 0.005];
const LEAST_STRENGTH = 0.03;
const LEAST_UNREFINED = 0.15;
export const MOST_MENTIONS = 6;
const MOST_OF_A_FACTOR = 12;
/** A time zone is a factor apart from the language, and so is each name that is mentioned. */
export const [TIME_ZONE, FIRST_MENTION] = [REPORT_GROUPS.length, REPORT_GROUPS.length + 1];

export class NameSettler {
  private readonly prior: AreaPrior;
  private readonly errorModel: Float64Array;
  private readonly odds: NameOdds;
  private readonly destinations: ReadonlySet<number>;
  /** What is the same for every user of a name. */
  private readonly known = new Map<PlaceName, { factor: number; senses: (Sense & { share: number })[] }>();

  constructor(prior: AreaPrior, { errorModel, names, destinations }: ReportModel) {
    this.errorModel = errorModel;
    this.prior = prior;
    this.odds = new NameOdds(names, prior);
    this.destinations = new Set(destinations);
  }

  private meaningOf(name: PlaceName): { factor: number; senses: (Sense & { share: number })[] } {
    let meaning = this.known.get(name);
    if (meaning === undefined) {
      const isLocale = groupOf(name.kind) === 'locale';
      const kept = isLocale ? Math.min(1, this.odds.mostOddsOf(name) / oddsOf(this.errorModel, name.kind)) : 1;
      const senses = sharesOf(name, this.prior)
        .map((share, at) => ({ ...name.senses[at], share }))
        .sort((a, b) => b.share - a.share)
        .filter(({ share }, rank) => rank === 0 || (rank < MOST_SENSES && share >= LEAST_SENSE));
      meaning = { factor: name.kind === REPORT.mention ? this.odds.factorOf(name) : kept, senses };
      this.known.set(name, meaning);
    }
    return meaning;
  }

  /** A report for each likely sense of a name. `leftOf` gives the part of it that counts. */
  sensesOf(name: PlaceName, strength: number, leftOf = (_area: number): number => 1): FoundReport[] {
    return this.meaningOf(name).senses.map(({ kind, key, area, share }) => ({
      kind,
      key,
      strength: strength * share * leftOf(area),
    }));
  }

  /** "Iowa" as the location and "Cedar Rapids" in the bio are one report, not two rivals. This is what is left of the wider. */
  private unrefined(name: PlaceName, area: number, all: readonly { name: PlaceName; strength: number }[]): number {
    if (groupOf(name.kind) !== 'profile') return 1;
    let refined = 0;
    for (const { name: other, strength } of all) {
      if (other.kind === name.kind || groupOf(other.kind) !== 'profile') continue;
      for (const { area: inner, share } of this.meaningOf(other).senses)
        if (inner !== area && liesWithin(loadAreaTree(), inner, area)) refined += strength * share;
    }
    return Math.max(LEAST_UNREFINED, 1 - refined);
  }

  /** A user's reports, in the order of their factors: those that they have already, and one for each likely sense of each name. */
  settle(others: readonly FoundReport[], uses: readonly NameUse[], names: readonly PlaceName[]): FoundReport[] {
    const reports = others.map((report) => discountVisit(report, this.destinations));
    const weighed = uses.map(({ name: at, strength }) => {
      const name = names[at];
      const odds = name.kind === REPORT.mention ? strength / (1 - strength) : strength;
      return { name, strength: this.meaningOf(name).factor * odds };
    });
    weighed.sort((a, b) => b.strength - a.strength || (a.name.key < b.name.key ? -1 : 1));
    let mentions = 0;
    for (const { name, strength } of weighed) {
      const isMention = name.kind === REPORT.mention;
      if (strength < LEAST_STRENGTH || (isMention && mentions === MOST_MENTIONS)) continue;
      const factor = isMention ? FIRST_MENTION + mentions++ : name.kind === REPORT.timeZone ? TIME_ZONE : undefined;
      for (const { kind, key, strength: own } of this.sensesOf(name, strength, (area) =>
        this.unrefined(name, area, weighed),
      ))
        reports.push({ kind, key, strength: own, factor });
    }
    reports.sort((a, b) => factorOf(a) - factorOf(b) || b.strength - a.strength);
    return reports.filter(
      (report, at) => at < MOST_OF_A_FACTOR || factorOf(reports[at - MOST_OF_A_FACTOR]) !== factorOf(report),
    );
  }
}
