import { liesWithin, loadAreaTree, WORLD } from '../../places/area-tree.ts';
import type { AreaPrior } from '../prior/area-prior.ts';
import type { FoundReport } from './find-reports.ts';
import { factorOf } from './keyed-reports.ts';
import type { NameUse, PlaceName } from './place-names.ts';
import { groupOf, REPORT, REPORT_GROUPS } from './report-kinds.ts';

// A name means each of its namesakes in proportion to the prior. A mere mention is also weighed by how the collection
// uses the name. Locals mention a place at a rate that follows its prior, and others at one that follows its fame, for
// which its population stands. And a name used by far more users than its prior explains ("Paris", "reading") is mostly
// used by those others.

/** How a collection mentions places. Plain JSON. */
export interface MentionUsage {
  /** The typical number of users who mention a name, over the prior of its place. */
  readonly rate: number;
  /** How many users mention each name that several do. */
  readonly users: readonly (readonly [key: string, users: number])[];
}

export const NO_USAGE: MentionUsage = { rate: 0, users: [] };

/** In a collection spread over this many people, a name's wording alone says how often its users are local. */
const TYPICAL_PEOPLE = 3e8;
/** Any name is also somebody's surname or brand, which makes it as famous as a town of this many people. */
const LEAST_FAME = 10_000;
/** A narrower collection raises those odds, but no more than this many times. */
const MOST_LOCAL = 2;
/** Locals explain this many times the typical number of users, and this many more. */
const [USUAL_TIMES, MORE_USERS] = [1.5, 2];
const [MOST_SENSES, LEAST_SENSE] = [4, 0.005];
/** A language or time zone that nearly everybody in the collection may have says nothing. */
const MOST_LOCALE_MASS = 0.85;
const LEAST_STRENGTH = 0.03;
const LEAST_UNREFINED = 0.15;
const MOST_MENTIONS = 6;
const MOST_OF_A_FACTOR = 12;

export class NameSettler {
  private readonly background: Float32Array;
  private readonly rate: number;
  private readonly users: ReadonlyMap<string, number>;

  constructor({ background }: AreaPrior, { rate, users }: MentionUsage) {
    this.background = background;
    this.rate = rate;
    this.users = new Map(users);
  }

  /** The prior of all that a name may mean. */
  massOf({ senses }: PlaceName): number {
    return senses.reduce((sum, { area, weight }) => sum + weight * this.background[area], 0);
  }

  /** The share of a name's users who mean each sense. */
  sharesOf(name: PlaceName): number[] {
    const mass = this.massOf(name);
    return name.senses.map(({ area, weight }) => (weight * this.background[area]) / mass);
  }

  /** What the collection multiplies the odds of a mention by. */
  localOdds(name: PlaceName): number {
    const { people } = loadAreaTree();
    const mass = this.massOf(name);
    const fame = name.senses.reduce(
      (sum, { area, weight }) => sum + (area === WORLD ? 1 : (weight * people[area]) / TYPICAL_PEOPLE),
      0,
    );
    const explained = (MORE_USERS + USUAL_TIMES * this.rate * mass) / (this.users.get(name.key) ?? 1);
    return Math.min(MOST_LOCAL, mass / (fame + LEAST_FAME / TYPICAL_PEOPLE)) * Math.min(1, explained);
  }

  /** "Iowa" as the location and "Cedar Rapids" in the bio are one report, not two rivals. This is what is left of the wider. */
  private unrefined(name: PlaceName, area: number, all: readonly { name: PlaceName; strength: number }[]): number {
    if (groupOf(name.kind) !== 'profile') return 1;
    let refined = 0;
    for (const { name: other, strength } of all) {
      if (other.kind === name.kind || groupOf(other.kind) !== 'profile') continue;
      for (const [at, share] of this.sharesOf(other).entries()) {
        const inner = other.senses[at].area;
        if (inner !== area && liesWithin(loadAreaTree(), inner, area)) refined += strength * share;
      }
    }
    return Math.max(LEAST_UNREFINED, 1 - refined);
  }

  /** A user's reports, in the order of their factors: those that they have already, and one for each likely sense of each name. */
  settle(others: readonly FoundReport[], uses: readonly NameUse[], names: readonly PlaceName[]): FoundReport[] {
    const reports = [...others];
    const weighed = uses.map(({ name: at, strength }) => {
      const name = names[at];
      if (groupOf(name.kind) === 'locale' && this.massOf(name) > MOST_LOCALE_MASS) return { name, strength: 0 };
      return {
        name,
        strength: name.kind === REPORT.mention ? (this.localOdds(name) * strength) / (1 - strength) : strength,
      };
    });
    weighed.sort((a, b) => b.strength - a.strength || (a.name.key < b.name.key ? -1 : 1));
    let mentions = 0;
    for (const { name, strength } of weighed) {
      if (strength < LEAST_STRENGTH || (name.kind === REPORT.mention && ++mentions > MOST_MENTIONS)) continue;
      // Each name that is mentioned is evidence of its own, and so are a language and a time zone.
      const factor =
        name.kind === REPORT.mention
          ? REPORT_GROUPS.length + mentions
          : name.kind === REPORT.timeZone
            ? REPORT_GROUPS.length
            : undefined;
      const senses = this.sharesOf(name).map((share, at) => ({
        kind: name.senses[at].kind,
        key: name.senses[at].key,
        strength: strength * share * this.unrefined(name, name.senses[at].area, weighed),
        factor,
      }));
      reports.push(
        ...senses
          .filter((sense) => sense.strength >= LEAST_SENSE * strength)
          .sort((a, b) => b.strength - a.strength)
          .slice(0, MOST_SENSES),
      );
    }
    reports.sort((a, b) => factorOf(a) - factorOf(b) || b.strength - a.strength);
    return reports.filter(
      (report, at) => at < MOST_OF_A_FACTOR || factorOf(reports[at - MOST_OF_A_FACTOR]) !== factorOf(report),
    );
  }
}
