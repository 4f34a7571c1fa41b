import { liesWithin, loadAreaTree, WORLD } from '../../places/area-tree.ts';
import { sumOf } from '../../stats/sums.ts';
import { MIN_WORD_USERS } from '../../words/word-table.ts';
import type { AreaPrior } from '../prior/area-prior.ts';
import type { PlaceName, Sense } from './place-names.ts';
import { REPORT } from './report-kinds.ts';

// What a place name in a post says of its author's home. The odds that they live near the place are
//
//   odds = wording · exp(θ · features of the name + u_name)
//
// where the wording's odds are the gazetteer's, from how the name is written and what stands beside it. This is a
// logistic regression with a random effect u for each name, and `fit/names.ts` fits it to the run's labelled users.
// A name that everyone uses, wherever they live, gets odds near 0, which is a likelihood ratio near 1.

/** θ before any labelled user is seen. */
const DEFAULTS = {
  constant: 0,
  /** The logarithm of the collection's users for each resident of the place, against a collection spread over `NATION`. */
  usersAResident: 0.5,
  /** The logarithm of how many users name it, from `FEWEST_USERS` on. */
  usage: -0.2,
  /** In a collection about one place, the other places that are named are mostly in the news too. */
  hasTopic: -0.8,
  isTopic: -1.5,
};

export const NAME_DEFAULTS: readonly number[] = Object.values(DEFAULTS);

/** A model tells nothing of a name that fewer users wrote. */
export const FEWEST_USERS = MIN_WORD_USERS;
const NATION = 3e8;
/** Any name is also somebody's surname or brand, which makes it as well known as a town of this many people. */
const LEAST_PEOPLE = 10_000;

/** One that nearly everybody in the collection may have is not worth weighing. */
const MOST_LOCALE_MASS = 0.85;

/** Plain JSON. */
export interface NameModel {
  /** θ. */
  readonly weights: readonly number[];
  /** The names that several users wrote: how many did, and u. */
  readonly names: readonly (readonly [key: string, users: number, effect: number])[];
  /** For each language and time zone that several users have, their share of those who have one. */
  readonly locales?: Readonly<Record<string, number>>;
  /** The area that the collection is about, and the share of the posts that name it or a place in it. */
  readonly topic?: number;
  readonly topicPostShare?: number;
}

export const NO_NAMES: NameModel = { weights: NAME_DEFAULTS, names: [] };

/** The prior of all that a name may mean. */
export const massOf = ({ senses }: PlaceName, { background }: AreaPrior): number =>
  sumOf(senses, ({ area, weight }) => weight * background[area]);

/** The share of a name's users who mean each of its senses: in proportion to the prior. */
export function sharesOf(name: PlaceName, prior: AreaPrior): number[] {
  const mass = massOf(name, prior);
  return name.senses.map(({ area, weight }) => (weight * prior.background[area]) / mass);
}

export const localeKey = ({ kind, key }: PlaceName): string =>
  `${kind === REPORT.language ? 'language' : 'zone'} ${key}`;

/** A sign that a share q of the users show is at most 1 / q times as likely in its own area, whose prior is m. These are its odds then. */
const mostOdds = (q: number, m: number): number => (q > m ? (m * (1 - q)) / (q - m) : Number.POSITIVE_INFINITY);

export class NameOdds {
  private readonly model: NameModel;
  private readonly prior: AreaPrior;
  private readonly names: ReadonlyMap<string, NameModel['names'][number]>;

  constructor(model: NameModel, prior: AreaPrior) {
    this.model = model;
    this.prior = prior;
    this.names = new Map(model.names.map((name) => [name[0], name]));
  }

  /** In the order of θ. */
  featuresOf(name: PlaceName): number[] {
    const { topic } = this.model;
    const tree = loadAreaTree();
    const people = sumOf(name.senses, ({ area, weight }) => (area === WORLD ? NATION : weight * tree.people[area]));
    const isTopic = ({ area }: Sense): boolean =>
      topic !== undefined && area !== WORLD && (liesWithin(tree, area, topic) || liesWithin(tree, topic, area));
    const features: Record<keyof typeof DEFAULTS, number> = {
      constant: 1,
      usersAResident: Math.log((NATION * massOf(name, this.prior)) / (people + LEAST_PEOPLE)),
      usage: Math.log((this.names.get(name.key)?.[1] ?? FEWEST_USERS) / FEWEST_USERS),
      hasTopic: Number(topic !== undefined),
      isTopic: Number(name.senses.slice(0, 1).some(isTopic)),
    };
    return Object.values(features);
  }

  /** The highest odds that a language or time zone can have. English says nothing in a collection of English posts. */
  mostOddsOf(locale: PlaceName): number {
    const mass = massOf(locale, this.prior);
    return mass > MOST_LOCALE_MASS ? 0 : mostOdds(this.model.locales?.[localeKey(locale)] ?? 0, mass);
  }

  /** The same for naming the topic's area or a place in it; undefined for a name that lies elsewhere. */
  mostOddsAsTopic(area: number): number | undefined {
    const { topic, topicPostShare = 0 } = this.model;
    if (topic === undefined || !liesWithin(loadAreaTree(), area, topic)) return undefined;
    return mostOdds(topicPostShare, this.prior.shares[topic]);
  }

  /** What the collection multiplies the wording's odds by. */
  factorOf(name: PlaceName): number {
    const effect = this.names.get(name.key)?.[2] ?? 0;
    return Math.exp(this.featuresOf(name).reduce((sum, value, at) => sum + value * this.model.weights[at], effect));
  }
}
